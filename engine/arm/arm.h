#pragma once

#include <string>

#include "engine/model/robot.h"

namespace jostle {

/// A robot with a fixed base that a controller drives.
struct Arm {
    int robot = 0;  ///< Its place in Model::robots.
    LinkFrame tool;
    bool hasTask = false;
    bool hasGripper = false;
};

/// Gives a robot a controller that holds its pose, and its joints the motors for that. With no `toolName` it finds the
/// tool frame by itself. Returns false, and changes nothing, if the robot is not one that it can drive.
bool addArm(Model& model, int robot, const std::string& toolName = {});

}  // namespace jostle
