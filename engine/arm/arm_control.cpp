#include "engine/arm/arm_control.h"

#include <algorithm>

#include "engine/arm/clearance.h"
#include "engine/arm/grasp.h"
#include "engine/arm/inverse_kinematics.h"
#include "engine/arm/task.h"
#include "engine/control/waking.h"
#include "engine/math/scalar.h"
#include "engine/model/checks.h"
#include "engine/model/joint_reading.h"

namespace jostle {
namespace {

constexpr double kLoadTime = 0.1;  ///< In which the controller takes on the weight of what it grips [s].

constexpr double kPressingShare = 0.01;  ///< Of the grip force, at one point.

/// A target that cannot be had from the present posture is tried from so many others, once it has rested [s].
constexpr int kOtherPostures = 24;
constexpr double kRestTime = 0.3;

/// Off a straight arm, which no small move of its joints makes shorter [rad].
constexpr double kNudge = 0.2;

bool operator==(const Pose& a, const Pose& b) {
    return a.position == b.position && a.orientation.w == b.orientation.w && a.orientation.v == b.orientation.v;
}

Pose toolOf(const Model& model, const Arm& arm, std::span<const Pose> poses) {
    return model.bodies[arm.tool.body].originPose(poses[arm.tool.body]) * arm.tool.pose;
}

/// What both fingers press on, of the bodies that are light enough for them to lift.
BodyIndex findHeld(const Linkage& linkage, const State& state) {
    const Model& model = linkage.model();
    const Gripper& gripper = linkage.arm().gripper;
    std::vector<BodyIndex> pressed[2];
    for (const Contact& contact : state.contacts) {
        if (norm(contact.force) < kPressingShare * gripper.force) continue;
        for (int side = 0; side < 2; ++side) {
            if (contact.a == gripper.fingers[side]) pressed[side].push_back(contact.b);
            if (contact.b == gripper.fingers[side]) pressed[side].push_back(contact.a);
        }
    }
    const auto held = std::ranges::find_if(pressed[0], [&](BodyIndex body) {
        return canLift(model, gripper, body) && !linkage.owns(body) && std::ranges::count(pressed[1], body) > 0;
    });
    return held == pressed[0].end() ? kWorld : *held;
}

/// One arm's part in a step.
class Controller {
public:
    Controller(const Model& model, const Arm& arm, State& state, ArmState& own)
        : model_(model),
          arm_(arm),
          state_(state),
          own_(own),
          command_(own.command),
          linkage_(model, arm, state.poses) {}

    void step() {
        sense();
        yield();
        const MotionLimits limits = motionLimits(linkage_, own_);
        JointMotion next{own_.positions, own_.speeds, {}};
        if (command_.mode == ArmMode::Task) {
            runTask(linkage_, state_, senses_, limits, own_, next);
            command_.positions = next.positions;
        } else {
            if (command_.mode == ArmMode::Target) aim();
            approach(linkage_, linkage_.limb(), command_.positions, limits, next);
        }
        if (arm_.hasGripper) moveFingers(limits, next);
        command_.positions = linkage_.geared(std::move(command_.positions));
        if (command_.mode != ArmMode::Target) command_.target = linkage_.toolAt(command_.positions);
        if (command_.mode == ArmMode::Task || next.positions != own_.positions) {
            for (const int joint : linkage_.robot().joints) wake(model_, state_, model_.joints[joint].b);
        }
        driveMotors(linkage_, next, own_, state_.joints);
    }

private:
    void sense() {
        for (const int joint : linkage_.robot().joints) {
            const JointReading reading =
                readJoint(model_.joints[joint], state_.joints[joint], state_.poses, state_.velocities);
            senses_.positions.push_back(reading.position.x);
            senses_.speeds.push_back(reading.speed.x);
        }
        if (!arm_.hasGripper) return;
        // A sleeper's contacts are put away, but nothing changes while it sleeps.
        if (!sleeps(model_, state_, own_.held)) own_.held = findHeld(linkage_, state_);
        own_.loadShare = own_.held == kWorld ? 0 : std::min(1.0, own_.loadShare + model_.dt / kLoadTime);
        if (own_.held == kWorld) return;
        senses_.load = {own_.held, inverse(toolOf(model_, arm_, state_.poses)) * state_.poses[own_.held]};
        linkage_.carry(own_.loadShare * model_.bodies[own_.held].mass, senses_.load->inTool.position);
    }

    /// The reference goes along with a joint that is pushed away or switched off, so that it comes back smoothly.
    void yield() {
        for (int i = 0; i < linkage_.size(); ++i) {
            const ArmAxis& axis = linkage_.axis(i);
            if (axis.leader >= 0) continue;
            const double slack = linkage_.drive(i).motor.mode == MotorMode::Position ? axis.slack : 0;
            const double error = own_.positions[i] - senses_.positions[i];
            if (std::fabs(error) < slack) continue;
            own_.positions[i] = senses_.positions[i] + std::copysign(slack, error);
            own_.speeds[i] = clamped(senses_.speeds[i], -axis.topSpeed, axis.topSpeed);
            senses_.heldBack = senses_.heldBack || !axis.finger;
        }
    }

    /// Solves for the target, into ArmCommand::positions.
    void aim() {
        own_.targetRested += model_.dt;
        const bool first = own_.targetTries == 0;
        if (!first && (own_.targetInReach || own_.targetRested < kRestTime || own_.targetTries > kOtherPostures))
            return;
        ++own_.targetTries;
        const auto suffices = [&](const IkSolution& solution) {
            return sizeOf(linkage_.chain()) < 6 ? solution.hasPosition() : solution.hasPose();
        };
        const auto solveWithin = [&](double spread) {
            const JointValues seed = randomPositions(linkage_, command_.positions, spread, own_.task.seed);
            IkSolution solution = comeNear(linkage_, command_.target, seed);
            solution.positions = unwound(linkage_, std::move(solution.positions), own_.positions);
            return solution;
        };
        if (first) {
            const IkSolution near = solveWithin(0);
            command_.positions = near.positions;
            own_.targetInReach = suffices(near);
            if (own_.targetInReach) return;
        }
        const IkSolution other = solveWithin(first ? kNudge : kPi * own_.targetTries / kOtherPostures + kNudge);
        if (!suffices(other)) return;
        if (!first) {
            Clearance clearance(linkage_, {}, senses_.load);
            clearance.tolerate(own_.positions);
            if (!clearance.isClear(own_.positions, other.positions)) return;
        }
        command_.positions = other.positions;
        own_.targetInReach = true;
    }

    /// A finger's goal is never farther on than gives the grip force, so it presses alike on any width.
    void moveFingers(const MotionLimits& limits, JointMotion& next) {
        const std::vector<Gripper::Drive>& drives = arm_.gripper.drives;
        const auto closure = [](const Gripper::Drive& drive, const JointValues& positions) {
            return (positions[drive.axis] - drive.open) / (drive.closed - drive.open);
        };
        double closed = 0;  // The mean, so that fingers with a motor each keep an object in the middle.
        for (const Gripper::Drive& drive : drives) closed += closure(drive, senses_.positions) / sizeOf(drives);

        JointValues goal = command_.positions;
        std::vector<int> axes;
        for (const Gripper::Drive& drive : drives) {
            const int i = axes.emplace_back(drive.axis);
            if (command_.mode == ArmMode::Joints) {
                command_.gripping = closure(drive, goal) > std::min(closed + 0.02, 0.98);
            } else {
                goal[i] = command_.positions[i] = command_.gripping ? drive.closed : drive.open;
            }
            const double squeezing = drive.open + closed * (drive.closed - drive.open) + drive.squeeze;
            const double most = std::fabs(drive.squeeze), now = senses_.positions[i];
            const bool grips = goal[i] == drive.closed && closed < 0.99;
            goal[i] = grips ? squeezing : clamped(goal[i], now - most, now + most);
        }
        approach(linkage_, axes, goal, limits, next);
    }

    const Model& model_;
    const Arm& arm_;
    State& state_;
    ArmState& own_;
    ArmCommand& command_;
    Linkage linkage_;
    ArmSenses senses_;
};

/// Unlike a body, it may be at any distance.
Pose checkedTarget(const Pose& target) {
    require(isFinite(target.position), "a position and an orientation must be finite");
    return {target.position, checkedPose({{}, target.orientation}).orientation};
}

}  // namespace

void startArms(const Model& model, State& state) {
    for (const std::shared_ptr<const Arm>& arm : model.arms) {
        ArmState& own = state.arms.emplace_back();
        for (const ArmAxis& axis : arm->axes) own.positions.push_back(axis.home);
        own.speeds.resize(own.positions.size());
        own.command.mode = arm->hasTask ? ArmMode::Task : ArmMode::Joints;
        own.command.positions = own.positions;
        own.command.target = toolOf(model, *arm, state.poses);
    }
}

void controlArms(const Model& model, State& state) {
    for (int i = 0; i < sizeOf(state.arms); ++i) Controller(model, *model.arms[i], state, state.arms[i]).step();
}

void commandArm(const SetArm& edit, const Model& model, State& state) {
    require(edit.arm >= 0 && edit.arm < sizeOf(model.arms), "the arm does not exist");
    const Arm& arm = *model.arms[edit.arm];
    ArmState& own = state.arms[edit.arm];
    ArmCommand command = edit.command;
    require(command.mode <= ArmMode::Joints, "the arm has no such mode");
    require(command.mode != ArmMode::Task || arm.hasTask, "the arm has no task");
    require(command.pace >= kSlowestPace && command.pace <= kFastestPace, "the pace must be from 0.1 to 3");

    // What the mode does not read stays as the controller has it.
    const bool moved = !(command.target == own.command.target);
    command.target = command.mode == ArmMode::Target && moved ? checkedTarget(command.target) : own.command.target;
    if (command.mode == ArmMode::Task) command.gripping = own.command.gripping;
    if (command.mode == ArmMode::Joints) {
        require(command.positions.size() == arm.axes.size(), "the arm needs one position for each of its joints");
        for (int i = 0; i < sizeOf(arm.axes); ++i) {
            require(std::isfinite(command.positions[i]), "a joint's position must be finite");
            const Limits& limits = model.joints[model.robots[arm.robot]->joints[i]].drive.limits;
            command.positions[i] = clamped(command.positions[i], limits.low, limits.high);
        }
    } else {
        command.positions = own.command.positions;
    }

    if (command.mode != own.command.mode) interruptTask(own);
    if (command.mode != own.command.mode || (command.mode == ArmMode::Target && moved)) {
        own.targetInReach = own.targetInReach || command.mode != ArmMode::Target;
        own.targetTries = 0;
        own.targetRested = 0;
    }
    own.command = std::move(command);
}

}  // namespace jostle
