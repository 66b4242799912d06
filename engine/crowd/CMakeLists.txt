target_sources(jostle_physics PRIVATE
  crowd_control.cpp
  door.cpp
  floor_plan.cpp
  footprints.cpp
  observation.cpp
  retune.cpp
  setting_table.cpp
  terrain.cpp
  way_finding.cpp)
