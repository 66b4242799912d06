// How a rigid body moves within a substep.
#pragma once

#include "engine/math/pose.h"
#include "engine/math/scalar.h"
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

    /// It slides by itself over flat ground, and moves at the mean of its two velocities, which is exact. On a curve
    /// that would add energy.
    bool slides = false;

    bool bounced = false;  ///< In this substep.
    bool swings = false;   ///< It turns enough in this substep for its points' arcs to matter, and less than a radian.

    /// It has a velocity and no mass. Groups with different substeps share it, so it is moved only after them all.
    bool driven = false;

    /// For a body that began the step deep in another: how much overlap one projection may undo [m].
    float gentleParting = 0;

    /// For a body that touches a tree or is in one: what the sweeps so far add to its spin in this substep [rad/s].
    Vec3f spinChange{};

    Twist gain{};  ///< What Problem::loads have added to the velocity in this substep.
};

JOSTLE_INLINE Vec3 rootInverse(const Vec3& moments) {
    return {1 / std::sqrt(moments.x), 1 / std::sqrt(moments.y), 1 / std::sqrt(moments.z)};
}

/// Inverse inertia times an angular impulse, both in the world frame.
JOSTLE_INLINE Vec3 angularResponse(const Motion& motion, const Vec3& impulse_W) {
    const Vec3& root = motion.rootInverseMoments;
    return motion.rotation * scaled(scaled(root, root), motion.rotation.transposedTimes(impulse_W));
}

/// A change of velocity, from the scaled one that the sweeps and Newton work on.
JOSTLE_INLINE Twist unscaled(const Motion& motion, const Vec3& linear, const Vec3& angular) {
    return {motion.rootInverseMass * linear, motion.rotation * scaled(motion.rootInverseMoments, angular)};
}

JOSTLE_INLINE void add(Twist& sum, double factor, const Twist& term) {
    sum.linear += factor * term.linear;
    sum.angular += factor * term.angular;
}

JOSTLE_INLINE Pose moved(const Pose& pose, const Vec3& shift, const Vec3& turn) {
    return {pose.position + shift, normalized(fromRotationVector(turn) * pose.orientation)};
}

JOSTLE_INLINE void place(Pose& pose, Motion& motion, const Pose& to) {
    pose = to;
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
    return {
        normal, coreA + contact.radiusA * normal, coreB - contact.radiusB * normal,
        dot(normal, (positionB - positionA) + (coreB - coreA)) - contact.radiusA - contact.radiusB + contact.gapOffset};
}

/// The rigid bodies of a problem during a solve.
struct Bodies {
    const Problem& problem;
    std::span<Motion> motions;

    double elapsed = 0;  ///< Of the step, by which driven bodies are ahead of their poses [s].

    [[nodiscard]] JOSTLE_PORTABLE Pose poseOf(BodyIndex body) const {
        const Motion& motion = motions[body];
        if (!motion.driven || elapsed == 0) return problem.poses[body];
        return moved(problem.poses[body], elapsed * motion.travel.linear, elapsed * motion.travel.angular);
    }

    /// The part of an overlap that the projection is to undo now, as a gap.
    [[nodiscard]] JOSTLE_PORTABLE double gapToProject(const Contact& contact, double gap) const {
        const float a = motions[contact.a].gentleParting, b = motions[contact.b].gentleParting;
        return a > 0 || b > 0 ? larger<double>(gap, -larger(a, b)) : gap;
    }

    /// While a substep of `h` seconds is being solved: the velocity that the body came with.
    [[nodiscard]] JOSTLE_PORTABLE Twist velocityBefore(BodyIndex body, double h) const {
        const Twist& velocity = problem.velocities[body];
        if (!problem.moves(body)) return velocity;
        const Twist& gain = motions[body].gain;
        return {velocity.linear - h * problem.gravity - gain.linear, velocity.angular - gain.angular};
    }

    [[nodiscard]] JOSTLE_RARE ContactGeometry locateOnDriven(const Contact& contact) const {
        const Pose a = poseOf(contact.a), b = poseOf(contact.b);
        return jostle::locate(contact, a.position, toMatrix(a.orientation), b.position, toMatrix(b.orientation));
    }

    [[nodiscard]] JOSTLE_INLINE ContactGeometry locate(const Contact& contact) const {
        if (elapsed > 0 && (motions[contact.a].driven || motions[contact.b].driven)) return locateOnDriven(contact);
        return jostle::locate(contact, problem.poses[contact.a].position, motions[contact.a].rotation,
                              problem.poses[contact.b].position, motions[contact.b].rotation);
    }
};

}  // namespace jostle
