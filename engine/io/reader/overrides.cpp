#include "engine/io/reader/overrides.h"

#include <algorithm>

#include "engine/model/joint_reading.h"
#include "engine/model/revision.h"

namespace jostle::reader {
namespace {

/// The body, and the links of its robot that hang from it.
std::vector<BodyIndex> branchOf(const Model& model, BodyIndex body) {
    std::vector branch{body};
    const Robot* robot = robotWith(model, body);
    for (std::size_t i = 0; robot != nullptr && i < branch.size(); ++i) {
        for (const int joint : robot->joints) {
            if (model.joints[joint].a == branch[i]) branch.push_back(model.joints[joint].b);
        }
    }
    return branch;
}

/// `motion` is that of the material point at `point`.
void addMotion(Model& model, BodyIndex body, const Vec3& point, const Twist& motion) {
    for (const BodyIndex each : branchOf(model, body)) {
        BodyInfo& info = model.info[each];
        info.initialVelocity.linear += pointVelocity(motion, info.initialPose.position - point);
        info.initialVelocity.angular += motion.angular;
    }
}

void readOverride(const JsonField& field, BodyIndex body, const NameTable& materials, Model& model) {
    field.expectKeys({"position", "orientation", "velocity", "angular_velocity", "mass", "material", "deleted"});
    if (field.find("position") || field.find("orientation")) {
        setStartPose(model, body, readPose(field, model.bodies[body].originPose(model.info[body].initialPose)));
    }
    if (const auto linear = field.find("velocity"), angular = field.find("angular_velocity"); linear || angular) {
        if (model.bodies[body].isStatic()) field.fail("a static body cannot have a velocity.");
        const BodyInfo& info = model.info[body];
        const Twist own = model.bodies[body].originVelocity(info.initialPose, info.initialVelocity);
        setStartVelocity(
            model, body,
            {linear ? linear->vector(kVelocity) : own.linear, angular ? angular->vector(kSpin) : own.angular});
    }
    if (const auto mass = field.find("mass")) blaming(*mass, [&] { setMass(model, body, mass->number(kMass)); });
    if (const auto material = field.find("material")) model.bodies[body].material = materials.resolve(*material);
    if (const auto deleted = field.find("deleted"); deleted && deleted->boolean()) {
        blaming(*deleted, [&] { removeBody(model, body); });
    }
}

}  // namespace

std::string prefixOf(const Model& model, const Robot& robot) {
    const std::string prefix = robot.name + '/';
    const bool named = model.info[robot.firstBody].name.starts_with(prefix + robot.frames.front().name);
    return named ? prefix : "";
}

void setStartPose(Model& model, BodyIndex body, const Pose& pose) {
    const Pose target = Pose{pose.position, normalized(pose.orientation)} * inverse(model.bodies[body].frame);
    const Pose shift = target * inverse(model.info[body].initialPose);
    for (const BodyIndex each : branchOf(model, body)) {
        BodyInfo& info = model.info[each];
        info.initialPose = each == body ? target : shift * info.initialPose;
        info.initialVelocity = {rotate(shift.orientation, info.initialVelocity.linear),
                                rotate(shift.orientation, info.initialVelocity.angular)};
    }
    for (Joint& joint : model.joints) {
        if (joint.b != body || !joint.reduced) continue;
        joint.startPosition = positionAt(joint, model.info[joint.a].initialPose, target, joint.startPosition);
    }
}

void setStartVelocity(Model& model, BodyIndex body, const Twist& velocity) {
    const BodyInfo& info = model.info[body];
    const Twist own = model.bodies[body].originVelocity(info.initialPose, info.initialVelocity);
    addMotion(model, body, model.bodies[body].originPose(info.initialPose).position,
              {velocity.linear - own.linear, velocity.angular - own.angular});
}

void setStartSpeed(Model& model, int joint, double speed) {
    const Joint& moved = model.joints[joint];
    const Pose frame = model.info[moved.b].initialPose * Pose{moved.anchorB, moved.frameB};
    const Vec3 along = rotate(frame.orientation, {speed, 0, 0});
    addMotion(model, moved.b, frame.position, moved.type == JointType::Hinge ? Twist{{}, along} : Twist{along, {}});
}

void readOverrides(const JsonField& owner, BodyIndex first, const std::string& prefix, const NameTable& materials,
                   Model& model) {
    const auto overrides = owner.find("overrides");
    if (!overrides) return;
    NameTable names("body");
    for (BodyIndex i = first; i < std::ssize(model.info); ++i) names.add(model.info[i].name.substr(prefix.size()), i);
    for (const JsonField& field : overrides->members()) {
        readOverride(field, names.resolve(field.key(), field), materials, model);
    }
}

}  // namespace jostle::reader
