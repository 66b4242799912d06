#pragma once

#include "app/viewer/ui/frame.h"

namespace jostle::app {

/// The Robot tab, at the cursor of the present window.
void drawRobotPanel(const Frame& frame);

/// "3 repaired · 12 ignored"; empty if its file was taken as it stands.
std::string notesSummary(const Robot& robot);

/// Of Robot::joints, without the words that begin or end all of them.
std::vector<std::string> shortJointNames(const Model& model, const Robot& robot);

/// Of the joint at this place in Robot::joints, in the tab and in the plot of the torques.
ImU32 jointColor(std::size_t place);

/// Whether a gear or a mimic tag leaves it no motion of its own.
inline bool followsAnother(const Joint& joint) {
    return joint.coupling.leader >= 0 && joint.coupling.range.low == joint.coupling.range.high;
}

/// Whether it follows a command, and does not just push.
inline bool isServo(const Motor& motor) {
    return motor.mode == MotorMode::Position || motor.mode == MotorMode::Velocity;
}

/// Of an arm's tool frame, in the world, from the poses of the mass frames.
Pose toolPose(const Model& model, int arm, std::span<const Pose> poses);

/// The arm's command in another mode, which starts from where the arm is.
ArmCommand commandInMode(const Frame& frame, int arm, ArmMode mode);

// The parts of the tab.
void drawArmControls(const Frame& frame, int arm);
void drawWheelControls(const Frame& frame, std::span<const Wheel> wheels);
void drawRobotJoints(const Frame& frame, int robot);

/// While an arrow key is held, it drives the wheels of the robot in the tab.
void driveByKeys(const Frame& frame);

}  // namespace jostle::app
