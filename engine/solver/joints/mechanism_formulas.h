// What Mechanisms does to one body, for the CPU and for a card.
#pragma once

#include "engine/solver/motion.h"

namespace jostle {

/// A substep changes a mechanism's kinetic energy by at most this share. It matters only where there is next to none.
inline constexpr double kMostRepaid = 0.5;

/// Where h^2 K is a smaller share of a moment of inertia than this, the substep follows that vibration by itself.
inline constexpr double kResolvedMomentShare = 0.01;

/// Fades out the added inertia that is not needed, and with it the drag.
JOSTLE_PORTABLE Vec3 unresolvedPart(Vec3 added, const Vec3& moments) {
    for (int k = 0; k < 3; ++k)
        added[k] *= square(added[k]) / (square(added[k]) + square(kResolvedMomentShare * moments[k]));
    return added;
}

/// The stiffness K about each principal axis, for a unit force at the anchor [m].
JOSTLE_PORTABLE Vec3 leverPerForce(const Vec3& anchor_B) {
    const double length = norm(anchor_B);
    return length > 0 ? Vec3{length, length, length} - scaled(anchor_B, anchor_B) / length : Vec3{};
}

/// A jointed body's added inertia in one substep.
struct Stiffening {
    Vec3 addedMoments;            ///< h^2 K about each principal axis [kg m^2].
    Vec3 spinBefore, commonSpin;  ///< In the body frame at the start of the substep.

    [[nodiscard]] JOSTLE_PORTABLE double weight() const { return addedMoments.x + addedMoments.y + addedMoments.z; }

    /// Adds the inertia and the drag. `spin` and `weights` are its mechanism's sums of weight() times spin, and of
    /// weight().
    JOSTLE_PORTABLE void apply(const Bodies& bodies, BodyIndex body, const Vec3& spin, double weights) {
        Motion& motion = bodies.motions[body];
        Vec3& own = bodies.problem.velocities[body].angular;
        motion.rootInverseMoments = rootInverse(bodies.problem.inertias[body].moments + addedMoments);
        spinBefore = motion.rotation.transposedTimes(own);
        commonSpin = weights > 0 ? motion.rotation.transposedTimes(spin / weights) : Vec3{};
        const Vec3 drag = angularResponse(motion, motion.rotation * scaled(addedMoments, spinBefore - commonSpin));
        own -= drag;
        motion.travel.angular -= drag;
    }

    /// The drag's impulse is -h^2 K (spin - common spin), and works on the mean of the spins before and after [J].
    [[nodiscard]] JOSTLE_PORTABLE double dragLoss(const Motion& motion, const Vec3& solvedSpin) const {
        const Vec3 spin = motion.rotation.transposedTimes(solvedSpin);
        return dot(scaled(addedMoments, spin - commonSpin), spinBefore + spin) / 2;
    }
};

/// Takes the added inertia away. Returns the body's kinetic energy, as seen when moving at `drift` [J].
JOSTLE_PORTABLE double unstiffen(const Bodies& bodies, BodyIndex body, const Vec3& drift) {
    Motion& motion = bodies.motions[body];
    const Inertia& inertia = bodies.problem.inertias[body];
    const Twist& velocity = bodies.problem.velocities[body];
    const Vec3 spin = motion.rotation.transposedTimes(velocity.angular);
    motion.rootInverseMoments = rootInverse(inertia.moments);
    return (inertia.mass * squaredNorm(velocity.linear - drift) + dot(spin, scaled(inertia.moments, spin))) / 2;
}

/// Gives one body its part of the energy that its mechanism has `lost`.
JOSTLE_PORTABLE void repayBody(Twist& velocity, const Vec3& drift, double lost, double kinetic) {
    if (!(kinetic > 0)) return;
    const double factor = std::sqrt(1 + clamped(lost / kinetic, -kMostRepaid, kMostRepaid));
    velocity = {drift + factor * (velocity.linear - drift), factor * velocity.angular};
}

}  // namespace jostle
