find_package(Catch2 3 REQUIRED)
include(Catch)

# jostle_test(NAME SOURCES ... LIBRARIES ...): one Catch2 program, whose cases CTest lists.
function(jostle_test name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(${name} ${ARG_SOURCES})
  target_link_libraries(${name} PRIVATE jostle_options Catch2::Catch2WithMain ${ARG_LIBRARIES})
  catch_discover_tests(${name} DISCOVERY_MODE PRE_TEST)
endfunction()

find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
add_subdirectory(io)
add_subdirectory(metrics)
add_subdirectory(commands)
add_subdirectory(bench)
add_subdirectory(project)
