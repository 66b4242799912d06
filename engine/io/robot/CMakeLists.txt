find_package(mujoco 3.12 REQUIRED)
find_package(tinyxml2 REQUIRED)

target_sources(jostle_engine PRIVATE
  assembly.cpp
  base_rule.cpp
  body_maker.cpp
  builder.cpp
  finishes.cpp
  geometry.cpp
  mass_repair.cpp
  mjcf/compiled.cpp
  mjcf/drives.cpp
  mjcf/geoms.cpp
  mjcf/mjcf.cpp
  mjcf/survey.cpp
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
target_link_libraries(jostle_engine PRIVATE mujoco::mujoco tinyxml2::tinyxml2 ${CMAKE_DL_LIBS})
