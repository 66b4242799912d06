# Compiler settings that every jostle target shares.
find_program(JOSTLE_CCACHE ccache)
if(JOSTLE_CCACHE AND PROJECT_IS_TOP_LEVEL)
  # Without these settings ccache skips every file that has a precompiled header.
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_SLOPPINESS=pch_defines,time_macros ${JOSTLE_CCACHE})
  set(CMAKE_CUDA_COMPILER_LAUNCHER ${JOSTLE_CCACHE})
endif()

add_library(jostle_options INTERFACE)
target_include_directories(jostle_options INTERFACE ${PROJECT_SOURCE_DIR})
# Some libraries pass this on, and a precompiled header serves only files that agree with it.
target_compile_definitions(jostle_options INTERFACE _FILE_OFFSET_BITS=64)
# Without fused multiply-adds every instruction set rounds alike, so all of them give the same trajectory.
target_compile_options(jostle_options INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wshadow;-ffp-contract=off;-fno-math-errno;-fno-semantic-interposition>"
  "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-fpch-preprocess>"
  "$<$<AND:$<COMPILE_LANGUAGE:CXX>,$<BOOL:${JOSTLE_WERROR}>>:-Werror>")
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # Optimising, GCC 12 sees these in its own std::string.
  target_compile_options(jostle_options INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:-Wno-restrict;-Wno-stringop-overflow>")
endif()
