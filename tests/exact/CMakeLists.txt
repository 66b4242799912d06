find_package(Eigen3 REQUIRED NO_MODULE)
find_package(HighFive 3 REQUIRED)

add_library(generated_problems STATIC generated.cpp)
target_link_libraries(generated_problems PUBLIC jostle_fclib PRIVATE Eigen3::Eigen)

add_executable(exact_problems write_problems.cpp)
target_link_libraries(exact_problems PRIVATE generated_problems)

jostle_test(exact_tests
  SOURCES fclib_test.cpp one_contact_test.cpp solve_test.cpp
  LIBRARIES generated_problems HighFive::HighFive)
# HDF5 defines macros that change the standard headers.
set_target_properties(exact_tests PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)

jostle_test(exact_scene_tests SOURCES scene_test.cpp LIBRARIES jostle_engine)

add_test(NAME "command line: solve" COMMAND Python3::Interpreter -B ${PROJECT_SOURCE_DIR}/tests/commands/solve_test.py)
set_tests_properties("command line: solve" PROPERTIES ENVIRONMENT
  "JOSTLE=$<TARGET_FILE:jostle>;PROBLEMS=$<TARGET_FILE:exact_problems>;JOSTLE_HAS_VIEWER=$<BOOL:${JOSTLE_VIEWER}>")
