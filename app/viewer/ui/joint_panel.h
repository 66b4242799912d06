#pragma once

#include "app/viewer/ui/frame.h"

namespace jostle::app {

/// The Joints tab, at the cursor of the present window: one joint's numbers and controls.
void drawJointPanel(const Frame& frame);

/// Its name in the scene, or else its type and its place in the scene's list.
std::string jointName(const Model& model, int joint);

/// The body's name, or "world".
std::string endName(const Model& model, BodyIndex body);

/// The joint with most to show: one with spheres, or else a motor, or else any other drive.
int mostTellingJoint(const Model& model);

/// Of a joint's position, its speed, its effort, and the effort for a unit of position and of speed.
struct JointUnits {
    std::string_view position, speed, effort, stiffness, damping;
};

JointUnits unitsOf(JointType type);

// The parts of the tab.
void drawDriveControls(const Frame& frame, int joint);
void drawSphereControls(const Frame& frame, int joint);
void drawSphereReadings(const Frame& frame, int joint);

}  // namespace jostle::app
