add_library(jostle_exact STATIC
  admm.cpp
  block_lu.cpp
  gauss_seidel.cpp
  global_delassus.cpp
  interior_point.cpp
  local_delassus.cpp
  newton.cpp
  one_contact.cpp
  problem.cpp
  progress.cpp
  solve.cpp
  system.cpp)
target_link_libraries(jostle_exact PUBLIC jostle_physics)
