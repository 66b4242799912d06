cmake_minimum_required(VERSION 3.25)
project(jostle VERSION 0.1.0 DESCRIPTION "A desktop sandbox for contact physics" LANGUAGES CXX)

option(JOSTLE_VIEWER "Build the viewer; without it the program only runs scenes" ON)
option(JOSTLE_TESTS "Build the tests" ON)
option(JOSTLE_WERROR "Treat compiler warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(Options)

add_subdirectory(engine)
add_subdirectory(gpu)
add_subdirectory(app)

if(JOSTLE_TESTS)
  enable_testing()
  add_subdirectory(bench)
  add_subdirectory(tests)
endif()
