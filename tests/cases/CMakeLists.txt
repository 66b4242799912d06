set(kindred_scenes ${CMAKE_CURRENT_BINARY_DIR}/kindred)
file(GLOB kindred_scripts CONFIGURE_DEPENDS kindred/*.py)
add_custom_command(
  OUTPUT ${kindred_scenes}.stamp
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${kindred_scenes}
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/kindred ${kindred_scenes}
  COMMAND ${CMAKE_COMMAND} -E touch ${kindred_scenes}.stamp
  DEPENDS ${kindred_scripts}
  COMMENT "Writing the scenes with known answers")

find_package(nlohmann_json REQUIRED)
jostle_test(case_tests
  SOURCES cases_test.cpp variant.cpp ${kindred_scenes}.stamp
  LIBRARIES jostle_engine nlohmann_json::nlohmann_json)
target_compile_definitions(case_tests PRIVATE
  JOSTLE_KINDRED_SCENES="${kindred_scenes}" JOSTLE_PITFALLS="${PROJECT_SOURCE_DIR}/assets/pitfalls")
