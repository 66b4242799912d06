target_sources(jostle_engine PRIVATE arm_scene.cpp)
