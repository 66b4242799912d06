target_sources(jostle_physics PRIVATE
  admm.cpp
  block_lu.cpp
  frame.cpp
  gauss_seidel.cpp
  global_delassus.cpp
  interior_point.cpp
  local_delassus.cpp
  newton.cpp
  one_contact.cpp
  problem.cpp
  progress.cpp
  projected_sweeps.cpp
  solve.cpp
  system.cpp)
