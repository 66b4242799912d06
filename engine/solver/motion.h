// How a rigid body moves within a substep.
#pragma once

#include "engine/math/pose.h"
#include "engine/solver/problem.h"

namespace jostle {

/// A body's scratch data during a solve.
struct Motion {
    Mat3 rotation;
    Vec3 rootInverseMoments;  ///< 1 / sqrt of each principal moment.
    double rootInverseMass = 0;

    /// The mean velocity over the substep, which moves the body and which the constraints act on. It differs from the
    /// velocity at the substep's end in free flight and after a bounce.
    Twist travel;

    /// Nothing holds the body, so its path is a parabola. Bodies that are held move at their final velocity, as a
    /// velocity-level solve needs.
    bool flying = false;
    bool bounced = false;  ///< In this substep.
};

JOSTLE_INLINE Vec3 rootInverse(const Vec3& moments) {
    return {1 / std::sqrt(moments.x), 1 / std::sqrt(moments.y), 1 / std::sqrt(moments.z)};
}

/// Inverse inertia times an angular impulse, both in the world frame.
JOSTLE_INLINE Vec3 angularResponse(const Motion& motion, const Vec3& impulse_W) {
    const Vec3& root = motion.rootInverseMoments;
    return motion.rotation * scaled(scaled(root, root), motion.rotation.transposedTimes(impulse_W));
}

/// The change of velocity that an impulse at `arm_W` from the centre of mass causes.
JOSTLE_INLINE Twist impulseResponse(const Motion& motion, const Vec3& arm_W, const Vec3& impulse_W) {
    return {motion.rootInverseMass * motion.rootInverseMass * impulse_W,
            angularResponse(motion, cross(arm_W, impulse_W))};
}

/// The angular velocity after `h` seconds without torque, by Euler's equations I w' = (I w) x w.
/// The midpoint rule is iterated, and what it has not converged is scaled away so that the energy is exact.
JOSTLE_PORTABLE Vec3 coast(const Vec3& moments, const Mat3& rotation, const Vec3& spin_W, double h) {
    if (moments.x == moments.y && moments.y == moments.z) return spin_W;
    const Vec3 before = rotation.transposedTimes(spin_W), rate{h / moments.x, h / moments.y, h / moments.z};
    Vec3 after = before;
    for (int i = 0; i < 3; ++i) {
        const Vec3 middle = 0.5 * (before + after);
        after = before + scaled(rate, cross(scaled(moments, middle), middle));
    }
    const double energyAfter = dot(after, scaled(moments, after));
    if (!(energyAfter > 0)) return spin_W;
    return rotation * (std::sqrt(dot(before, scaled(moments, before)) / energyAfter) * after);
}

JOSTLE_INLINE void move(Pose& pose, Motion& motion, const Vec3& shift, const Vec3& turn) {
    pose = {pose.position + shift, normalized(fromRotationVector(turn) * pose.orientation)};
    motion.rotation = toMatrix(pose.orientation);
}

/// A contact at the bodies' present poses.
struct ContactGeometry {
    Vec3 normal;
    Vec3 armA, armB;  ///< From each centre of mass to its surface point, in the world frame.
    double gap;
};

JOSTLE_INLINE ContactGeometry locate(const Contact& contact, const Vec3& positionA, const Mat3& rotationA,
                                     const Vec3& positionB, const Mat3& rotationB) {
    const Vec3 normal = cast<double>(contact.normal);
    const Vec3 coreA = rotationA * contact.anchorA, coreB = rotationB * contact.anchorB;
    return {normal, coreA + contact.radiusA * normal, coreB - contact.radiusB * normal,
            dot(normal, (positionB - positionA) + (coreB - coreA)) - contact.radiusA - contact.radiusB};
}

/// The rigid bodies of a problem during a solve.
struct Bodies {
    const Problem& problem;
    std::span<Motion> motions;

    [[nodiscard]] ContactGeometry locate(const Contact& contact) const {
        return jostle::locate(contact, problem.poses[contact.a].position, motions[contact.a].rotation,
                              problem.poses[contact.b].position, motions[contact.b].rotation);
    }
};

}  // namespace jostle
