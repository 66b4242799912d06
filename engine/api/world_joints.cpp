#include <algorithm>

#include "engine/api/world_parts.h"
#include "engine/arm/arm.h"
#include "engine/base/parallel.h"
#include "engine/control/edits.h"
#include "engine/control/waking.h"
#include "engine/model/joint_reading.h"
#include "engine/model/robot.h"

namespace jostle::v1 {
namespace {

static_assert(static_cast<int>(JointType::Distance) == static_cast<int>(jostle::JointType::Distance) &&
              static_cast<int>(MotorMode::Effort) == static_cast<int>(jostle::MotorMode::Torque));

int placeOf(const Model& model, JointId joint) {
    const auto index = static_cast<int>(joint);
    if (index < 0 || index >= sizeOf(model.joints)) throw Error("there is no joint " + std::to_string(index));
    if (model.joints[index].removed) throw Error("joint " + std::to_string(index) + " has been removed");
    return index;
}

bool hasPosition(jostle::JointType type) {
    using enum jostle::JointType;
    return type == Hinge || type == Slider || type == Distance;
}

jostle::Motor motorFor(jostle::JointType type, const Motor& motor) {
    if (motor.mode > MotorMode::Effort) throw Error("there is no such mode of motor");
    if (motor.mode != MotorMode::Off && !hasPosition(type)) {
        throw Error("only a hinge, a slider or a distance joint takes a motor");
    }
    return {static_cast<jostle::MotorMode>(motor.mode),
            {motor.target, 0, 0},
            motor.maxEffort,
            motor.maxSpeed,
            motor.stiffness,
            motor.damping};
}

/// If the joint is an arm's, that arm loses its controller, and its other motors hold where that last wanted them.
void takeFromController(int joint, Model& model, State& state) {
    for (int i = 0; i < sizeOf(model.arms); ++i) {
        const std::vector<int>& joints = model.robots[model.arms[i]->robot]->joints;
        if (std::ranges::count(joints, joint) == 0) continue;
        for (int axis = 0; axis < sizeOf(joints); ++axis) {
            jostle::Motor& motor = model.joints[joints[axis]].drive.motor;
            if (joints[axis] != joint && motor.mode == jostle::MotorMode::Position) {
                motor.target.x = state.arms[i].positions[axis];
            }
            state.joints[joints[axis]].command = {};
        }
        model.arms.erase(model.arms.begin() + i);
        state.arms.erase(state.arms.begin() + i);
        return;
    }
}

/// The model makes a joint where its bodies start, so for that moment they start where they are.
int addInPlace(const JointSpec& spec, const std::string& name, Model& model, State& state) {
    const auto swapPoses = [&] {
        for (const BodyIndex body : {spec.a, spec.b}) {
            if (body != jostle::kWorld) std::swap(model.info[body].initialPose, state.poses[body]);
        }
    };
    swapPoses();
    try {
        const int index = model.addJoint(spec, name);
        swapPoses();
        return index;
    } catch (...) {
        swapPoses();
        throw;
    }
}

void wakeEnds(const Joint& joint, const Model& model, State& state) {
    for (const BodyIndex body : {joint.a, joint.b}) wake(model, state, body);
}

}  // namespace

JointId World::addJoint(const JointDesc& joint) {
    if (joint.type > JointType::Distance) throw Error("there is no such type of joint");
    const auto endOf = [&](BodyId body) { return body == kWorld ? jostle::kWorld : indexOf(parts_->model(), body); };
    JointSpec spec{static_cast<jostle::JointType>(joint.type),
                   endOf(joint.a),
                   endOf(joint.b),
                   inward(joint.anchor),
                   inward(joint.anchorB),
                   inward(joint.axis)};
    spec.drive = {{joint.low, joint.high},
                  joint.swingLimit,
                  {joint.stiffness, joint.damping, joint.rest},
                  joint.friction,
                  motorFor(spec.type, joint.motor)};
    spec.reduced = joint.reduced;

    Simulation& simulation = parts_->change().simulation;
    Model& model = simulation.modelToChange();
    State& state = simulation.stateToChange();
    const int index = guarded([&] { return addInPlace(spec, joint.name, model, state); });
    extend(state, model);
    state.contactsStale = true;
    wakeEnds(model.joints[index], model, state);
    return JointId{index};
}

void World::removeJoint(JointId joint) {
    const int index = placeOf(parts_->model(), joint);
    if (parts_->model().joints[index].reduced)
        throw Error("a reduced joint can only be removed with one of its bodies");
    Simulation& simulation = parts_->change().simulation;
    Model& model = simulation.modelToChange();
    State& state = simulation.stateToChange();
    Joint& remnant = model.joints[index];
    wakeEnds(remnant, model, state);
    remnant = {.anchorA = {}, .anchorB = {}, .type = remnant.type, .removed = true};  // From the world to itself.
    state.joints[index] = {};
    state.contactsStale = true;
}

std::vector<JointId> World::joints() const {
    std::vector<JointId> ids;
    for (int i = 0; i < sizeOf(parts_->model().joints); ++i) {
        if (!parts_->model().joints[i].removed) ids.push_back(JointId{i});
    }
    return ids;
}

std::optional<JointId> World::findJoint(std::string_view name) const {
    const Model& model = parts_->model();
    for (int i = 0; i < sizeOf(model.joints) && !name.empty(); ++i) {
        if (!model.joints[i].removed && model.jointNames[i] == name) return JointId{i};
    }
    return std::nullopt;
}

std::string World::name(JointId joint) const { return parts_->model().jointNames[placeOf(parts_->model(), joint)]; }

JointState World::jointState(JointId joint) const {
    const int index = placeOf(parts_->model(), joint);
    const Simulation& simulation = parts_->simulation();
    const Joint& own = parts_->model().joints[index];
    const jostle::JointState& last = simulation.jointStates()[index];
    JointState state{0, 0, outward(last.force), outward(last.torque), 0, last.saturated};
    if (!hasPosition(own.type)) return state;
    const JointReading reading = readJoint(own, last, simulation.poses(), simulation.velocities());
    state.position = reading.position.x;
    state.speed = reading.speed.x;
    state.motorEffort = last.motorEffort.x;
    return state;
}

Motor World::motor(JointId joint) const {
    const Joint& own = parts_->model().joints[placeOf(parts_->model(), joint)];
    if (!hasPosition(own.type)) return {};
    const auto& [mode, target, maxEffort, maxSpeed, stiffness, damping] = own.drive.motor;
    return {static_cast<MotorMode>(mode), target.x, maxEffort, maxSpeed, stiffness, damping};
}

void World::setMotor(JointId joint, const Motor& motor) {
    const int index = placeOf(parts_->model(), joint);
    const JointDrive before = parts_->model().joints[index].drive;
    JointDrive drive = before;
    drive.motor = motorFor(parts_->model().joints[index].type, motor);

    Simulation& simulation = parts_->change().simulation;
    Model& model = simulation.modelToChange();
    State& state = simulation.stateToChange();
    guarded([&] { model.setDrive(index, drive); });
    takeFromController(index, model, state);
    // The solver's layout has a link for a motor only while it is on.
    state.contactsStale |= drive.motor.mode != before.motor.mode;
    if (drive != before) wakeEnds(model.joints[index], model, state);
}

void World::setMotorTarget(JointId joint, double target) {
    Motor aimed = motor(joint);
    if (aimed.mode == MotorMode::Off) throw Error("the joint's motor is off, so it has no target. Use setMotor()");
    aimed.target = target;
    setMotor(joint, aimed);
}

}  // namespace jostle::v1
