#pragma once

#include <span>

#include "engine/model/joint_reading.h"
#include "engine/report.h"

namespace jostle {

/// [J]
struct ContactLoss {
    double friction = 0, impact = 0;
};

/// The energy that friction and inelastic impacts rightly took in one step [J]. `overlaps` (each contact's pair's
/// depth, or 0), `poses` and `before` are from the start of the step, and `after` from its end.
/// `correction` is from bounceCorrection().
ContactLoss contactLoss(std::span<const ContactRecord> contacts, std::span<const double> overlaps,
                        std::span<const Pose> poses, std::span<const Twist> before, std::span<const Twist> after,
                        double dt, double correction = 0);

/// Corrects the contacts' loss where they act on a body in the step in which it bounces [J]. Their impulses then work
/// on the velocity before the bounce or after it, rather than on the mean. `reported` is the engine's own figure for
/// the impulses that are not among `contacts`.
double bounceCorrection(const Model& model, std::span<const ContactRecord> contacts, std::span<const Pose> poses,
                        std::span<const Twist> before, std::span<const Twist> after, double reported);

/// What to add to contactLoss() for one body that a contact loaded [J]. That takes the body to move at the mean of its
/// two velocities. But a landing may come at any time in the step, so `moved` may stem from any velocity between them.
double timingLoss(const Vec3& weight, const Vec3& moved, const Vec3& before, const Vec3& after, double dt);

/// The work that kinematic bodies did through contacts in one step [J]. The arguments are as for contactLoss().
double kinematicWork(std::span<const Body> bodies, std::span<const ContactRecord> contacts, std::span<const Pose> poses,
                     std::span<const Twist> before, std::span<const Twist> after, double dt);

/// The power that a joint's kinematic end, if it has one, gives the other at one instant, under the step's mean load
/// [W].
double kinematicPower(std::span<const Body> bodies, const Joint& joint, const JointState& load,
                      std::span<const Pose> poses, std::span<const Twist> velocities);

/// The work of a ball, hinge or slider joint's drive in one step, valued as the contacts' is: its mean effort times the
/// mean of its speeds at the step's two ends [J].
double driveWork(const Joint& joint, const JointState& load, const JointReading& before, const JointReading& after,
                 double dt);

/// Velocity of b's material point at `point_W` relative to a's [m/s].
inline Vec3 relativeVelocity(std::span<const Pose> poses, std::span<const Twist> velocities, BodyIndex a, BodyIndex b,
                             const Vec3& point_W) {
    return pointVelocity(velocities[b], point_W - poses[b].position) -
           pointVelocity(velocities[a], point_W - poses[a].position);
}

}  // namespace jostle
