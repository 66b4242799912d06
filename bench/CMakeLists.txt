find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(TBB REQUIRED)

add_executable(judge judge/judge.cpp)
target_link_libraries(judge PRIVATE jostle_options nlohmann_json::nlohmann_json)

add_executable(sweep_speed sweep_speed.cpp)
target_link_libraries(sweep_speed PRIVATE jostle_engine nlohmann_json::nlohmann_json TBB::tbb)

add_executable(scaling scaling.cpp)
target_link_libraries(scaling PRIVATE jostle_physics fmt::fmt TBB::tbb)

add_executable(ablation ablation.cpp)
target_link_libraries(ablation PRIVATE jostle_engine fmt::fmt TBB::tbb)

add_executable(rod_speed rod_speed.cpp)
target_link_libraries(rod_speed PRIVATE jostle_engine nlohmann_json::nlohmann_json TBB::tbb)

if(JOSTLE_VIEWER)
  add_executable(draw_speed draw_speed.cpp)
  target_link_libraries(draw_speed PRIVATE jostle_render fmt::fmt)

  add_executable(history_speed history_speed.cpp)
  target_link_libraries(history_speed PRIVATE jostle_viewer nlohmann_json::nlohmann_json TBB::tbb)
endif()
