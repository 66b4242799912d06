# Compiler settings that every jostle target shares.
find_program(JOSTLE_CCACHE ccache)
if(JOSTLE_CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${JOSTLE_CCACHE})
  set(CMAKE_CUDA_COMPILER_LAUNCHER ${JOSTLE_CCACHE})
endif()

add_library(jostle_options INTERFACE)
target_include_directories(jostle_options INTERFACE ${PROJECT_SOURCE_DIR})
# Without fused multiply-adds every instruction set rounds alike, so all of them give the same trajectory.
target_compile_options(jostle_options INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wshadow;-ffp-contract=off;-fno-math-errno;-fno-semantic-interposition>"
  "$<$<AND:$<COMPILE_LANGUAGE:CXX>,$<BOOL:${JOSTLE_WERROR}>>:-Werror>")
