#include "engine/arm/arm.h"

#include <algorithm>

#include "engine/arm/anatomy.h"
#include "engine/arm/servo.h"
#include "engine/math/scalar.h"
#include "engine/model/body_frames.h"
#include "engine/model/checks.h"

namespace jostle {
namespace {

/// Of each joint's loop, which is critically damped at the largest inertia that the joint meets [rad/s].
constexpr double kBandwidth = 40;

/// A light joint is made stiff enough to use all its effort at this error, so that loads do not bend it [rad].
constexpr double kFullEffortError = 0.03;

/// That stiffness is bounded, because files give placeholders such as 1e6 for limits.
constexpr double kMostStiffening = 8;

/// The gains allow for a load of this share of the arm's mass, with this radius of gyration in reaches.
constexpr double kLoadShare = 0.1, kLoadRadius = 0.2;
constexpr int kPosesSampled = 32;

constexpr double kUnstatedSpeed = 2.5, kHighestSpeed = 4;  ///< [rad/s]

constexpr double kUsualGripForce = 50, kUsualGripShare = 0.7, kMostGripShare = 0.9;  ///< [N], and of the most there is.
constexpr double kSqueezeShare = 0.2;  ///< Of a finger's stroke: the error at which it gives the grip force.
constexpr double kFingerLag = 0.02;    ///< Damping over stiffness [s].

void checkRobot(const Model& model, int index) {
    require(index >= 0 && index < sizeOf(model.robots), "the robot does not exist");
    const Robot& robot = *model.robots[index];
    require(!robot.floating && !model.bodies[robot.firstBody].moves(), "an arm needs a fixed base");
    const auto owns = [&](BodyIndex body) {
        return body >= robot.firstBody && body < robot.firstBody + robot.bodyCount;
    };
    for (const Joint& joint : model.joints) {
        require(joint.reduced || !owns(joint.a) || !owns(joint.b), "an arm's joints cannot close a loop");
    }
}

void checkTask(const Linkage& linkage, const std::vector<Transfer>& task) {
    const Model& model = linkage.model();
    require(task.empty() || linkage.arm().hasGripper,
            "a task needs a gripper with two fingers, and the robot has none");
    for (const Transfer& transfer : task) {
        require(transfer.object >= 0 && transfer.object < sizeOf(model.bodies), "the object does not exist");
        require(model.bodies[transfer.object].moves() && !linkage.owns(transfer.object), "the object must be loose");
        require(isFinite(transfer.to), "an object's place must be finite");
    }
}

void setSpeeds(const Model& model, Arm& arm) {
    const Robot& robot = *model.robots[arm.robot];
    for (int i = 0; i < sizeOf(arm.axes); ++i) {
        ArmAxis& axis = arm.axes[i];
        const Joint& joint = model.joints[robot.joints[i]];
        const double stroke = joint.drive.limits.high - joint.drive.limits.low, stated = robot.speedLimits[i];
        if (joint.type == JointType::Slider) axis.scale = stroke > 0 ? std::min(stroke, arm.reach / 2) : arm.reach / 2;
        axis.topSpeed = stated > 0 && stated < HUGE_VAL ? std::min(stated, kHighestSpeed * axis.scale)
                                                        : kUnstatedSpeed * axis.scale;
    }
    for (const ArmAxis& axis : arm.axes) {
        if (axis.leader < 0 || axis.ratio == 0) continue;
        double& leading = arm.axes[axis.leader].topSpeed;
        leading = std::min(leading, axis.topSpeed / std::fabs(axis.ratio));
    }
}

/// The largest that each joint meets over a sample of poses.
struct Burdens {
    JointValues inertias, weights;
};

Burdens burdensOf(Linkage& linkage) {
    const int n = linkage.size();
    double load = 0;
    for (int k = 1; k < linkage.robot().bodyCount; ++k) {
        load += kLoadShare * linkage.model().bodies[linkage.robot().firstBody + k].mass;
    }
    linkage.carry(load, {});
    Burdens most{JointValues(n), JointValues(n)};
    JointValues home(n);
    for (int i = 0; i < n; ++i) home[i] = linkage.axis(i).home;
    std::uint64_t seed = 0;
    for (int sample = 0; sample < kPosesSampled; ++sample) {
        linkage.place(randomPositions(linkage, home, sample == 0 ? 0 : kPi, seed));
        const std::vector<JointValues> mass = linkage.massMatrix();
        const std::vector<Twist> jacobian = linkage.jacobian();
        const JointValues weights = linkage.gravityEfforts();
        for (int i = 0; i < n; ++i) {
            const double turning = load * squaredNorm(kLoadRadius * linkage.arm().reach * jacobian[i].angular);
            most.inertias[i] = std::max(most.inertias[i], mass[i][i] + turning);
            most.weights[i] = std::max(most.weights[i], std::fabs(weights[i]));
        }
    }
    return most;
}

void tuneLimb(Linkage& linkage, Arm& arm, std::vector<Motor>& motors) {
    const Burdens burdens = burdensOf(linkage);
    for (const int i : linkage.limb()) {
        Motor& motor = motors[i];
        const double error = kFullEffortError * arm.axes[i].scale;
        const double needed = std::max(square(kBandwidth) * burdens.inertias[i],
                                       (burdens.weights[i] + linkage.drive(i).friction) / error);
        const double wanted = motor.maxEffort < HUGE_VAL ? motor.maxEffort / error : 0;
        motor.stiffness = clamped(wanted, needed, kMostStiffening * needed);
        motor.damping = 2 * motor.stiffness / kBandwidth;
        arm.axes[i].slack = 2 * error;
    }
}

/// By virtual work, effort = a pad's force * d(gap) / d(position).
double leverOf(const Gripper& gripper, const Gripper::Drive& drive) {
    return gripper.widest / (sizeOf(gripper.drives) * std::fabs(drive.open - drive.closed));
}

/// The force of each pad at the fingers' effort limit [N].
double stallingGrip(const Model& model, const Arm& arm) {
    double force = HUGE_VAL;
    for (const Gripper::Drive& drive : arm.gripper.drives) {
        const Motor& motor = model.joints[model.robots[arm.robot]->joints[drive.axis]].drive.motor;
        force = std::min(force, motor.maxEffort / leverOf(arm.gripper, drive));
    }
    return force;
}

void checkGripForce(const Model& model, const Arm& arm, double force) {
    const double strongest = strongestGrip(model, arm);
    require(strongest > 0, "the fingers' effort limit is 0");
    require(force > 0 && force < HUGE_VAL, "the grip force must be positive");
    if (force > strongest) {
        throw std::invalid_argument("the fingers' effort limit allows a grip force of at most " +
                                    std::to_string(static_cast<int>(strongest)) + " N");
    }
}

void tuneFinger(const Gripper& gripper, const Gripper::Drive& drive, Motor& motor) {
    motor.stiffness = gripper.force * leverOf(gripper, drive) / std::fabs(drive.squeeze);
    motor.damping = kFingerLag * motor.stiffness;
}

void tuneFingers(const Model& model, Arm& arm, const std::optional<double>& force, std::vector<Motor>& motors) {
    Gripper& gripper = arm.gripper;
    gripper.force = force.value_or(std::min(kUsualGripForce, kUsualGripShare * stallingGrip(model, arm)));
    checkGripForce(model, arm, gripper.force);
    for (Gripper::Drive& drive : gripper.drives) {
        drive.squeeze = kSqueezeShare * (drive.closed - drive.open);
        tuneFinger(gripper, drive, motors[drive.axis]);
        arm.axes[drive.axis].slack = 2 * std::fabs(drive.squeeze);
    }
}

}  // namespace

void setUpArm(Model& model, int robot, const ArmOptions& options) {
    checkRobot(model, robot);
    const std::vector<Pose> poses = initialPoses(model);
    Arm arm = findAnatomy(model, robot, poses, options.tool);
    require(arm.hasGripper || !options.gripForce, "a grip force needs a gripper, and the robot has none");
    setSpeeds(model, arm);
    Linkage linkage(model, arm, poses);
    checkTask(linkage, options.task);
    arm.task = options.task;
    arm.hasTask = !arm.task.empty();

    std::vector<Motor> motors(arm.axes.size());
    for (int i = 0; i < sizeOf(motors); ++i) {
        motors[i].mode = arm.axes[i].leader < 0 ? MotorMode::Position : MotorMode::Off;
        motors[i].target.x = arm.axes[i].home;
        motors[i].maxEffort = linkage.drive(i).motor.maxEffort;
    }
    tuneLimb(linkage, arm, motors);
    if (arm.hasGripper) tuneFingers(model, arm, options.gripForce, motors);

    for (int i = 0; i < sizeOf(motors); ++i) {
        JointDrive drive = linkage.drive(i);
        drive.motor = motors[i];
        model.setDrive(linkage.robot().joints[i], drive);
    }
    const auto old = std::ranges::find(model.arms, robot, &Arm::robot);
    (old == model.arms.end() ? model.arms.emplace_back() : *old) = std::make_shared<const Arm>(std::move(arm));
}

double strongestGrip(const Model& model, const Arm& arm) { return kMostGripShare * stallingGrip(model, arm); }

void setGripForce(Model& model, int index, double force) {
    require(index >= 0 && index < sizeOf(model.arms), "the arm does not exist");
    Arm arm = *model.arms[index];
    require(arm.hasGripper, "a grip force needs a gripper, and the robot has none");
    checkGripForce(model, arm, force);
    arm.gripper.force = force;
    for (const Gripper::Drive& drive : arm.gripper.drives) {
        tuneFinger(arm.gripper, drive, model.joints[model.robots[arm.robot]->joints[drive.axis]].drive.motor);
    }
    model.arms[index] = std::make_shared<const Arm>(std::move(arm));
}

bool addArm(Model& model, int robot, const std::string& toolName) {
    try {
        setUpArm(model, robot, {toolName, {}, {}});
        return true;
    } catch (const std::invalid_argument&) {
        return false;
    }
}

}  // namespace jostle
