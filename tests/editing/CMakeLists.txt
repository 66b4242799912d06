jostle_test(editing_tests
  SOURCES body_edits_test.cpp comments_test.cpp frame_scene_test.cpp same_scene.cpp scene_writer_test.cpp
  LIBRARIES jostle_engine)
target_compile_definitions(editing_tests PRIVATE JOSTLE_SOURCE="${PROJECT_SOURCE_DIR}")
