jostle_test(recording_tests
  SOURCES damage_test.cpp learning_test.cpp playback_test.cpp recordings.cpp released_test.cpp verify_test.cpp
  LIBRARIES jostle_engine)
target_compile_definitions(recording_tests PRIVATE RELEASED_RECORDINGS="${CMAKE_CURRENT_SOURCE_DIR}/released")
