// Reading an arm's parts from a robot's joints and shapes.
#pragma once

#include "engine/arm/arm.h"

namespace jostle {

/// Fills in all of an Arm that its geometry decides: the gears, the gripper, the tool frame and the reach. `poses` are
/// the model's initial ones. Throws std::invalid_argument if the robot is no arm, or has no link `toolName`.
Arm findAnatomy(const Model& model, int robot, std::span<const Pose> poses, const std::string& toolName);

}  // namespace jostle
