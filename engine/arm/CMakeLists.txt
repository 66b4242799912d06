target_sources(jostle_physics PRIVATE arm_control.cpp)
