// Where an object can be held, and where it can be set down.
#pragma once

#include "engine/arm/linkage.h"

namespace jostle {

/// The poses of the tool, in the world, at which the open fingers would stand on both sides of the object and closing
/// would not turn it. Each list is for one direction, with the deepest grasp first. The hand comes from above, leaning
/// by `tilt` [rad] about the direction in which the fingers close. Nothing is checked for collisions.
std::vector<std::vector<Pose>> findGrasps(const Linkage& linkage, BodyIndex object, double tilt);

/// The pose of the object's mass frame at rest on what lies beneath the transfer's point, if there is such a place. If
/// it would not stand firm there on loose bodies, it goes beside them.
std::optional<Pose> restingPose(const Linkage& linkage, const Transfer& transfer, const Quat& orientation);

/// Whether a body is loose, and would stay between the pads with a friction of 1.
bool canLift(const Model& model, const Gripper& gripper, BodyIndex body);

/// The least and the largest value of direction . (point - the centre of mass) over a body.
Limits extentOf(const Body& body, const Quat& orientation, const Vec3& direction);

}  // namespace jostle
