set(scripted_scenes ${CMAKE_CURRENT_BINARY_DIR}/scripted_scenes)
add_custom_command(
  OUTPUT ${scripted_scenes}/chain.json
  COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/bench/make_scenes.py ${scripted_scenes}
  DEPENDS ${PROJECT_SOURCE_DIR}/bench/make_scenes.py
  COMMENT "Writing the benchmark scenes")

jostle_test(io_tests
  SOURCES builtin_test.cpp expectation_test.cpp files_test.cpp mesh_file_test.cpp scene_parts_test.cpp
    scene_reader_test.cpp ${scripted_scenes}/chain.json
  LIBRARIES jostle_engine)
target_compile_definitions(io_tests PRIVATE
  JOSTLE_SCRIPTED_SCENES="${scripted_scenes}" JOSTLE_EXAMPLE_SCENES="${PROJECT_SOURCE_DIR}/assets/scenes"
  JOSTLE_MESHES="${CMAKE_CURRENT_SOURCE_DIR}/meshes")
