jostle_test(gpu_tests SOURCES fallback_test.cpp pipeline_test.cpp scenes_test.cpp
  LIBRARIES jostle_gpu_trials jostle_gpu jostle_engine)
add_dependencies(gpu_tests case_tests) # That writes the scenes.
target_compile_definitions(gpu_tests PRIVATE
  JOSTLE_KINDRED_SCENES="${PROJECT_BINARY_DIR}/tests/cases/kindred" JOSTLE_PITFALLS="${PROJECT_SOURCE_DIR}/assets/pitfalls")

if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  add_executable(gpu_address_tests scenes_test.cpp)
  target_link_libraries(gpu_address_tests PRIVATE jostle_test_options jostle_gpu_trials jostle_gpu_checked jostle_engine)
  target_compile_definitions(gpu_address_tests PRIVATE JOSTLE_PITFALLS="${PROJECT_SOURCE_DIR}/assets/pitfalls")
  jostle_precompile(test gpu_address_tests)
  catch_discover_tests(gpu_address_tests DISCOVERY_MODE PRE_TEST TEST_PREFIX "address sanitizer: ")

  add_test(NAME "gpu: the check program"
    COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/check_program_test.py $<TARGET_FILE:jostle-gpu-check>)
endif()
