target_sources(jostle_engine PRIVATE recording.cpp)
