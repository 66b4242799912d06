# jostle_embed(TARGET FUNCTION ns::name FILES file... [NAMES name...])
#
# Compiles the files into TARGET and defines `std::string_view ns::name(std::string_view name)`, which the caller
# declares. It returns a file's bytes, followed in memory by a zero, or an empty view for a name that it lacks.
# NAMES default to the file names. A file that changes is embedded again by the next build.
if(NOT CMAKE_SCRIPT_MODE_FILE)
  function(jostle_embed target)
    cmake_parse_arguments(ARG "" "FUNCTION" "FILES;NAMES" ${ARGN})
    set(paths)
    set(names ${ARG_NAMES})
    foreach(file IN LISTS ARG_FILES)
      cmake_path(ABSOLUTE_PATH file OUTPUT_VARIABLE path)
      list(APPEND paths ${path})
      if(NOT ARG_NAMES)
        cmake_path(GET file FILENAME name)
        list(APPEND names ${name})
      endif()
    endforeach()
    string(MAKE_C_IDENTIFIER ${ARG_FUNCTION} stem)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/embedded/${stem}.cpp)
    add_custom_command(
      OUTPUT ${output}
      COMMAND ${CMAKE_COMMAND} -DOUTPUT=${output} -DFUNCTION=${ARG_FUNCTION} "-DPATHS=${paths}" "-DNAMES=${names}"
              -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      DEPENDS ${paths} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      COMMENT "Embedding the files of ${ARG_FUNCTION}"
      VERBATIM)
    target_sources(${target} PRIVATE ${output})
    set_source_files_properties(${output} PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings)
  endfunction()
  return()
endif()

# The build runs the rest as a script. String literals compile many times faster than arrays of numbers.
string(REGEX MATCH "^(.*)::([^:]+)$" parts ${FUNCTION})
set(source "// NOLINTBEGIN\n#include <string_view>\nnamespace ${CMAKE_MATCH_1} {\n")
string(APPEND source "std::string_view ${CMAKE_MATCH_2}(std::string_view name) {\n")
foreach(path name IN ZIP_LISTS PATHS NAMES)
  file(SIZE ${path} size)
  file(READ ${path} hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
  string(APPEND source "    if (name == \"${name}\") return {\"${escaped}\", ${size}};\n")
endforeach()
file(WRITE ${OUTPUT} "${source}    return {};\n}\n}\n// NOLINTEND\n")
