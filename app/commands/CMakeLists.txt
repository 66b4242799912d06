find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(TBB REQUIRED)

add_library(jostle_commands STATIC
  check.cpp
  command_line.cpp
  describe.cpp
  examples.cpp
  interruption.cpp
  measured_run.cpp
  output.cpp
  progress_bar.cpp
  replay.cpp
  run.cpp
  simulation_options.cpp
  solve.cpp
  study.cpp
  train.cpp
  view.cpp)
target_link_libraries(jostle_commands
  PUBLIC jostle_engine
  PUBLIC jostle_gpu PRIVATE jostle_fclib CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json TBB::tbb)
jostle_precompile(text jostle_commands)
include(Embed)
jostle_embed(jostle_commands FUNCTION jostle::app::embeddedSchema FILES ${PROJECT_SOURCE_DIR}/assets/scene.schema.json)
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_DEFINITIONS JOSTLE_VERSION="${PROJECT_VERSION}")

if(JOSTLE_VIEWER)
  target_link_libraries(jostle_commands PRIVATE jostle_viewer)
else()
  target_sources(jostle_commands PRIVATE viewer_absent.cpp)
endif()
