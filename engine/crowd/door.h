// The door stands across the x axis at the origin. Its two leaves are kinematic bodies that slide into the wall.
#pragma once

#include "engine/crowd/floor_plan.h"
#include "engine/math/pose.h"
#include "engine/math/scalar.h"

namespace jostle {
struct Crowd;
struct Model;
struct State;
}  // namespace jostle

namespace jostle::crowd {

inline constexpr double kNarrowestDoor = 0.8, kWidestDoor = 4;  ///< [m]
inline constexpr double kLeafHalfThickness = 0.08;              ///< [m]

/// The leaf on the side of y that has this sign, when the door is `width` wide. Its edges are round.
Obstacle leafAt(double sign, double width);

/// Of the leaf at `y`, which is to stand `goal` [m] from the middle. One that is closing waits while somebody pushes
/// back on it; `force` is along y [N].
JOSTLE_INLINE Twist leafVelocity(double y, double goal, double force, double dt) {
    constexpr double kSpeed = 0.25, kMostThrust = 150, kArrived = 1e-9;  // [m/s], [N], [m]
    const double sign = y < 0 ? -1 : 1, toGo = sign * goal - y;
    const bool waits = std::fabs(toGo) < kArrived || (sign * toGo < 0 && sign * force > kMostThrust);
    return {{0, waits ? 0 : clamped(toGo / dt, -kSpeed, kSpeed), 0}, {}};
}

/// Gives the leaves their velocities for the step.
void slideDoor(const Model& model, State& state);

}  // namespace jostle::crowd
