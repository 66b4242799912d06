find_package(TBB REQUIRED)

jostle_test(rod_tests
  SOURCES contact_test.cpp geometry_test.cpp motion_test.cpp statics_test.cpp
  LIBRARIES jostle_physics TBB::tbb)

jostle_test(rod_scene_tests SOURCES file_test.cpp validation_test.cpp LIBRARIES jostle_engine)
