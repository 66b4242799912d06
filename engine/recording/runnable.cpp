#include "engine/recording/runnable.h"

#include <algorithm>

#include "engine/arm/arm.h"
#include "engine/crowd/crowd.h"
#include "engine/model/body_frames.h"
#include "engine/model/checks.h"
#include "engine/tree/robot_dynamics.h"

namespace jostle::jrec {
namespace {

/// Those of a chain or of a body's parts add up, so they may pass what one of them is allowed.
constexpr double kLargestSum = 1e3 * kLargestMeasure;

void checkMeasures(std::initializer_list<double> measures, const char* fault) {
    require(std::ranges::all_of(measures, [](double measure) { return std::fabs(measure) <= kLargestSum; }), fault);
}

void checkBodyRanges(const Model& model) {
    const auto checkBody = [](const Body& body) {
        checkMeasures({norm(body.frame.position), norm(body.shape.center)}, "a body's centre is out of range");
    };
    for (const Body& body : model.bodies) checkBody(body);
    for (const RemovedBody& removed : model.removedBodies) checkBody(removed.body);
    for (const BodyInfo& info : model.info)
        require(norm(info.initialPose.position) < kLargestMeasure, "a body starts impossibly far away");
    for (const auto& [body, path] : model.paths) {
        require(model.bodies[body].kinematic || model.info[body].removed, "only a kinematic body can follow a path");
        require(std::isfinite(path.keyframes.front().time + path.keyframes.back().time) &&
                    std::ranges::adjacent_find(path.keyframes, {}, &Keyframe::time) == path.keyframes.end(),
                "a path's times do not rise");
        for (const Keyframe& keyframe : path.keyframes)
            checkMeasures({norm(keyframe.pose.position)}, "a path leads impossibly far away");
    }
}

void checkJointRanges(const Joint& joint) {
    checkMeasures(
        {norm(joint.anchorA), norm(joint.anchorB), joint.length, joint.radiusA, joint.radiusB, joint.startPosition},
        "a joint's anchor, length or position is out of range");
    require(isAmount(joint.armature), "the armature cannot be negative");
}

void checkDrives(Model model) {
    for (int i = 0; i < std::ssize(model.joints); ++i) {
        const Joint joint = model.joints[i];
        if (joint.removed) continue;
        model.setDrive(i, joint.drive);
        if (joint.coupling.leader >= 0) model.setCoupling(i, joint.coupling);
    }
}

void checkArmRanges(const Arm& arm) {
    constexpr const char* kFault = "an arm's figure is out of range";
    const Gripper& gripper = arm.gripper;
    checkMeasures(
        {arm.reach, norm(arm.tool.pose.position), norm(gripper.pinch.position), gripper.padReach, gripper.widest},
        kFault);
    for (const ArmAxis& axis : arm.axes) checkMeasures({axis.ratio, axis.offset, axis.home}, kFault);
    for (const Gripper::Drive& drive : gripper.drives) checkMeasures({drive.open, drive.closed}, kFault);
    for (const Transfer& transfer : arm.task) checkMeasures({norm(transfer.to)}, kFault);
}

}  // namespace

void checkRunnable(const Model& model) {
    require(isInRange(model.gravity), "its gravity is out of range");
    checkBodyRanges(model);
    for (const Joint& joint : model.joints) checkJointRanges(joint);
    for (const RemovedJoint& removed : model.removedJoints) checkJointRanges(removed.joint);
    checkDrives(model);
    const std::vector<Pose> poses = initialPoses(model);
    for (const auto& arm : model.arms) {
        checkArmRanges(*arm);
        const RobotDynamics tree(model, *model.robots[arm->robot], poses);  // It throws if there is none.
    }
    if (!model.crowd) return;
    for (const Person& person : model.crowd->people) checkMeasures({person.pace}, "a person's pace is out of range");
}

}  // namespace jostle::jrec
