target_sources(jostle_engine PRIVATE
  describe_input.cpp
  detectors.cpp
  energy_cause.cpp
  gate.cpp
  grip_cause.cpp
  motor_cause.cpp
  observer.cpp
  overlap_cause.cpp
  pair_detector.cpp
  quantity.cpp
  remedies.cpp
  scrutiny.cpp
  slip_cause.cpp
  solver_cause.cpp
  watch.cpp)
