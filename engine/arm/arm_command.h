#pragma once

#include <cstdint>
#include <vector>

#include "engine/math/pose.h"

namespace jostle {

enum class ArmMode : std::uint8_t {
    Task,    ///< Pick and place, if it has a task.
    Target,  ///< Take the tool to a pose, by inverse kinematics.
    Joints,  ///< Take each joint to a position.
};

/// What the user asks of an arm.
struct ArmCommand {
    ArmMode mode = ArmMode::Joints;
    Pose target;                    ///< Of the tool frame, in the world.
    std::vector<double> positions;  ///< One for each of Robot::joints. A coupled joint's is ignored.
    bool gripping = false;          ///< With a target.
    bool compensateGravity = true;
    double pace = 1;  ///< Scales the speed of its moves.
};

}  // namespace jostle
