// One contact's or one body's part in a step's metrics, for the CPU and for a card.
#pragma once

#include <span>

#include "engine/model/inertia.h"
#include "engine/model/model.h"
#include "engine/step_figures.h"

namespace jostle {

inline constexpr double kTouchingGap = 1e-5;     ///< [m]
inline constexpr double kAllowedError = 1e-4;    ///< [m]
inline constexpr double kAllowedClosing = 1e-3;  ///< [m/s]

/// Velocity of b's material point at `point_W` relative to a's [m/s].
JOSTLE_INLINE Vec3 relativeVelocity(std::span<const Pose> poses, std::span<const Twist> velocities, BodyIndex a,
                                    BodyIndex b, const Vec3& point_W) {
    return pointVelocity(velocities[b], point_W - poses[b].position) -
           pointVelocity(velocities[a], point_W - poses[a].position);
}

/// Of a pair that touches, and whose relativeVelocity() is given.
JOSTLE_INLINE bool violates(double gap, const Vec3& normal, const Vec3& velocity) {
    return -gap > kAllowedError || -dot(velocity, normal) > kAllowedClosing;
}

JOSTLE_INLINE BodyStock stockOf(const Body& body, const Pose& pose, const Twist& velocity, const Vec3& gravity) {
    return {kineticEnergy(body, pose, velocity), -body.mass * dot(gravity, pose.position), body.mass};
}

/// A contact's mean force on b over a step, in the world frame as that began.
struct AppliedForce {
    BodyIndex a = 0, b = 0;
    Vec3 position, normal, force;
};

/// A step, from the poses at its start and the velocities at both its ends.
struct StepEnds {
    std::span<const Pose> poses;
    std::span<const Twist> before, after;
    double dt = 0;

    // An impulse J does the work J . (u0 + u1) / 2, where u0 and u1 are the relative velocities before and after.
    // One contact's share may well be positive, when its bodies are struck again later in the step, so the sign alone
    // does not tell a false gain. Two things do: pushing out of an overlap, and all contacts together giving energy.
    /// `overlap` is its pair's depth as the step began, or 0.
    JOSTLE_PORTABLE void addLoss(const AppliedForce& contact, double overlap, ContactTally& tally) const {
        const Vec3 u0 = relativeVelocity(poses, before, contact.a, contact.b, contact.position);
        const Vec3 u1 = relativeVelocity(poses, after, contact.a, contact.b, contact.position);
        const double pushOut1 = clamped(dot(u1, contact.normal), 0.0, overlap / dt);
        const double pushOut0 = clamped(dot(u0, contact.normal), 0.0, pushOut1);
        tally.loss -= dot(contact.force, u0 + u1 - (pushOut0 + pushOut1) * contact.normal);
        tally.alongNormals -= dot(contact.force, contact.normal) * (dot(u0 + u1, contact.normal) - pushOut0 - pushOut1);
    }

    JOSTLE_PORTABLE void addKinematicPower(std::span<const Body> bodies, const AppliedForce& contact,
                                           ContactTally& tally) const {
        const BodyIndex driver = bodies[contact.a].kinematic ? contact.a : contact.b;
        if (!bodies[driver].kinematic) return;
        const Vec3 arm = contact.position - poses[driver].position;
        const Vec3 velocity = 0.5 * (pointVelocity(before[driver], arm) + pointVelocity(after[driver], arm));
        tally.kinematicPower += dot(driver == contact.a ? contact.force : -contact.force, velocity);
    }

    JOSTLE_INLINE void addLoad(const AppliedForce& contact, BodyIndex body, Wrench& load) const {
        const Vec3 force = body == contact.b ? contact.force : -contact.force;
        load.force += force;
        load.torque += cross(contact.position - poses[body].position, force);
    }

    // A body's bounces are the change in its momentum that gravity and the contacts leave unexplained. Valued at the
    // mean velocity, as the contacts are, they differ from the reported loss by just the correction. No order of the
    // impulses can make that more than half of the contacts' impulse times the bounces' change of velocity.
    /// For a body that forces move and that has no joint.
    JOSTLE_PORTABLE void addBounces(const Body& body, BodyIndex i, const Wrench& load, const Vec3& gravity,
                                    ContactTally& tally) const {
        const Quat toAxes = conjugate(poses[i].orientation);
        const Vec3 push = dt * load.force, twist = dt * rotate(toAxes, load.torque);
        const Vec3 spin0 = rotate(toAxes, before[i].angular), spin1 = rotate(toAxes, after[i].angular);
        const Vec3 kick = after[i].linear - before[i].linear - dt * gravity - push / body.mass;
        Vec3 spinKick = spin1 - spin0;
        for (int k = 0; k < 3; ++k) spinKick[k] -= twist[k] / body.inertia[k];
        tally.bouncesAtMean -= body.mass * dot(kick, before[i].linear + after[i].linear) / 2 +
                               dot(scaled(body.inertia, spinKick), spin0 + spin1) / 2;
        tally.bounceDoubt += std::fabs(dot(push, kick) + dot(twist, spinKick)) / 2;
    }
};

/// What to add to the contacts' loss for one body that a contact loaded [J]. That takes the body to move at the mean of
/// its two velocities. But a landing may come at any time in the step, so `moved` may stem from any velocity between
/// them.
JOSTLE_INLINE double timingLoss(const Vec3& weight, const Vec3& moved, const Vec3& before, const Vec3& after,
                                double dt) {
    const double early = dot(weight, after) * dt, late = dot(weight, before) * dt;
    return clamped(dot(weight, moved), smaller(early, late), larger(early, late)) - (early + late) / 2;
}

}  // namespace jostle
