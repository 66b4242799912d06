find_package(TBB REQUIRED)

jostle_test(learn_tests
  SOURCES bounces_test.cpp drop_tests_test.cpp friction_limit_test.cpp impact_test.cpp prior_test.cpp training_test.cpp
  LIBRARIES jostle_engine TBB::tbb)

add_test(NAME "command line: train" COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/train_command_test.py)
set_tests_properties("command line: train" PROPERTIES ENVIRONMENT
  "JOSTLE=$<TARGET_FILE:jostle>;JOSTLE_HAS_VIEWER=$<BOOL:${JOSTLE_VIEWER}>;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/commands")
