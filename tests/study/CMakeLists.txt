jostle_test(study_tests
  SOURCES claims_test.cpp scenarios_test.cpp shard_test.cpp statistics_test.cpp
  LIBRARIES jostle_commands)

foreach(suite IN ITEMS Suite Sweep Shards Resuming)
  add_test(NAME "studies: ${suite}" COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/study_test.py ${suite})
  set_tests_properties("studies: ${suite}" PROPERTIES ENVIRONMENT
    "JOSTLE=$<TARGET_FILE:jostle>;JOSTLE_SANITIZER=${JOSTLE_SANITIZER};JOSTLE_HAS_VIEWER=$<BOOL:${JOSTLE_VIEWER}>;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/commands")
endforeach()

add_test(NAME "studies: the peers' verdict and chart" COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/peers_test.py)
set_tests_properties("studies: the peers' verdict and chart" PROPERTIES ENVIRONMENT
  "JOSTLE=$<TARGET_FILE:jostle>;JUDGE=$<TARGET_FILE:judge>;PYTHONPATH=${PROJECT_SOURCE_DIR}/bench")
