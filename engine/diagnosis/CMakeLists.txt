target_sources(jostle_engine PRIVATE describe_input.cpp observer.cpp quantity.cpp watch.cpp)
