target_sources(jostle_engine PRIVATE arena.cpp crowd_keys.cpp crowd_scene.cpp population.cpp)
