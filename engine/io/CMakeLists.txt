find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Iconv REQUIRED)

add_library(jostle_engine STATIC
  builtin/catalog.cpp
  builtin/python_random.cpp
  builtin/scene_builder.cpp
  builtin/showcase.cpp
  builtin/yardstick.cpp
  expectation.cpp
  json_document.cpp
  json_field.cpp
  names.cpp
  param_settings.cpp
  scene.cpp
  scene_reader.cpp
  text_file.cpp
  trajectory_writer.cpp)
target_link_libraries(jostle_engine PUBLIC jostle_physics PRIVATE fmt::fmt nlohmann_json::nlohmann_json Iconv::Iconv)
