# A project of its own, which `./dev bench` builds: nothing in jostle's build knows of these solvers.
cmake_minimum_required(VERSION 3.25)
project(peers LANGUAGES CXX)

set(PEERS_PREFIX "" CACHE PATH "The environment that environment.yml describes")
find_package(Jolt REQUIRED HINTS ${PEERS_PREFIX})
find_package(mujoco REQUIRED HINTS ${PEERS_PREFIX})
find_package(nlohmann_json REQUIRED)
# CMake's own module finds the single-precision libraries, which are Bullet's default.
set(BULLET_ROOT ${PEERS_PREFIX})
find_package(Bullet MODULE REQUIRED)

function(peer_runner name source)
  add_executable(${name} ${source})
  target_compile_features(${name} PRIVATE cxx_std_20)
  target_compile_options(${name} PRIVATE -O2)
  target_include_directories(${name} PRIVATE ../..)
  target_link_libraries(${name} PRIVATE nlohmann_json::nlohmann_json ${ARGN})
endfunction()

add_library(bullet INTERFACE)
target_link_libraries(bullet INTERFACE ${BULLET_DYNAMICS_LIBRARY} ${BULLET_COLLISION_LIBRARY} ${BULLET_MATH_LIBRARY})
target_include_directories(bullet SYSTEM INTERFACE ${BULLET_INCLUDE_DIRS})

peer_runner(jolt_run jolt_run.cpp Jolt::Jolt)
peer_runner(mujoco_run mujoco_run.cpp mujoco::mujoco)
peer_runner(bullet_run bullet_run.cpp bullet)

# The same with jostle's optimizer as Bullet's solver. jostle_DIR names jostle's build folder.
find_package(jostle REQUIRED)
peer_runner(bullet_jostle_run bullet_run.cpp bullet jostle::engine)
target_compile_definitions(bullet_jostle_run PRIVATE WITH_JOSTLE)
