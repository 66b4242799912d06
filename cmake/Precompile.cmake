# Reading library headers is most of the time that a file takes to compile or to lint, so they are read once.
# The physics does without, which keeps it to standard C++ and its own includes.

# jostle_header_set(NAME HEADERS ... LIBRARIES ...): precompiles the headers, for jostle_precompile.
function(jostle_header_set name)
  cmake_parse_arguments(ARG "" "" "HEADERS;LIBRARIES" ${ARGN})
  set(source ${PROJECT_BINARY_DIR}/header_sets/${name}.cpp)
  file(CONFIGURE OUTPUT ${source} CONTENT "")
  add_library(jostle_${name}_headers OBJECT EXCLUDE_FROM_ALL ${source})
  target_link_libraries(jostle_${name}_headers PRIVATE jostle_options fmt::fmt ${ARG_LIBRARIES})
  target_precompile_headers(jostle_${name}_headers PRIVATE
    <algorithm> <array> <chrono> <cmath> <filesystem> <fstream> <functional> <map> <memory> <numeric> <optional> <set>
    <span> <sstream> <string> <variant> <vector> <fmt/format.h> ${ARG_HEADERS})
endfunction()

# jostle_precompile(SET TARGET...): the targets' files start with that set of headers.
function(jostle_precompile set)
  foreach(target IN LISTS ARGN)
    target_link_libraries(${target} PRIVATE fmt::fmt)
    target_precompile_headers(${target} REUSE_FROM jostle_${set}_headers)
    get_target_property(type ${target} TYPE)
    if(CMAKE_POSITION_INDEPENDENT_CODE AND type STREQUAL "EXECUTABLE")
      target_compile_options(${target} PRIVATE -fPIC) # It would get -fPIE, which the headers do not suit.
    endif()
  endforeach()
endfunction()

jostle_header_set(text)
