find_package(nlohmann_json REQUIRED)

add_executable(judge judge/judge.cpp)
target_link_libraries(judge PRIVATE jostle_options nlohmann_json::nlohmann_json)
