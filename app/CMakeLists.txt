add_subdirectory(commands)

add_executable(jostle main.cpp)
target_link_libraries(jostle PRIVATE jostle_commands)
