#pragma once

#include "engine/model/edit.h"

namespace jostle {

/// Gives a held body one step's impulse from the hand, and returns the kinetic energy that this adds [J].
/// The hand is a damped spring, solved implicitly and scaled to the body's mass. Its force is bounded, so it cannot
/// drive a body through a wall.
double pull(const Grab& grab, const Body& body, const Pose& pose, const Vec3& gravity, double dt, Twist& velocity);

}  // namespace jostle
