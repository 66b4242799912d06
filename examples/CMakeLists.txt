# A project of its own, as yours would be: cmake -S examples -B build/examples -DCMAKE_PREFIX_PATH=JOSTLE_PREFIX
cmake_minimum_required(VERSION 3.25...3.27)
project(jostle_examples LANGUAGES C CXX)

if(NOT TARGET jostle::engine)
  find_package(jostle 0.1 REQUIRED)
endif()

add_executable(example_world world.cpp)
target_link_libraries(example_world PRIVATE jostle::engine)

add_executable(example_plugin plugin.c)
target_link_libraries(example_plugin PRIVATE jostle::engine)

find_package(Bullet MODULE QUIET)
if(BULLET_FOUND)
  add_executable(example_bullet bullet.cpp)
  target_include_directories(example_bullet SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS})
  target_link_libraries(example_bullet PRIVATE jostle::engine ${BULLET_LIBRARIES})
else()
  message(STATUS "Bullet was not found, so its example is left out")
endif()
