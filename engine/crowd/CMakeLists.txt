target_sources(jostle_physics PRIVATE crowd_control.cpp)
