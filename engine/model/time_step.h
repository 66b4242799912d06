// The time steps that a scene, an edit and a recording may have. Within these, a count of steps fits an integer.
#pragma once

namespace jostle {

constexpr double kShortestTimeStep = 1e-9, kLongestTimeStep = 1e3;  ///< [s]
constexpr const char* kTimeStepRule = "the time step must be from 1e-9 to 1000 s";

constexpr bool isTimeStep(double seconds) { return seconds >= kShortestTimeStep && seconds <= kLongestTimeStep; }

}  // namespace jostle
