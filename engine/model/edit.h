#pragma once

#include <variant>

#include "engine/arm/arm_command.h"
#include "engine/crowd/crowd_settings.h"
#include "engine/learn/prior.h"
#include "engine/model/model.h"

namespace jostle {

struct AddBody {
    BodySpec body;
};

/// Its joints go with it. A robot's jointed links and a crowd's bodies cannot be removed.
struct RemoveBody {
    BodyIndex body = 0;
};

/// Undoes RemoveBody. If its joints would no longer meet, all that they join goes back to its start.
struct RestoreBody {
    BodyIndex body = 0;
};

/// Puts a body somewhere, now and for the scene's start. All is in terms of the body frame.
/// A body with joints or a path takes those along, and all that is joined to it but the ground. That whole is shifted
/// alike now and at the start, by what brings the body to `startPose` if there is one, and otherwise to `pose`.
struct MoveBody {
    BodyIndex body = 0;
    Pose pose;
    Twist velocity{};

    /// Its place at the scene's start, if that is to differ, as when a move is undone.
    std::optional<Pose> startPose{};
    Twist startVelocity{};
};

/// The inertia scales with it.
struct SetMass {
    BodyIndex body = 0;
    double mass = 0;
};

/// Takes the model's material of that name, or else adds this one.
struct SetBodyMaterial {
    BodyIndex body = 0;
    Material material;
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
    bool restitutionStated = false;  ///< See Material.

    /// One that makes the material at `index` like `wanted`.
    static SetMaterial like(int index, const Material& wanted) {
        return {index, wanted.friction, wanted.restitution, wanted.restitutionStated};
    }
    void applyTo(Material& target) const {
        target.friction = friction;
        target.restitution = restitution;
        target.restitutionStated = restitutionStated;
    }
};

/// A bounce that was measured in the real world. While learning is on, its pair's restitution moves to fit it.
struct TeachBounce {
    int pair = 0;                     ///< Its place in Model::trained's table.
    double closing = 0, parting = 0;  ///< The speeds of a ball on a floor [m/s].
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

struct SetGripForce {
    int arm = 0;
    double force = 0;  ///< Of each pad [N].
};

/// Settings that have the sameLayout() as the crowd's.
struct SetCrowd {
    CrowdSettings settings;
};

/// Replaces the weights that the prior has learned so far.
struct SetPrior {
    PriorWeights weights{};
};

/// Goes back to the trained model.
struct ResetLearning {};

/// Replaces Model::trained, and starts learning afresh from it.
struct SetTrainedModel {
    std::shared_ptr<const TrainedModel> trained;
};

/// Replaces Model::rods. The rods that are there keep their shapes, clamps and elements, and more may follow them.
struct SetRods {
    std::shared_ptr<const RodSet> rods;
};

/// A change to a running world, applied between two steps.
using Edit = std::variant<AddBody, Grab, Release, SetGravity, SetTimeStep, SetMaterial, SetVelocity, SetJointDrive,
                          SetSpheres, SetArm, SetCrowd, RemoveBody, RestoreBody, MoveBody, SetMass, SetBodyMaterial,
                          SetGripForce, TeachBounce, SetPrior, ResetLearning, SetTrainedModel, SetRods>;

}  // namespace jostle
