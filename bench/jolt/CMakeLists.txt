# A project of its own, which `./dev bench` builds: nothing in jostle's build knows of Jolt.
cmake_minimum_required(VERSION 3.25)
project(jolt_run LANGUAGES CXX)

find_package(Jolt REQUIRED)
find_package(nlohmann_json REQUIRED)

add_executable(jolt_run jolt_run.cpp)
target_compile_features(jolt_run PRIVATE cxx_std_20)
target_compile_options(jolt_run PRIVATE -O2)
target_include_directories(jolt_run PRIVATE ../..)
target_link_libraries(jolt_run PRIVATE Jolt::Jolt nlohmann_json::nlohmann_json)
