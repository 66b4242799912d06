#pragma once

#include <span>

#include "engine/metrics/energy_formulas.h"
#include "engine/model/joint_reading.h"
#include "engine/report.h"

namespace jostle {

/// [J]
struct ContactLoss {
    double friction = 0, impact = 0;
};

/// The energy that friction and inelastic impacts rightly took in a step of `dt` [J].
///
/// Where contacts act on a body in the step in which it bounces, their impulses work on the velocity before the bounce
/// or after it, rather than on the mean. That is corrected for, from the engine's own figures in `solve`.
ContactLoss contactLoss(const ContactTally& tally, const SolveReport& solve, double dt);

/// All but ContactTally::timingLoss. `overlaps` has each contact's pair's depth as the step began, or 0.
ContactTally tallyContacts(const Model& model, const StepEnds& ends, std::span<const ContactRecord> contacts,
                           std::span<const double> overlaps, bool bounced);

/// The power that a joint's kinematic end, if it has one, gives the other at one instant, under the step's mean load
/// [W].
double kinematicPower(std::span<const Body> bodies, const Joint& joint, const JointState& load,
                      std::span<const Pose> poses, std::span<const Twist> velocities);

/// The work of a ball, hinge or slider joint's drive in one step, valued as the contacts' is: its mean effort times the
/// mean of its speeds at the step's two ends [J].
double driveWork(const Joint& joint, const JointState& load, const JointReading& before, const JointReading& after,
                 double dt);

}  // namespace jostle
