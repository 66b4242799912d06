#pragma once

#include <variant>

#include "engine/arm/arm_command.h"
#include "engine/crowd/crowd_settings.h"
#include "engine/model/model.h"

namespace jostle {

struct AddBody {
    BodySpec body;
};

/// Takes hold of a point on a body and pulls it towards a target. Sending it again moves the target.
struct Grab {
    BodyIndex body = 0;
    Vec3 anchor_B;  ///< In the mass frame.
    Vec3 target_W;
};

struct Release {};

struct SetGravity {
    Vec3 gravity;
};

struct SetTimeStep {
    double dt = 0;
};

struct SetMaterial {
    int material = 0;
    double friction = 0, restitution = 0;
};

/// Of the body frame's origin. A kinematic body leaves its path and keeps this velocity.
struct SetVelocity {
    BodyIndex body = 0;
    Twist velocity;
};

/// A joint's limits, spring, friction and motor.
struct SetJointDrive {
    int joint = 0;
    JointDrive drive;
};

struct SetSpheres {
    int joint = 0;
    SpherePair spheres;
};

struct SetArm {
    int arm = 0;
    ArmCommand command;
};

/// Settings that have the sameLayout() as the crowd's.
struct SetCrowd {
    CrowdSettings settings;
};

/// A change to a running world, applied between two steps.
using Edit = std::variant<AddBody, Grab, Release, SetGravity, SetTimeStep, SetMaterial, SetVelocity, SetJointDrive,
                          SetSpheres, SetArm, SetCrowd>;

}  // namespace jostle
