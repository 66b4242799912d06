# Sets `out` to the version of the C++ compiler's libstdc++, such as 6.0.30, or to nothing if it has none.
function(jostle_libstdcxx_version out)
  set(${out} "" PARENT_SCOPE)
  if(NOT CMAKE_CXX_COMPILER_LOADED OR NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
    return()
  endif()
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libstdc++.so
    OUTPUT_VARIABLE link OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  get_filename_component(library "${link}" REALPATH)
  if(library MATCHES "\\.so\\.([0-9.]+)$")
    set(${out} ${CMAKE_MATCH_1} PARENT_SCOPE)
  endif()
endfunction()
