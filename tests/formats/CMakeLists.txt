add_executable(write_builtin_scenes write_builtin_scenes.cpp)
target_link_libraries(write_builtin_scenes PRIVATE jostle_engine)

# The validator is not among the build's tools, so any Python that has it will do.
function(jostle_has_jsonschema result python)
  execute_process(COMMAND ${python} -c "import jsonschema" RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
  if(failed)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()
find_program(JOSTLE_SCHEMA_PYTHON python3 VALIDATOR jostle_has_jsonschema NO_CMAKE_FIND_ROOT_PATH)
set(schema_python Python3::Interpreter)
if(JOSTLE_SCHEMA_PYTHON)
  set(schema_python ${JOSTLE_SCHEMA_PYTHON})
endif()

add_test(NAME "formats: released files" COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/released_test.py)
add_test(NAME "formats: scene schema" COMMAND ${schema_python} -B ${CMAKE_CURRENT_SOURCE_DIR}/schema_test.py)
set(environment JOSTLE=$<TARGET_FILE:jostle> JOSTLE_HAS_VIEWER=$<BOOL:${JOSTLE_VIEWER}>
  PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/commands WRITE_BUILTIN_SCENES=$<TARGET_FILE:write_builtin_scenes>)
set_tests_properties("formats: released files" "formats: scene schema" PROPERTIES
  SKIP_RETURN_CODE 77 ENVIRONMENT "${environment}")
