find_package(TBB REQUIRED)
jostle_test(collision_tests
  SOURCES broad_phase_test.cpp contact_finder_test.cpp reference.cpp
  LIBRARIES jostle_physics TBB::tbb)

jostle_test(shape_tests
  SOURCES convex_motion_test.cpp manifold_checks.cpp narrow_phase_test.cpp reference.cpp resting_test.cpp solid_test.cpp
  LIBRARIES jostle_physics TBB::tbb)

jostle_test(composite_tests
  SOURCES composite_test.cpp fast_bodies_test.cpp ground_test.cpp reference.cpp samples.cpp
  LIBRARIES jostle_physics)
