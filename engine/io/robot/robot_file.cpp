#include "engine/io/robot/robot_file.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/arm/arm.h"
#include "engine/io/names.h"
#include "engine/io/robot/builder.h"
#include "engine/io/robot/readers.h"
#include "engine/io/robot/staging.h"

namespace jostle {
namespace {

using namespace robot;

/// MuJoCo's default, and that of rubber on concrete.
constexpr double kFloorFriction = 1;

/// With fewer joints than this, a mechanism that torque motors drive is a pendulum to be let go, and not an arm.
constexpr std::size_t kFewestArmJoints = 3;

Description readDescription(const std::string& path, const RobotOptions& options) {
    if (!isFile(path, options.files)) {
        std::error_code ignored;
        refuse({path}, std::filesystem::exists(path, ignored)
                           ? "a robot must be in a plain file, not a pipe or a folder."
                           : "no such file.");
    }
    Description description;
    XmlFile file(path, readTextFile(path, options.files), description.notes);
    description.place = file.root().place();
    const std::string tag = file.root().tag();
    if (tag == "robot") {
        readUrdf(file, options, description);
    } else if (tag == "mujoco" || tag == "mujocoinclude") {
        readMjcf(file, description);
    } else {
        refuse(description.place,
               fmt::format("the root element is <{}>, but URDF has <robot> and MJCF has <mujoco>.{}", tag,
                           tag == "sdf" ? " SDFormat is not read: convert the model to URDF." : ""));
    }
    if (description.name.empty()) description.name = std::filesystem::path(path).stem().string();
    return description;
}

void chooseBase(Description& description, const Assembly& assembly, std::optional<bool> floating) {
    if (!floating && !description.baseIsGiven) floating = suggestsFloatingBase(assembly, description);
    Link& root = description.links[assembly.parts()[assembly.mainRoot()].links[0]];
    if (floating && root.mount != Link::Mount::Scenery)
        root.mount = *floating ? Link::Mount::Free : Link::Mount::Joined;
}

/// An MJCF file's own servos stay, and what it leaves limp stays limp.
bool wantsController(const Description& description) {
    if (!description.isWorld) return true;
    return description.joints.size() >= kFewestArmJoints &&
           std::ranges::all_of(description.joints, [](const LinkJoint& joint) {
               return joint.follows() || joint.drive.motor.mode == MotorMode::Torque;
           });
}

/// A scene has one ground, one gravity and one set of parameters.
void yieldToScene(Description& description, const Scene& scene) {
    const bool hasGround = std::ranges::any_of(scene.model.bodies, isGround, &Body::shape);
    for (auto& links = description.links; hasGround && links.size() > 1; links.pop_back()) {
        const Link& last = links.back();
        if (last.mount != Link::Mount::Scenery || last.collisions.empty() ||
            last.collisions[0].shape.type != ShapeType::Plane)
            break;
        description.notes.ignored(last.place, "the file's planes, because the scene has its own ground",
                                  inQuotes(last.name));
    }
    if (description.gravity.value_or(scene.model.gravity) != scene.model.gravity) {
        description.notes.ignored(description.place, "the file's gravity, which differs from the scene's");
    }
    if (description.sleepSpeed)
        description.notes.ignored(description.place, R"(the sleep flag; a scene has "sleeping" in its "params")");
}

void addFloor(Model& model, double height) {
    BodySpec floor{"floor", Shape::plane(), 0, static_cast<int>(model.materials.size()), {{0, 0, height}, {}}, {}, {}};
    while (std::ranges::count(model.info, floor.name, &BodyInfo::name) > 0) floor.name += '_';
    model.materials.push_back({"floor", kFloorFriction});
    model.addBody(floor);
}

}  // namespace

int addRobotFile(Scene& scene, const std::string& path, const RobotOptions& options) {
    Description description = readDescription(path, options);
    yieldToScene(description, scene);
    const Assembly assembly(description);
    chooseBase(description, assembly, options.floating);
    buildRobot(scene, description, assembly, findStartPose(assembly, description, options.positions), options);
    return static_cast<int>(scene.model.robots.size()) - 1;
}

Scene loadRobotScene(const std::string& path, std::optional<bool> floating) try {
    RobotOptions options;
    Description description = readDescription(path, options);
    const Assembly assembly(description);
    chooseBase(description, assembly, floating);
    const StartPose start = findStartPose(assembly, description, {});
    const Stage stage = stageFor(description, assembly, start);
    options.pose.position.z = stage.lift;

    Scene scene;
    scene.name = std::filesystem::path(path).filename().string();
    scene.camera = stage.camera;
    scene.model.gravity = description.gravity.value_or(scene.model.gravity);
    scene.params.sleeping = description.sleepSpeed.has_value();
    scene.params.sleepSpeed = description.sleepSpeed.value_or(scene.params.sleepSpeed);
    buildRobot(scene, description, assembly, start, options);
    if (stage.floor) addFloor(scene.model, *stage.floor);
    if (!scene.model.robots[0]->floating && wantsController(description)) addArm(scene.model, 0);
    return scene;
} catch (const std::invalid_argument& cause) {
    // With no options given, whatever the engine will not build is the file's fault.
    refuse({path}, fmt::format("{}.", cause.what()));
}

}  // namespace jostle
