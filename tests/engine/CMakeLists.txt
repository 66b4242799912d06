find_package(Eigen3 REQUIRED NO_MODULE)
find_package(TBB REQUIRED)

jostle_test(engine_tests
  SOURCES
    repeatability_test.cpp
    simulation_test.cpp
    solver/block_test.cpp
    solver/cholesky_test.cpp
    solver/contact_physics_test.cpp
    solver/contact_record_test.cpp
    solver/friction_model_test.cpp
    solver/layout_test.cpp
    solver/optimizer_test.cpp
  LIBRARIES jostle_physics Eigen3::Eigen TBB::tbb)

jostle_test(world_tests
  SOURCES
    control/kinematic_test.cpp
    control/resistance_test.cpp
    control/sleep_test.cpp
    model/body_test.cpp
    query/query_test.cpp
  LIBRARIES jostle_physics)

add_subdirectory(collision)

find_package(nlohmann_json REQUIRED)
jostle_test(joint_tests
  SOURCES
    solver/free_rotation_test.cpp
    solver/joint_drive_test.cpp
    solver/joint_test.cpp
    solver/joint_types_test.cpp
    solver/sphere_on_sphere_test.cpp
  LIBRARIES jostle_physics nlohmann_json::nlohmann_json)

jostle_test(tree_tests SOURCES solver/tree_test.cpp LIBRARIES jostle_engine)

jostle_test(allocation_tests SOURCES allocation_test.cpp LIBRARIES jostle_engine TBB::tbb)
