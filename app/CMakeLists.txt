add_subdirectory(commands)
add_subdirectory(study)

add_executable(jostle main.cpp)
target_link_libraries(jostle PRIVATE jostle_commands)

if(PROJECT_IS_TOP_LEVEL)
  include(Package)
endif()
