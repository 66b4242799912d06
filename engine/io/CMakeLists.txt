add_library(jostle_engine STATIC
  atomic_file.cpp
  builtin/catalog.cpp
  builtin/great_piles.cpp
  builtin/playground.cpp
  builtin/python_random.cpp
  builtin/scenario_scenes.cpp
  builtin/scenarios.cpp
  builtin/rod_scenes.cpp
  builtin/scene_builder.cpp
  builtin/showcase.cpp
  builtin/yardstick.cpp
  csv_cell.cpp
  csv_table.cpp
  curve_file.cpp
  expectation.cpp
  isolated.cpp
  json_comments.cpp
  json_document.cpp
  json_field.cpp
  mesh_data.cpp
  names.cpp
  param_settings.cpp
  reader/bodies.cpp
  reader/joints.cpp
  reader/materials.cpp
  reader/overrides.cpp
  reader/robots.cpp
  reader/rods.cpp
  reader/shapes.cpp
  reader/values.cpp
  robot/recognition.cpp
  scene.cpp
  scene_reader.cpp
  scene_writer.cpp
  text_file.cpp
  trajectory_writer.cpp
  variation.cpp
  writer/bodies.cpp
  writer/crowd.cpp
  writer/draft.cpp
  writer/frame_model.cpp
  writer/joints.cpp
  writer/json_tree.cpp
  writer/overrides.cpp
  writer/robots.cpp
  writer/rods.cpp
  writer/settings.cpp
  writer/shapes.cpp
  writer/values.cpp)
target_link_libraries(jostle_engine
  PUBLIC jostle_physics
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json Iconv::Iconv)
jostle_precompile(text jostle_engine)

include(Embed)
set(assets ${PROJECT_SOURCE_DIR}/assets)
jostle_embed(jostle_engine FUNCTION jostle::embeddedModel FILES ${assets}/model.json)
file(GLOB scene_files CONFIGURE_DEPENDS ${assets}/pitfalls/*.json)
list(APPEND scene_files ${assets}/scenes/machines.json ${assets}/scenes/rolling.json ${assets}/scenes/materials.json ${assets}/scenes/weak_grip.json
  ${assets}/scenes/drawn_curve.json)
list(TRANSFORM scene_files REPLACE "^.*/([^/]+)\\.json$" "\\1" OUTPUT_VARIABLE scene_names)
jostle_embed(jostle_engine FUNCTION jostle::builtin::embeddedScene FILES ${scene_files} NAMES ${scene_names})

add_subdirectory(arm)
add_subdirectory(crowd)

if(JOSTLE_HAS_IMPORTERS)
  target_sources(jostle_engine PRIVATE mesh_bytes.cpp mesh_file.cpp)
  target_link_libraries(jostle_engine PRIVATE assimp::assimp)
  add_subdirectory(robot)
else()
  target_sources(jostle_engine PRIVATE importers_absent.cpp)
endif()
