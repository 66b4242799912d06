foreach(suite IN ITEMS Describing Running Checking Repeating BadInput WithoutDisplay Recordings)
  add_test(NAME "command line: ${suite}"
    COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/command_line_test.py ${suite})
  set_tests_properties("command line: ${suite}" PROPERTIES ENVIRONMENT
    "JOSTLE=$<TARGET_FILE:jostle>;JUDGE=$<TARGET_FILE:judge>;JOSTLE_SANITIZER=${JOSTLE_SANITIZER};JOSTLE_HAS_VIEWER=$<BOOL:${JOSTLE_VIEWER}>")
endforeach()

foreach(script IN ITEMS faults help input)
  add_test(NAME "command line: ${script}" COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${script}_test.py)
  set_tests_properties("command line: ${script}" PROPERTIES ENVIRONMENT
    "JOSTLE=$<TARGET_FILE:jostle>;JOSTLE_SANITIZER=${JOSTLE_SANITIZER};JOSTLE_HAS_VIEWER=$<BOOL:${JOSTLE_VIEWER}>")
endforeach()
