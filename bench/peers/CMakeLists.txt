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

function(peer_runner name)
  add_executable(${name} ${name}.cpp)
  target_compile_features(${name} PRIVATE cxx_std_20)
  target_compile_options(${name} PRIVATE -O2)
  target_include_directories(${name} PRIVATE ../..)
  target_link_libraries(${name} PRIVATE nlohmann_json::nlohmann_json ${ARGN})
endfunction()

peer_runner(jolt_run Jolt::Jolt)
peer_runner(mujoco_run mujoco::mujoco)
peer_runner(bullet_run ${BULLET_DYNAMICS_LIBRARY} ${BULLET_COLLISION_LIBRARY} ${BULLET_MATH_LIBRARY})
target_include_directories(bullet_run SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS})
