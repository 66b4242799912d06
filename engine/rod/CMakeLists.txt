# One rod by itself. It knows no world.
add_library(jostle_rod STATIC arc.cpp chain.cpp closest.cpp filament.cpp fit.cpp held_shape.cpp shape.cpp statics.cpp stepper.cpp)
target_link_libraries(jostle_rod PUBLIC jostle_options)

target_sources(jostle_physics PRIVATE
  study/master_curves.cpp
  study/study.cpp
  world/assembly.cpp
  world/exact_impulses.cpp
  world/impulses.cpp
  world/lasting_meetings.cpp
  world/partners.cpp
  world/rod_contacts.cpp
  world/rod_gauge.cpp
  world/rod_model.cpp
  world/rod_stage.cpp)
target_link_libraries(jostle_physics PUBLIC jostle_rod)
