// How a Model and a State take in rods.
#pragma once

#include "engine/rod/shape.h"
#include "engine/rod/world/rod_set.h"

namespace jostle {

struct RodMotion;
struct State;

inline constexpr int kMostFibres = 1000;

/// Throws std::invalid_argument, with the cause, if the rod makes no sense in that model.
void checkRod(const Rod& rod, const Model& model);

/// Replaces the model's rods. Those that it had stay first, with the same elements. Each new one gets a body for its
/// tip, named NAME.tip. Throws std::invalid_argument, and changes nothing, if they make no sense.
void setRods(Model& model, RodSet rods);

/// Moves the tips' initial poses to where the rods start, after a clamp's body was moved.
void placeInitialTips(Model& model);

/// Pins the tip, where it starts, to a body or the world.
RodPin pinAtTip(const Rod& rod, const Model& model, BodyIndex body);

/// Whether the body cannot move against that which holds an end.
bool movesWith(const Model& model, BodyIndex body, BodyIndex holder);

/// Starts the rods that the state does not have yet, and puts every tip where it is now.
void extendRods(const Model& model, State& state);

void placeTip(const rod::Section& tip, Pose& pose);

/// Wakes all that rods hold or are near. Those never sleep.
void wakeForRods(const Model& model, State& state);

struct RodEnergy {
    double kinetic = 0, potential = 0;  ///< The second is elastic and in gravity [J].
    double mass = 0;                    ///< [kg]
    double elastic = 0;                 ///< [J]
};

/// Of all the model's rods.
RodEnergy rodEnergy(const Model& model, std::span<const Pose> poses, const RodMotion& motion);

}  // namespace jostle
