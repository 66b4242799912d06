# Programs that were written against a release. They are never edited: a later release adds its own beside them.
add_executable(released_world_1 1-world.cpp)
add_executable(released_plugin_1 1-plugin.c)
set_target_properties(released_world_1 PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF)
set_target_properties(released_plugin_1 PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
foreach(program released_world_1 released_plugin_1)
  target_link_libraries(${program} PRIVATE jostle::engine)
  target_compile_options(${program} PRIVATE -Wall -Wextra -Wpedantic $<$<BOOL:${JOSTLE_WERROR}>:-Werror>)
endforeach()

add_test(NAME "a program for version 1 of the C++ interface" COMMAND released_world_1 ${CMAKE_CURRENT_BINARY_DIR})
add_test(NAME "a program for version 1 of the C interface" COMMAND released_plugin_1)
