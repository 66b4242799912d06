find_package(TBB REQUIRED)
jostle_test(collision_tests
  SOURCES broad_phase_test.cpp contact_finder_test.cpp narrow_phase_test.cpp reference.cpp
  LIBRARIES jostle_physics TBB::tbb)
