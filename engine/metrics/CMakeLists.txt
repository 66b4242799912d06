target_sources(jostle_engine PRIVATE energy.cpp metrics.cpp)
