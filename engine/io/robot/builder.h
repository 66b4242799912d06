#pragma once

#include "engine/io/robot/robot_file.h"
#include "engine/io/robot/stance.h"

namespace jostle::robot {

/// Adds the bodies, the joints and the robot to the scene, and the description's notes to its warnings.
/// Throws InputError.
void buildRobot(Scene& scene, Description& description, const Assembly& assembly, const StartPose& start,
                const RobotOptions& options);

}  // namespace jostle::robot
