if(PROJECT_IS_TOP_LEVEL AND JOSTLE_BUNDLE_LIBRARIES AND NOT JOSTLE_SANITIZER AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
  set(archive_test Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/archive_test.py ${CMAKE_CURRENT_BINARY_DIR}/archive)
  add_test(NAME "archive: packing" COMMAND ${CMAKE_CPACK_COMMAND} --config ${PROJECT_BINARY_DIR}/CPackConfig.cmake
    -B ${CMAKE_CURRENT_BINARY_DIR}/archive -D CPACK_PACKAGE_FILE_NAME=jostle)
  set_tests_properties("archive: packing" PROPERTIES FIXTURES_SETUP archive)
  foreach(suite IN ITEMS Contents OutOfReach)
    add_test(NAME "archive: ${suite}" COMMAND ${archive_test} ${suite})
    set_tests_properties("archive: ${suite}" PROPERTIES FIXTURES_REQUIRED archive SKIP_RETURN_CODE 77 ENVIRONMENT
      "JOSTLE=$<TARGET_FILE:jostle>;JOSTLE_BUILD=${PROJECT_BINARY_DIR};JOSTLE_HAS_VIEWER=$<BOOL:${JOSTLE_VIEWER}>")
  endforeach()
endif()
