target_sources(jostle_engine PRIVATE
  assembly.cpp
  base_rule.cpp
  body_maker.cpp
  builder.cpp
  finishes.cpp
  geometry.cpp
  mass_repair.cpp
  notes.cpp
  robot_file.cpp
  staging.cpp
  start_pose.cpp
  urdf/joints.cpp
  urdf/mesh_finder.cpp
  urdf/meshes.cpp
  urdf/shapes.cpp
  urdf/urdf.cpp
  urdf/values.cpp
  visual_mesh.cpp
  xml.cpp)
target_link_libraries(jostle_engine PRIVATE tinyxml2::tinyxml2)

if(JOSTLE_HAS_MJCF)
  target_sources(jostle_engine PRIVATE mjcf/compiled.cpp mjcf/drives.cpp mjcf/geoms.cpp mjcf/mjcf.cpp mjcf/survey.cpp)
  target_link_libraries(jostle_engine PRIVATE mujoco::mujoco ${CMAKE_DL_LIBS})
else()
  target_sources(jostle_engine PRIVATE mjcf_absent.cpp)
endif()
