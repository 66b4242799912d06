enable_language(C)

jostle_test(api_tests SOURCES plugin_test.cpp world_test.cpp LIBRARIES jostle::engine)

# It reads what the library writes with the engine's own reader, and so sees both sets of names.
jostle_test(recorder_tests SOURCES recorder_test.cpp LIBRARIES jostle::engine jostle_engine)

add_subdirectory(released)
add_subdirectory(${PROJECT_SOURCE_DIR}/examples examples)
