// A robot stays a reference to its file. The draft is read, and gets the keys that make up the difference.
#include <fmt/format.h>

#include <algorithm>

#include "engine/arm/arm.h"
#include "engine/base/parallel.h"
#include "engine/io/keywords.h"
#include "engine/io/names.h"
#include "engine/io/reader/overrides.h"
#include "engine/io/writer/overrides.h"
#include "engine/io/writer/parts.h"
#include "engine/math/contact_frame.h"
#include "engine/model/body_frames.h"
#include "engine/model/joint_reading.h"

namespace jostle::writer {
namespace {

constexpr double kNoLimit = 1e18;  ///< The largest that a file may give.

Json& objectIn(Json& parent, std::string_view key) {
    Json* known = parent.find(key);
    return known != nullptr ? *known : parent.put(key, Json::object());
}

Json describeTask(const Draft& draft, const Arm& arm) {
    Json task = Json::array();
    for (const Transfer& transfer : arm.task) {
        if (!draft.isKept(transfer.object)) continue;
        Json& json = task.children().emplace_back(Json::object());
        json.put("object", Json::string(draft.nameOf(transfer.object)));
        json.put("to", toJson(transfer.to));
    }
    return task;
}

void listArms(Draft& draft) {
    const auto sameTransfer = [&](const Transfer& a, const Transfer& b) {
        return a.object == b.object && a.to == b.to && draft.isKept(a.object);
    };
    for (int i = 0; i < sizeOf(draft.model.arms); ++i) {
        const Arm& arm = *draft.model.arms[i];
        std::vector<Json>& list = draft.section("arms").children();
        if (i == sizeOf(list)) {
            list.emplace_back(Json::object()).put("robot", Json::string(draft.model.robots[arm.robot]->name));
        } else if (std::ranges::equal(arm.task, draft.origin.model.arms[i]->task, sameTransfer)) {
            continue;
        }
        if (!arm.task.empty()) list[i].put("task", describeTask(draft, arm));
    }
}

/// What takes a drive's key away from a joint whose file has it.
Json withoutEffect(std::string_view key) {
    if (key == "limits") return Json::array({{}, {}});
    if (key == "swing_limit") return Json::number(kPi);
    if (key == "friction") return Json::number(0);
    Json json = Json::object();
    json.put(key == "motor" ? "type" : "stiffness", key == "motor" ? Json::string("off") : Json::number(0));
    return json;
}

class RobotWriter {
public:
    RobotWriter(Draft& draft, int index)
        : draft_(draft),
          model_(draft.model),
          index_(index),
          robot_(*draft.model.robots[index]),
          prefix_(reader::prefixOf(model_, robot_)),
          arm_(static_cast<int>(std::ranges::find(model_.arms, index, &Arm::robot) - model_.arms.begin())) {}

    void adjust() {
        const Robot& read = *draft_.loaded().model.robots[index_];
        if (read.bodyCount != robot_.bodyCount || read.joints.size() != robot_.joints.size()) {
            throw InputError(fmt::format("{} has changed since it was read.", robot_.file));
        }
        if (Model same = draft_.loaded().model; !overrides(same).children().empty()) {
            for (const char* key : {"speeds", "overrides"}) entry().erase(key);
            place();
            bend();
            setInMotion();
        }
        if (hasArm()) adjustArm();
        adjustDrives();
    }

private:
    [[nodiscard]] bool hasArm() const { return arm_ < sizeOf(model_.arms); }
    Json& entry() { return draft_.root.list("robots")[index_]; }
    [[nodiscard]] std::string jointName(int i) const {
        return model_.jointNames[robot_.joints[i]].substr(prefix_.size());
    }
    [[nodiscard]] const Joint& joint(const Model& model, int i) const {
        return model.joints[model.robots[index_]->joints[i]];
    }

    [[nodiscard]] int depthOf(BodyIndex body) const {
        const auto above = std::ranges::find(robot_.joints, body, [&](int each) { return model_.joints[each].b; });
        return above == robot_.joints.end() ? 0 : 1 + depthOf(model_.joints[*above].a);
    }

    Json overrides(Model& read) {
        std::vector<Counterpart> bodies;
        bodies.reserve(robot_.bodyCount);
        for (int i = 0; i < robot_.bodyCount; ++i)
            bodies.push_back({robot_.firstBody + i, read.robots[index_]->firstBody + i});
        std::ranges::stable_sort(bodies, {}, [&](const Counterpart& each) { return depthOf(each.wanted); });
        return overridesFor(draft_, bodies, prefix_, read);
    }

    /// By its first fixed body, or else by its root.
    void place() {
        const Model& read = draft_.loaded().model;
        const auto bodies = std::span(model_.bodies).subspan(robot_.firstBody, robot_.bodyCount);
        const auto offset = (std::ranges::find(bodies, false, &Body::moves) - bodies.begin()) % robot_.bodyCount;
        const Pose& wanted = model_.info[robot_.firstBody + offset].initialPose;
        const Pose& is = read.info[read.robots[index_]->firstBody + offset].initialPose;
        if (!differ(wanted, is)) return;
        Json before = Json::object(), now = Json::object();
        putPose(before, poseIn(entry()));
        putPose(now, tidied(wanted * inverse(is) * poseIn(entry())));
        merge(before, now, entry());
    }

    /// What a position cannot say, such as a joint beyond its limit, is left to the overrides.
    void bend() {
        const Model& read = draft_.loaded().model;
        const Json unbent = entry();
        Json positions = Json::object();
        bool bent = false;
        for (int i = 0; i < sizeOf(robot_.joints); ++i) {
            const Joint &wanted = joint(model_, i), &is = joint(read, i);
            if (wanted.type == JointType::Ball || wanted.coupling.leader >= 0) continue;
            const double position = std::clamp(wanted.startPosition, is.drive.limits.low, is.drive.limits.high);
            positions.named(jointName(i)).assign(Json::number(position));
            bent = bent || differ(Pose{{position, 0, 0}, {}}, Pose{{is.startPosition, 0, 0}, {}});
        }
        if (!bent) return;
        entry().put("positions", positions);
        try {
            draft_.loaded();
        } catch (const InputError&) {  // The scene's limits are wider than the file's.
            entry() = unbent;
        }
    }

    void setInMotion() {
        Model read = draft_.loaded().model;
        const std::vector<Pose> poses = initialPoses(model_);
        std::vector<Twist> velocities(poses.size());
        std::ranges::transform(model_.info, velocities.begin(), &BodyInfo::initialVelocity);
        for (int i = 0; i < sizeOf(robot_.joints); ++i) {
            const Joint& wanted = joint(model_, i);
            const double speed = tidied(readJoint(wanted, {}, poses, velocities).speed).x;
            if (wanted.type == JointType::Ball || speed == 0) continue;
            objectIn(entry(), "speeds").named(jointName(i)).assign(Json::number(speed));
            reader::setStartSpeed(read, read.robots[index_]->joints[i], speed);
        }
        if (Json json = overrides(read); !json.children().empty()) entry().put("overrides", std::move(json));
    }

    void adjustArm() {
        const Arm& wanted = *model_.arms[arm_];
        const auto read = [&]() -> const Arm& { return *draft_.loaded().model.arms[arm_]; };
        Json& json = draft_.root.list("arms")[arm_];
        if (read().tool.name != wanted.tool.name) json.put("tool", Json::string(wanted.tool.name));
        const Json force = Json::number(wanted.gripper.force);
        if (!force.matches(Json::number(read().gripper.force))) json.put("grip_force", force);
    }

    [[nodiscard]] Json driveOf(const Model& model, int i) const {
        Joint own = joint(model, i);
        Motor& motor = own.drive.motor;
        // An arm's controller gives its own targets.
        if (hasArm() && motor.mode == MotorMode::Position) motor.target.x = joint(model_, i).startPosition;
        const Vec3 axis = rotate(model.info[own.b].initialPose.orientation * own.frameB, {1, 0, 0});
        return describeDrive(own, own.startPosition, contactFrame(axis));
    }

    void adjustDrives() {
        const Model& read = draft_.loaded().model;
        for (int i = 0; i < sizeOf(robot_.joints); ++i) {
            const Json before = driveOf(read, i);
            Json now = driveOf(model_, i);
            if (before.matches(now)) continue;
            for (const Json& key : before.children()) {
                if (now.find(key.key()) == nullptr) now.put(key.key(), withoutEffect(key.key()));
            }
            // A motor takes the file's limits where it gives none.
            Json* motor = now.find("motor");
            const Json* was = before.find("motor");
            if (motor != nullptr && motor->find("target") != nullptr && (was == nullptr || !was->matches(*motor))) {
                const Motor& wanted = joint(model_, i).drive.motor;
                if (wanted.maxEffort > joint(read, i).drive.motor.maxEffort) {
                    motor->put("max_effort", Json::number(std::min(wanted.maxEffort, kNoLimit)));
                }
                if (wanted.mode == MotorMode::Position && wanted.maxSpeed > robot_.speedLimits[i]) {
                    motor->put("max_speed", Json::number(std::min(wanted.maxSpeed, kNoLimit)));
                }
            }
            Json& owner = hasArm() ? draft_.root.list("arms")[arm_] : entry();
            merge(before, now, objectIn(owner, "joints").named(jointName(i)));
        }
    }

    Draft& draft_;
    const Model& model_;
    int index_;
    const Robot& robot_;
    std::string prefix_;
    int arm_;  ///< Its place among the arms, or their number.
};

}  // namespace

void listRobots(Draft& draft) {
    for (int i = 0; i < sizeOf(draft.model.robots); ++i) {
        const Robot& robot = *draft.model.robots[i];
        const bool builtIn = robot.file == kBuiltinArm;
        std::vector<Json>& list = draft.section("robots").children();
        if (i == sizeOf(list)) {
            Json& json = list.emplace_back(Json::object());
            json.put("file", Json::string(builtIn ? robot.file : draft.pathTo(robot.file)));
            if (!reader::prefixOf(draft.model, robot).empty()) json.put("name", Json::string(robot.name));
            json.put("base", Json::string(robot.floating ? "floating" : "fixed"));
            continue;
        }
        Json& file = *list[i].find("file");
        if (!builtIn) draft.rebase(file);
        if (builtIn && !sameWord(file.asString(), kBuiltinArm)) file.assign(Json::string(kBuiltinArm));
        for (Json& package : list[i].list("packages")) draft.rebase(package);
    }
    listArms(draft);
}

void adjustRobots(Draft& draft) {
    for (int i = 0; i < sizeOf(draft.model.robots); ++i) RobotWriter(draft, i).adjust();
}

}  // namespace jostle::writer
