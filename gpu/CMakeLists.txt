option(JOSTLE_CUDA "Build the CUDA back end if a toolkit is found" ON)
option(JOSTLE_REQUIRE_CUDA "Fail if the CUDA back end cannot be built" OFF)

if(JOSTLE_CUDA OR JOSTLE_REQUIRE_CUDA)
  if(NOT CMAKE_CUDA_HOST_COMPILER AND NOT DEFINED ENV{CUDAHOSTCXX})
    set(ENV{CUDAHOSTCXX} ${CMAKE_CXX_COMPILER})
  endif()
  if(NOT CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
    find_program(JOSTLE_NVCC nvcc PATHS /usr/local/cuda/bin /opt/cuda/bin)
    if(JOSTLE_NVCC)
      set(ENV{CUDACXX} ${JOSTLE_NVCC})
    endif()
  endif()
  include(CheckLanguage)
  check_language(CUDA)
endif()

if(CMAKE_CUDA_COMPILER AND (JOSTLE_CUDA OR JOSTLE_REQUIRE_CUDA))
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
    set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90) # With PTX for newer cards.
  endif()
  enable_language(CUDA)
endif()

if(CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 12.8)
  # portable_check.cu is never called: it is there so that nvcc compiles the rest of the shared formulas.
  add_library(jostle_gpu STATIC cuda_device.cu portable_check.cu)
  set_target_properties(jostle_gpu PROPERTIES CUDA_STANDARD 20 CUDA_RUNTIME_LIBRARY None)
  # Unoptimised, since inlining the whole narrow phase takes minutes.
  set_source_files_properties(portable_check.cu PROPERTIES COMPILE_OPTIONS -G)
  # No fused multiply-adds, as on the CPU.
  target_compile_options(jostle_gpu PRIVATE --fmad=false "$<$<BOOL:${JOSTLE_WERROR}>:-Werror=all-warnings>")
  # Linked statically, so that the program starts on a machine with no toolkit and no driver.
  find_library(JOSTLE_CUDART libcudart_static.a HINTS ${CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES} NO_CMAKE_FIND_ROOT_PATH REQUIRED)
  find_package(Threads REQUIRED)
  target_link_libraries(jostle_gpu PRIVATE ${JOSTLE_CUDART} Threads::Threads ${CMAKE_DL_LIBS} rt)
elseif(JOSTLE_REQUIRE_CUDA)
  message(FATAL_ERROR "JOSTLE_REQUIRE_CUDA is on, but there is no working nvcc of version 12.8 or later. Set CUDACXX.")
else()
  message(STATUS "No CUDA toolkit of version 12.8 or later: building for the CPU only")
  add_library(jostle_gpu STATIC cuda_absent.cpp)
endif()
target_link_libraries(jostle_gpu PUBLIC jostle_physics)

# Thrust's types mean something else here than under nvcc, so no program may link both libraries.
if(JOSTLE_TESTS)
  find_package(Thrust REQUIRED CONFIG)
  thrust_create_target(jostle_thrust_on_host HOST CPP DEVICE TBB)
  add_library(jostle_gpu_on_host STATIC host_device.cpp)
  set_target_properties(jostle_gpu_on_host PROPERTIES EXCLUDE_FROM_ALL ON)
  target_link_libraries(jostle_gpu_on_host PUBLIC jostle_physics PRIVATE jostle_thrust_on_host)
endif()
