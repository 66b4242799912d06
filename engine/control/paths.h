// Kinematic bodies that follow keyframes. The solver moves them at the velocity that they are given here.
#pragma once

#include <span>

#include "engine/state.h"

namespace jostle {

/// Where a path from `start` has its body after `time` [s].
Pose poseOnPath(const Path& path, const Pose& start, double time);

/// Gives each body on a path the steady velocity that takes it, in the coming step, to where it is then due.
void steerAlongPaths(const Model& model, const State& state, std::span<Twist> velocities);

/// Puts those bodies exactly where they are due now, so that rounding neither gathers nor looks like motion.
void landOnPaths(const Model& model, State& state);

}  // namespace jostle
