find_package(TBB REQUIRED)

jostle_test(crowd_tests
  SOURCES body_test.cpp layout_test.cpp retune_test.cpp walking_test.cpp
  LIBRARIES jostle_engine TBB::tbb)
