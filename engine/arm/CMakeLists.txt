target_sources(jostle_physics PRIVATE
  anatomy.cpp
  arm.cpp
  arm_control.cpp
  clearance.cpp
  grasp.cpp
  inverse_kinematics.cpp
  linkage.cpp
  planner.cpp
  route.cpp
  servo.cpp
  task.cpp
  trajectory.cpp)
