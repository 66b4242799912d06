target_sources(jostle_engine PRIVATE energy.cpp followed.cpp metrics.cpp)
