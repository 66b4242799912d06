add_subdirectory(commands)

# Until the engine's sources are in, this links only on request.
add_executable(jostle EXCLUDE_FROM_ALL main.cpp)
target_link_libraries(jostle PRIVATE jostle_commands)
