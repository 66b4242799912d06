find_package(HighFive 3 REQUIRED)
find_package(TBB REQUIRED)
find_package(zstd REQUIRED)

add_library(fuzz_harness STATIC harness.cpp problem_listing.cpp)
target_link_libraries(fuzz_harness PUBLIC jostle_fclib PRIVATE HighFive::HighFive)
target_compile_definitions(fuzz_harness PUBLIC JOSTLE_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
target_compile_options(fuzz_harness PRIVATE -O1)

jostle_test(fuzz_tests SOURCES findings_test.cpp LIBRARIES fuzz_harness)

# Every build compiles these, so that they keep up with the readers. Only one with libFuzzer can link them.
add_library(fuzz_entries OBJECT fuzzer.cpp recording_mutator.cpp text_mutator.cpp)
target_link_libraries(fuzz_entries PUBLIC fuzz_harness PRIVATE fmt::fmt TBB::tbb zstd::libzstd_shared)
target_compile_options(fuzz_entries PRIVATE -O1)

if(JOSTLE_SANITIZER STREQUAL "address")
  add_executable(fuzzer)
  target_link_libraries(fuzzer PRIVATE fuzz_entries)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
  # Only the readers guide the search: a new path through the physics is no news about a file.
  foreach(readers jostle_engine jostle_fclib)
    target_compile_options(${readers} PRIVATE -fsanitize-coverage=inline-8bit-counters,pc-table,trace-cmp)
  endforeach()
endif()
