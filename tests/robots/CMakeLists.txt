find_package(fmt REQUIRED)
find_package(mujoco REQUIRED)
find_package(nlohmann_json REQUIRED)

jostle_test(robot_tests
  SOURCES mjcf_test.cpp real_files_test.cpp scene_test.cpp urdf_meshes_test.cpp urdf_test.cpp
  LIBRARIES jostle_engine fmt::fmt mujoco::mujoco nlohmann_json::nlohmann_json)
