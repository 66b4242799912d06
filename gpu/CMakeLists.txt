include(Cuda)

# What the CPU does in a step on a device. It knows no back end.
set(JOSTLE_PIPELINE_SOURCES
  device.cpp
  pipeline/contact_lists.cpp
  pipeline/cpu_islands.cpp
  pipeline/geometry_copy.cpp
  pipeline/model_copy.cpp
  pipeline/nudges.cpp
  pipeline/pipeline.cpp
  pipeline/schedule.cpp
  pipeline/storage.cpp
  self_check.cpp)

# The programs, as the host back end runs them. The files in cuda/ compile the same ones for a card.
set(JOSTLE_PROGRAM_SOURCES
  host/teams.cpp
  kernels/bodies.cpp
  kernels/bounces.cpp
  kernels/broad_phase.cpp
  kernels/contacts.cpp
  kernels/crowd.cpp
  kernels/end_solve.cpp
  kernels/first_guess.cpp
  kernels/handover.cpp
  kernels/islands.cpp
  kernels/layout.cpp
  kernels/links.cpp
  kernels/metrics.cpp
  kernels/narrow_phase.cpp
  kernels/sifting.cpp
  kernels/sweeps.cpp)

add_library(jostle_gpu STATIC card.cpp choice.cpp ${JOSTLE_PIPELINE_SOURCES})
target_link_libraries(jostle_gpu PUBLIC jostle_physics)

if(JOSTLE_TESTS)
  find_package(Thrust REQUIRED CONFIG)
else()
  find_package(Thrust QUIET CONFIG)
endif()
if(Thrust_FOUND)
  thrust_create_target(jostle_thrust_on_host HOST CPP DEVICE CPP)
  add_library(jostle_host_backend OBJECT host/host_backend.cpp)
  target_link_libraries(jostle_host_backend PRIVATE jostle_options jostle_thrust_on_host)
  target_sources(jostle_gpu PRIVATE ${JOSTLE_PROGRAM_SOURCES} $<TARGET_OBJECTS:jostle_host_backend>)
else()
  target_sources(jostle_gpu PRIVATE host/absent.cpp)
endif()

if(JOSTLE_HAS_CUDA)
  jostle_cuda_library(jostle_cuda cuda/backend.cu cuda/collision.cu cuda/layout.cu cuda/solver.cu)
  target_link_libraries(jostle_gpu PRIVATE jostle_cuda)
else()
  target_sources(jostle_gpu PRIVATE cuda/absent.cpp)
endif()

if(Thrust_FOUND AND JOSTLE_TESTS)
  add_subdirectory(check)
  list(TRANSFORM JOSTLE_PIPELINE_SOURCES PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/ OUTPUT_VARIABLE pipeline)
  list(TRANSFORM JOSTLE_PROGRAM_SOURCES PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/ OUTPUT_VARIABLE programs)
  # The same again under the address sanitizer, and with the bounds of every span checked.
  add_library(jostle_gpu_checked STATIC EXCLUDE_FROM_ALL ${pipeline} ${programs} $<TARGET_OBJECTS:jostle_host_backend>)
  target_link_libraries(jostle_gpu_checked PUBLIC jostle_physics)
  target_compile_definitions(jostle_gpu_checked PRIVATE _GLIBCXX_ASSERTIONS)
  target_compile_options(jostle_gpu_checked PRIVATE -O1 -fsanitize=address -fno-sanitize-address-use-after-scope)
  target_link_options(jostle_gpu_checked INTERFACE -fsanitize=address)
endif()
