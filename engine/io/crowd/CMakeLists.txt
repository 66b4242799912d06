target_sources(jostle_engine PRIVATE crowd_scene.cpp)
