#pragma once

#include <span>

#include "engine/base/pooled.h"
#include "engine/collision/piece.h"
#include "engine/collision/sweep.h"

namespace jostle {

/// The path that a body is foreseen to take through a step.
struct Track {
    const Body* body = nullptr;
    PooledVector<Leg> legs;  ///< The first starts with the step, and each other with a blow.
    double horizon = 0;      ///< Nothing is foreseen beyond this time [s].
    double sunk = 0;         ///< The deepest overlap that it has come to [m].
    int effort = 0;          ///< Spent on its blows.

    [[nodiscard]] Mover mover() const { return {*body, legs.back()}; }
    [[nodiscard]] bool struck() const { return effort > 0; }

    /// The shift and the turn up to `time`, added up along straight lines as a solver does.
    [[nodiscard]] Twist movedBy(double time) const;
};

/// Starts new legs with the velocities that a blow at the touches leaves. It follows the solver's law, roughly.
void dealBlow(Track& a, Track& b, double time, std::span<const Touch> touches, const Surface& surface);

}  // namespace jostle
