# The arithmetic of training.
add_library(jostle_learn STATIC cluster_cases.cpp impact_cases.cpp prior_fit.cpp restitution_fit.cpp)
target_link_libraries(jostle_learn PUBLIC jostle_impact jostle_physics PRIVATE Eigen3::Eigen)

# Its stages, and the files that it reads and writes.
target_sources(jostle_engine PRIVATE drop_tests.cpp train.cpp training_run.cpp)
target_link_libraries(jostle_engine PUBLIC jostle_learn)
