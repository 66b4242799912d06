find_package(nlohmann_json REQUIRED)

jostle_test(arm_tests
  SOURCES cell.cpp control_test.cpp kinematics_test.cpp scene_test.cpp task_test.cpp
  LIBRARIES jostle_engine nlohmann_json::nlohmann_json)
target_compile_definitions(arm_tests PRIVATE JOSTLE_ASSETS="${PROJECT_SOURCE_DIR}/assets")
