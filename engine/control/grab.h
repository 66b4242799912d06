#pragma once

#include "engine/state.h"

namespace jostle {

/// Gives the held body, if any, one step's impulse from the hand, and returns the change in its velocity.
/// The hand is a damped spring, solved implicitly and scaled to the body's mass. Its force is bounded, so it cannot
/// drive a body through a wall.
Twist pullHeldBody(const Model& model, State& state);

/// Whether one of the `solved` contacts bore a force on the held body.
bool isHeldBodyLoaded(const State& state, std::span<const Contact> solved);

/// The work of that impulse [J], once the step is solved.
double workOfPull(const Model& model, const State& state, const Twist& change, const LastStep& step, bool loaded);

}  // namespace jostle
