find_package(TBB REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(xsimd REQUIRED)

add_library(jostle_physics STATIC
  model/model.cpp
  model/params.cpp
  model/shape.cpp)
target_link_libraries(jostle_physics PUBLIC jostle_options PRIVATE TBB::tbb Eigen3::Eigen xsimd)
add_subdirectory(io)
add_subdirectory(metrics)
