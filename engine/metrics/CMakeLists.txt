target_sources(jostle_engine PRIVATE energy.cpp energy_account.cpp followed.cpp metrics.cpp)
