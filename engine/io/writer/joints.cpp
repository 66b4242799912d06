#include <fmt/format.h>

#include <algorithm>

#include "engine/base/parallel.h"
#include "engine/io/keywords.h"
#include "engine/io/writer/parts.h"

namespace jostle::writer {
namespace {

Json describeRange(const Limits& limits) {
    const auto end = [](double value) { return std::isfinite(value) ? Json::number(value) : Json(); };
    return Json::array({end(limits.low), end(limits.high)});
}

Json describeMotor(const Motor& motor, Json target) {
    Json json = Json::object();
    json.put("type", Json::string(kMotorNames[static_cast<std::size_t>(motor.mode)]));
    json.put("target", std::move(target));
    putNumber(json, "max_effort", motor.maxEffort, HUGE_VAL);
    if (motor.mode == MotorMode::Position) {
        putNumber(json, "max_speed", motor.maxSpeed, HUGE_VAL);
        putNumber(json, "stiffness", motor.stiffness);
    }
    if (motor.mode != MotorMode::Torque) putNumber(json, "damping", motor.damping);
    return json;
}

/// Whether an anchor and an axis in the world can say where its two ends are.
bool endsMeet(const Joint& joint, const Pose& a, Pose b) {
    if (joint.type == JointType::Hinge)
        b.orientation = b.orientation * fromRotationVector({-joint.startPosition, 0, 0});
    if (joint.type == JointType::Slider) b.position -= rotate(a.orientation, {joint.startPosition, 0, 0});
    if (joint.type == JointType::Ball && !joint.drive.any()) b.orientation = a.orientation;
    return !differ(a, b);
}

Json describeEnd(const Model& model, BodyIndex body, const Pose& end) {
    Json json = Json::object();
    putPose(json, tidied(body == kWorld ? end : inverse(model.bodies[body].frame) * end));
    return json;
}

void describeSpheres(const SpherePair& spheres, Json& json) {
    json.put("centers", Json::array({toJson(tidied(spheres.centerA)), toJson(tidied(spheres.centerB))}));
    json.put("radii", Json::array({Json::number(spheres.radiusA), Json::number(spheres.radiusB)}));
    if (!spheres.rolling) json.put("rolling", Json::boolean(false));
}

/// All but its name, bodies and coupling.
Json describeJoint(const Model& model, int index) {
    const Joint& joint = model.joints[index];
    const Pose onA{joint.anchorA, joint.frameA}, onB{joint.anchorB, joint.frameB};
    const auto poseOf = [&](BodyIndex body) { return body == kWorld ? Pose{} : model.info[body].initialPose; };
    const Pose a = poseOf(joint.a) * onA, b = poseOf(joint.b) * onB;
    Json json = Json::object();
    double start = joint.startPosition;
    Mat3 axes = kIdentity;
    if (joint.type == JointType::SphereOnSphere) {
        describeSpheres(model.spheresOf(index), json);
    } else if (joint.type == JointType::Distance) {
        json.put("anchors", Json::array({toJson(tidied(a.position)), toJson(tidied(b.position))}));
        start = norm(b.position - a.position);
        if (!joint.drive.any() && !Json::number(start).matches(Json::number(joint.length))) {
            json.put("length", Json::number(joint.length));
        }
    } else if (endsMeet(joint, a, b)) {
        axes = toMatrix(a.orientation);
        const bool ball = joint.type == JointType::Ball;
        if (ball || joint.type == JointType::Hinge) json.put("anchor", toJson(tidied(a.position)));
        if (ball ? joint.drive.any() : joint.type != JointType::Fixed) json.put("axis", toJson(tidied(axes.column[0])));
    } else {
        json.put("frames", Json::array({describeEnd(model, joint.a, onA), describeEnd(model, joint.b, onB)}));
    }
    putNumber(json, "position", joint.startPosition);
    merge(Json::object(), describeDrive(joint, start, axes), json);
    if (joint.reduced) json.put("reduced", Json::boolean(true));
    putNumber(json, "armature", joint.armature);
    return json;
}

bool isKept(const Draft& draft, int index) {
    const Joint& joint = draft.model.joints[index];
    return !joint.removed && draft.isKept(joint.a) && draft.isKept(joint.b);
}

/// A joint that leads another needs a name that no other has.
std::string nameOfJoint(const Model& model, int index) {
    const std::string& name = model.jointNames[index];
    const bool leads =
        std::ranges::any_of(model.joints, [&](const Joint& each) { return each.coupling.leader == index; });
    if (!leads || (!name.empty() && std::ranges::count(model.jointNames, name) == 1)) return name;
    return fmt::format("{}joint{}", name, index);
}

Json describeCoupling(const Model& model, const Coupling& coupling) {
    Json json = Json::object();
    json.put("joint", Json::string(nameOfJoint(model, coupling.leader)));
    putNumber(json, "ratio", coupling.ratio, 1);
    if (coupling.range != Coupling{}.range) json.put("range", describeRange(coupling.range));
    return json;
}

}  // namespace

Json describeDrive(const Joint& joint, double start, const Mat3& axes) {
    const JointDrive& drive = joint.drive;
    const bool ball = joint.type == JointType::Ball;
    Json json = Json::object();
    if (drive.limits.any()) json.put("limits", describeRange(drive.limits));
    putNumber(json, "swing_limit", drive.swingLimit, HUGE_VAL);
    if (drive.spring.acts()) {
        Json& spring = json.put("spring", Json::object());
        putNumber(spring, "stiffness", drive.spring.stiffness);
        putNumber(spring, "damping", drive.spring.damping);
        const Json rest = Json::number(drive.spring.rest);
        if (!ball && !rest.matches(Json::number(start))) spring.put("rest", rest);
    }
    putNumber(json, "friction", drive.friction);
    if (const Motor& motor = drive.motor; motor.mode != MotorMode::Off) {
        json.put("motor",
                 describeMotor(motor, ball ? toJson(tidied(axes * motor.target)) : Json::number(motor.target.x)));
    }
    return json;
}

void updateJoints(Draft& draft) {
    Json* list = draft.root.find("joints");
    if (list == nullptr) return;
    std::vector<Json> kept;
    for (std::size_t entry = 0; entry < list->children().size(); ++entry) {
        Json& written = list->children()[entry];
        const int index = draft.origin.joints[entry];
        const auto lost = [&](const Json& end) { return draft.namesLostBody(end); };
        if (index < 0 ? std::ranges::any_of(written.list("bodies"), lost) : !isKept(draft, index)) continue;
        if (index >= 0) {
            const Json now = describeJoint(draft.model, index);
            const Json before = describeJoint(draft.origin.model, index);
            const bool reframed = (written.find("frames") == nullptr) != (now.find("frames") == nullptr);
            if (reframed && !before.matches(now)) {
                // A ball joint's target is in other axes with "frames" than without.
                for (const std::string_view key : {"anchor", "axis", "frames", "position", "motor"}) {
                    written.erase(key);
                    if (const Json* value = now.find(key)) written.put(key, *value);
                }
            }
            merge(before, now, written, {{"anchors", "length"}});
            const int leader = draft.model.joints[index].coupling.leader;
            if (leader >= 0 && !isKept(draft, leader)) written.erase("coupling");
        }
        kept.push_back(std::move(written));
    }
    list->children() = std::move(kept);
}

void addJoints(Draft& draft) {
    if (draft.scene.origin) return;  // No edit adds a joint.
    const Model& model = draft.model;
    const int robotsOwn = model.robots.empty() ? 0 : sizeOf(draft.loaded().model.joints);
    for (int i = robotsOwn; i < sizeOf(model.joints); ++i) {
        if (!isKept(draft, i)) continue;
        const Joint& joint = model.joints[i];
        Json& json = draft.section("joints").children().emplace_back(Json::object());
        json.put("type", Json::string(kJointNames[static_cast<std::size_t>(joint.type)]));
        if (const std::string name = nameOfJoint(model, i); !name.empty()) json.put("name", Json::string(name));
        json.put("bodies", Json::array({Json::string(draft.nameOf(joint.a)), Json::string(draft.nameOf(joint.b))}));
        merge(Json::object(), describeJoint(model, i), json);
        if (joint.coupling.leader >= 0 && isKept(draft, joint.coupling.leader)) {
            json.put("coupling", describeCoupling(model, joint.coupling));
        }
    }
}

}  // namespace jostle::writer
