// The door stands across the x axis at the origin. Its two leaves are kinematic bodies that slide into the wall.
#pragma once

#include "engine/crowd/floor_plan.h"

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

/// Gives the leaves their velocities for the step. One that is closing waits while somebody pushes back on it.
void slideDoor(const Model& model, State& state);

}  // namespace jostle::crowd
