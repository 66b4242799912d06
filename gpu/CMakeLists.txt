add_library(jostle_gpu STATIC cuda_absent.cpp)
target_link_libraries(jostle_gpu PUBLIC jostle_physics)
