#include "engine/control/body_edits.h"

#include <algorithm>

#include "engine/arm/arm.h"
#include "engine/arm/task.h"
#include "engine/base/disjoint_sets.h"
#include "engine/base/parallel.h"
#include "engine/control/paths.h"
#include "engine/control/waking.h"
#include "engine/model/body_frames.h"
#include "engine/model/checks.h"
#include "engine/model/joint_reading.h"
#include "engine/model/revision.h"

namespace jostle {
namespace {

/// A joint that comes back may be open by this share of its body's radius, and by this angle [rad].
constexpr double kMostOpening = 0.01;

/// Some of a model's bodies.
class Group {
public:
    Group(const Model& model, BodyIndex body) : members_{body}, within_(model.bodies.size()) { within_[body] = true; }

    void add(BodyIndex body) {
        if (!within_[body]) members_.push_back(body);
        within_[body] = true;
    }

    [[nodiscard]] const std::vector<BodyIndex>& members() const { return members_; }
    [[nodiscard]] bool has(BodyIndex body) const { return body != kWorld && within_[body]; }
    [[nodiscard]] bool touches(const auto& constraint) const { return has(constraint.a) || has(constraint.b); }

private:
    std::vector<BodyIndex> members_;
    std::vector<bool> within_;
};

/// The body and all that is joined to it, but for the ground.
Group assemblyOf(const Model& model, BodyIndex body) {
    const auto comes = [&](BodyIndex other) {
        if (other == kWorld) return false;
        return other == body || !model.bodies[other].isStatic() || model.bodies[other].shape.isSolid();
    };
    DisjointSets sets;
    sets.reset(sizeOf(model.bodies));
    for (const Joint& joint : model.joints) {
        if (comes(joint.a) && comes(joint.b)) sets.join(joint.a, joint.b);
    }
    // A fixed link's concave meshes are bodies of their own, which follow it and have no frame.
    for (const auto& robot : model.robots) {
        for (BodyIndex i = robot->firstBody + 1; i < robot->firstBody + robot->bodyCount; ++i) {
            const bool framed = std::ranges::count(robot->frames, i, &LinkFrame::body) > 0;
            if (!framed && model.info[i].shown() && model.info[i - 1].shown()) sets.join(i - 1, i);
        }
    }
    Group group(model, body);
    for (BodyIndex i = 0; i < sizeOf(model.bodies); ++i) {
        if (sets.rootOf(i) == sets.rootOf(body)) group.add(i);
    }
    return group;
}

/// Wakes everything, and drops the warm starts that no longer fit these bodies.
void disturb(const Group& group, const Model& model, State& state) {
    wakeAll(model, state);
    const auto touches = [&](const auto& constraint) { return group.touches(constraint); };
    for (auto* contacts : {&state.contacts, &state.sleep.contacts}) std::erase_if(*contacts, touches);
    for (auto* resistances : {&state.resistances, &state.sleep.resistances}) std::erase_if(*resistances, touches);
    for (int i = 0; i < sizeOf(model.joints); ++i) {
        if (touches(model.joints[i])) std::ranges::fill(state.joints[i].guesses, Vec3f{});
    }
}

Pose shifted(const Pose& shift, const Pose& pose) {
    const Pose result = shift * pose;
    return {result.position, normalized(result.orientation)};
}

Twist turned(const Pose& shift, const Twist& velocity) {
    return {rotate(shift.orientation, velocity.linear), rotate(shift.orientation, velocity.angular)};
}

/// Of a joint's end that stays behind.
void shiftAnchor(const Pose& shift, const Pose& holder, Vec3& anchor, Quat& frame) {
    const Pose end = shifted(inverse(holder) * shift * holder, {anchor, frame});
    anchor = end.position;
    frame = end.orientation;
}

void shiftAssembly(const Group& group, const Pose& shift, Model& model, State& state) {
    for (const BodyIndex i : group.members()) {
        BodyInfo& info = model.info[i];
        for (Pose* pose : {&state.poses[i], &info.initialPose}) *pose = shifted(shift, *pose);
        for (Twist* velocity : {&state.velocities[i], &info.initialVelocity}) *velocity = turned(shift, *velocity);
    }
    for (auto& [body, path] : model.paths) {
        if (!group.has(body)) continue;
        for (Keyframe& keyframe : path.keyframes) keyframe.pose = shifted(shift, keyframe.pose);
    }
    const auto poseOf = [&](BodyIndex body) { return body == kWorld ? Pose{} : state.poses[body]; };
    for (Joint& joint : model.joints) {
        if (!group.touches(joint)) continue;
        if (!group.has(joint.a)) shiftAnchor(shift, poseOf(joint.a), joint.anchorA, joint.frameA);
        if (!group.has(joint.b)) shiftAnchor(shift, poseOf(joint.b), joint.anchorB, joint.frameB);
    }
    for (int i = 0; i < sizeOf(model.arms); ++i) {
        if (!group.has(model.arms[i]->tool.body)) continue;
        ArmState& arm = state.arms[i];
        arm.command.target = shifted(shift, arm.command.target);
        interruptTask(arm);
    }
}

/// Whether nothing that is fixed or driven holds it.
bool isLoose(const Group& group, const Model& model) {
    return std::ranges::all_of(group.members(), [&](BodyIndex i) { return model.bodies[i].moves(); }) &&
           std::ranges::all_of(model.joints, [&](const Joint& each) { return group.has(each.a) == group.has(each.b); });
}

/// As at the scene's start, relative to the kinematic body that it hangs from, if there is one.
void returnToStart(const Group& group, const Model& model, State& state) {
    Pose shift;
    for (const BodyIndex i : group.members()) {
        if (model.bodies[i].kinematic) shift = state.poses[i] * inverse(model.info[i].initialPose);
    }
    for (const BodyIndex i : group.members()) {
        if (!model.bodies[i].moves()) continue;
        state.poses[i] = shifted(shift, model.info[i].initialPose);
        state.velocities[i] = turned(shift, model.info[i].initialVelocity);
    }
    for (int i = 0; i < sizeOf(model.joints); ++i) {
        const Joint& joint = model.joints[i];
        if (group.touches(joint)) state.joints[i] = freshState(joint, joint.startPosition, state);
    }
}

void place(const Body& body, const Pose& origin, const Twist& ofOrigin, Pose& pose, Twist& velocity) {
    pose = body.framesDiffer ? origin * inverse(body.frame) : origin;
    velocity = body.isStatic() ? Twist{} : massVelocity(body, pose, ofOrigin);
}

}  // namespace

JointState freshState(const Joint& joint, double angle, const State& state) {
    JointState fresh;
    if (joint.type == JointType::Hinge) fresh.angle = angle;
    if (joint.reduced) fresh.speed = readJoint(joint, fresh, state.poses, state.velocities).speed;
    return fresh;
}

void editBody(const RemoveBody& edit, Model& model, State& state) {
    const BodyIndex body = edit.body;
    checkEditable(model, body);
    removeBody(model, body, state.velocities[body]);
    disturb(Group(model, body), model, state);
    state.velocities[body] = {};
    state.memory[body] = {};
    if (body < sizeOf(state.sleep.asleep)) state.sleep.asleep[body] = 0;
    if (state.grab && state.grab->body == body) state.grab.reset();
    for (int i = 0; i < sizeOf(model.joints); ++i) {
        if (model.joints[i].removed) state.joints[i] = freshState(model.joints[i], state.joints[i].angle, state);
    }
}

void editBody(const RestoreBody& edit, Model& model, State& state) {
    const BodyIndex body = edit.body;
    const auto removed = std::ranges::find(model.removedBodies, body, &RemovedBody::index);
    const Twist velocity = removed == model.removedBodies.end() ? Twist{} : removed->velocity;
    const std::vector<int> joints = restoreBody(model, body);

    // After a restart it is back at its start, and the velocity that it left with belongs to another run.
    const BodyInfo& info = model.info[body];
    const Pose& pose = state.poses[body];
    const bool atStart =
        pose.position == info.initialPose.position && pose.orientation.v == info.initialPose.orientation.v;
    state.velocities[body] = atStart ? info.initialVelocity : velocity;
    landOnPaths(model, state);

    bool open = false;
    for (const int index : joints) {
        const Joint& joint = model.joints[index];
        state.joints[index] = freshState(joint, state.joints[index].angle, state);
        const JointReading reading = readJoint(joint, state.joints[index], state.poses, state.velocities);
        open = open || reading.angularError > kMostOpening ||
               reading.linearError > kMostOpening * boundingRadius(model.bodies[body].shape);
    }
    const Group group = open ? assemblyOf(model, body) : Group(model, body);
    if (open) returnToStart(group, model, state);
    disturb(group, model, state);
}

void editBody(const MoveBody& edit, Model& model, State& state) {
    checkEditable(model, edit.body);
    const char* objection = objectionToMoving(model, edit.body);
    require(objection == nullptr, objection);
    checkVelocity(edit.velocity);
    checkVelocity(edit.startVelocity);
    const Pose given = checkedPose(edit.pose), start = edit.startPose ? checkedPose(*edit.startPose) : given;
    const Twist& startVelocity = edit.startPose ? edit.startVelocity : edit.velocity;
    // Before the first step the present is the start, also for a move that was made in another run.
    const Pose& now = state.steps == 0 ? start : given;
    const Twist& velocity = state.steps == 0 ? startVelocity : edit.velocity;

    const Body& body = model.bodies[edit.body];
    BodyInfo& info = model.info[edit.body];
    const Group group = assemblyOf(model, edit.body);
    disturb(group, model, state);
    if (state.grab && group.has(state.grab->body)) state.grab.reset();
    const bool tied = group.members().size() > 1 ||
                      std::ranges::any_of(model.joints, [&](const Joint& joint) { return group.touches(joint); }) ||
                      std::ranges::count(model.paths, edit.body, &std::pair<BodyIndex, Path>::first) > 0;
    if (!tied) {
        place(body, now, velocity, state.poses[edit.body], state.velocities[edit.body]);
        place(body, start, startVelocity, info.initialPose, info.initialVelocity);
        return;
    }
    const Pose from = body.originPose(edit.startPose ? info.initialPose : state.poses[edit.body]);
    shiftAssembly(group, start * inverse(from), model, state);
    if (!isLoose(group, model)) return;
    const Vec3 gain = velocity.linear - body.originVelocity(state.poses[edit.body], state.velocities[edit.body]).linear;
    for (const BodyIndex i : group.members()) state.velocities[i].linear += gain;
}

void editBody(const SetMass& edit, Model& model, State& state) {
    setMass(model, edit.body, edit.mass);
    disturb(Group(model, edit.body), model, state);
}

void editBody(const SetBodyMaterial& edit, Model& model, State& state) {
    checkEditable(model, edit.body);
    model.bodies[edit.body].material = findOrAddMaterial(model, edit.material);
    wakeAll(model, state);
}

}  // namespace jostle
