// The rows of a joint's limits, spring, friction and motor.
#pragma once

#include "engine/solver/joints/joint_rows.h"

namespace jostle {

/// A row that holds a speed has no position to come back to, so whatever it gives is creep. It gets this share of a
/// joint's give, and only if nothing else bounds its effort.
inline constexpr double kSpeedRowGiveShare = 0.01;

/// Keeps a coordinate from passing a limit that is `gap` away. `side` is 1 for a lower limit and -1 for an upper one.
JOSTLE_OUT_OF_LINE RigidRow limitRow(const JointView& view, RigidRow row, double gap, double side, double lastEffort);

JOSTLE_OUT_OF_LINE RigidRows limitRows(const JointView& view, const Vec3f& lastEfforts);

/// The rows hold the joint's own coordinate only. The caller adds the leader's.
JOSTLE_OUT_OF_LINE RigidRows couplingRows(const JointView& view, const Vec3f& lastEfforts);

/// For the part that is a Drive, BallMotor, BallFriction or BallSpring.
JOSTLE_OUT_OF_LINE RigidRows driveRows(const JointView& view, int part);

}  // namespace jostle
