#pragma once

#include "engine/math/pose.h"

namespace jostle {

/// A rigid body's mass [kg] and principal moments [kg m^2]. With no mass, it keeps its velocity.
struct Inertia {
    double mass = 0;
    Vec3 moments;

    /// About the centre of mass [m]; half a cube's edge.
    [[nodiscard]] JOSTLE_INLINE double radiusOfGyration() const {
        return std::sqrt((moments.x + moments.y + moments.z) / (2 * mass));
    }
};

/// A force at a body's centre of mass [N] and a torque [N m], both in the world frame.
struct Wrench {
    Vec3 force, torque;
};

/// [W]
JOSTLE_INLINE double powerOf(const Wrench& wrench, const Twist& velocity) {
    return dot(wrench.force, velocity.linear) + dot(wrench.torque, velocity.angular);
}

}  // namespace jostle
