jostle_test(diagnosis_tests
  SOURCES kinds_test.cpp planted_test.cpp watch_test.cpp watched.cpp
  LIBRARIES jostle_engine)
