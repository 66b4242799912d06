// From where the joints should go to what their motors are told.
#pragma once

#include "engine/arm/linkage.h"
#include "engine/model/joint.h"

namespace jostle {

/// At a pace of 1, a joint gets to its cruising speed in this time [s].
inline constexpr double kRunUpTime = 0.3;

double cruisingSpeed(const ArmAxis& axis, double pace);

/// What a move may plan to add to the effort that is `used` already. Some of the limit is kept for correcting errors.
double spareEffort(double limit, double used);

struct MotionLimits {
    JointValues speeds, accelerations;
};

/// What the joints may all do at once, from the arm's present reference, within their speed and effort limits.
MotionLimits motionLimits(Linkage& linkage, const ArmState& arm);

/// Advances the reference of these joints by a step, towards rest at `goal`. From rest, they go in a straight line.
void approach(const Linkage& linkage, std::span<const int> axes, const JointValues& goal, const MotionLimits& limits,
              JointMotion& reference);

/// Where these joints would come to rest if they braked now; the others' present reference.
JointValues stoppingPlace(std::span<const int> axes, const ArmState& arm, const MotionLimits& limits);

/// Commands the motors to go from the arm's reference to `next` in this step, and makes that the reference.
void driveMotors(Linkage& linkage, const JointMotion& next, ArmState& arm, std::span<JointState> joints);

}  // namespace jostle
