#pragma once

#include <vector>

#include "engine/model/inertia.h"
#include "engine/report.h"

namespace jostle {

/// Of all rods, one after another; see Rod::firstKnot and Rod::firstPoint.
struct RodMotion {
    std::vector<Vec3> curvatures;  ///< By knot: the twist, and the bending about y and about z [1/m].
    std::vector<Vec3> velocities;  ///< By mass point, in the world frame [m/s].
    std::vector<double> spins;     ///< By mass point, about the tangent [rad/s].
};

/// What a rod's two ends put on whatever holds them, as means over the last step and in the world frame.
struct RodLoads {
    Wrench clamp;  ///< The torque is about the clamp.
    Vec3 end;      ///< [N]
};

/// The rods' part of the State.
struct RodState : RodMotion {
    std::vector<Vec3> sectionForces;     ///< By knot: what its element carried in the last substep [N].
    std::vector<Twist> clampVelocities;  ///< By rod, in the last substep.
    std::vector<RodLoads> loads;         ///< By rod.
    std::vector<Vec3> endForces;         ///< By rod: on its tip from its pin, in the last substep [N].

    /// Those of the last substep, sorted by key. They are the next one's first guesses.
    std::vector<ContactRecord> contacts;

    double fastestTurn = 0;  ///< Of any part of a rod in the last substep [rad/s].
};

}  // namespace jostle
