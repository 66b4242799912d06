#include "engine/io/arm/arm_scene.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "engine/arm/arm.h"
#include "engine/arm/grasp.h"
#include "engine/io/names.h"
#include "engine/io/reader/parts.h"
#include "engine/io/scene_reader.h"
#include "engine/model/body_frames.h"

namespace jostle {

/// By its path under assets/.
std::string_view embeddedArmFile(std::string_view name);

namespace {

using namespace reader;

constexpr Range kGripForce{1e-6, 1e9, "N"};

/// A scene with one robot need not name it.
int readRobot(const JsonField& field, const Model& model) {
    if (model.robots.empty()) field.fail(R"(an arm drives a robot, and the scene has none. Add one under "robots".)");
    if (model.robots.size() == 1 && !field.find("robot")) return 0;
    NameTable robots("robot");
    for (int i = 0; i < sizeOf(model.robots); ++i) robots.add(model.robots[i]->name, i);
    return robots.resolve(field.require("robot"));
}

std::string readTool(const JsonField& field, const Robot& robot) {
    NameTable links("link");
    for (int i = 0; i < sizeOf(robot.frames); ++i) links.add(robot.frames[i].name, i);
    return robot.frames[links.resolve(field)].name;
}

Transfer readTransfer(const JsonField& field, const NameTable& bodies, const Model& model) {
    field.expectKeys({"object", "to"});
    const JsonField object = field.require("object");
    const Transfer transfer{resolveBody(bodies, object), field.require("to").vector(kPosition)};
    if (!model.bodies[transfer.object].moves()) object.fail("it is static or kinematic, so it cannot be picked up.");
    return transfer;
}

/// These are no errors, because the arm passes over such a transfer and the world may change.
void warnOfHopeless(const JsonField& field, const Transfer& transfer, const Linkage& linkage) {
    const Arm& arm = linkage.arm();
    const Model& model = linkage.model();
    const Vec3& base = linkage.world()[linkage.robot().firstBody].position;
    if (findGrasps(linkage, transfer.object, 0).empty()) {
        field.warn(
            fmt::format("as it lies, the object is too wide or too flat for the gripper, which opens to {:.3g} m.",
                        arm.gripper.widest));
    } else if (!canLift(model, arm.gripper, transfer.object)) {
        field.warn(fmt::format("the object is too heavy for a grip force of {:.3g} N.", arm.gripper.force));
    } else if (norm(transfer.to - base) > 1.2 * arm.reach) {
        field.warn(fmt::format("the place is {:.3g} m from the arm, which reaches about {:.2g} m.",
                               norm(transfer.to - base), arm.reach));
    } else if (!restingPose(linkage, transfer, linkage.world()[transfer.object].orientation)) {
        field.warn("nothing lies beneath the place.");
    }
}

}  // namespace

void readArms(const JsonField& root, const NameTable& bodies, Scene& scene) {
    Model& model = scene.model;
    std::vector<int> driven;
    for (const JsonField& field : root.list("arms")) {
        field.expectKeys({"robot", "tool", "grip_force", "task", "joints"});
        const int robot = readRobot(field, model);
        if (std::ranges::count(driven, robot) > 0) field.fail("an earlier arm drives this robot already.");
        driven.push_back(robot);

        ArmOptions options;
        if (const auto tool = field.find("tool")) options.tool = readTool(*tool, *model.robots[robot]);
        readNumber(field, "grip_force", kGripForce, options.gripForce);
        const std::vector<JsonField> task = field.list("task");
        for (const JsonField& transfer : task) options.task.push_back(readTransfer(transfer, bodies, model));
        blaming(field, [&] { setUpArm(model, robot, options); });
        overrideDrives(field, *model.robots[robot], model);

        const std::vector<Pose> poses = initialPoses(model);
        const Linkage linkage(model, **std::ranges::find(model.arms, robot, &Arm::robot), poses);
        for (int i = 0; i < sizeOf(task); ++i) warnOfHopeless(task[i], options.task[i], linkage);
    }
}

FileSource embeddedArmFiles() {
    return [](const std::string& path) -> std::optional<std::string> {
        const std::string_view bytes = embeddedArmFile(std::filesystem::path(path).lexically_normal().generic_string());
        return bytes.empty() ? std::nullopt : std::optional(std::string(bytes));
    };
}

static Scene sceneWithArm(const std::string& name) {
    return readSceneJson(name, std::string(embeddedArmFile(name)), embeddedArmFiles());
}

Scene armScene() { return sceneWithArm("scenes/arm.json"); }
Scene cableScene() { return sceneWithArm("scenes/cable.json"); }

}  // namespace jostle
