jostle_test(viewer_tests
  SOURCES folders_test.cpp interface_test.cpp pacer_test.cpp robot_and_crowd_test.cpp sandbox_test.cpp
    exact_test.cpp file_watch_test.cpp fork_test.cpp history_test.cpp keys_test.cpp preferences_test.cpp saving_test.cpp timeline_test.cpp
  LIBRARIES jostle_viewer jostle_fclib)
target_compile_definitions(viewer_tests PRIVATE VIEWER_TEST_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")

# These drive the program itself. Each exits with 77 where the machine lacks what it needs.
foreach(script screenshot_test window_test window_robot_test window_edit_test window_overlay_test
    window_crowd_test window_inspector_test window_export_test window_debugger_test window_learning_test window_grasp_test
    window_exact_test window_rod_test window_settings_test)
  add_test(NAME viewer_${script}
    COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${script}.py $<TARGET_FILE:jostle>)
  set_tests_properties(viewer_${script} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
endforeach()
