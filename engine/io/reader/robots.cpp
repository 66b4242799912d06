#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "engine/io/arm/arm_scene.h"
#include "engine/io/keywords.h"
#include "engine/io/limits.h"
#include "engine/io/names.h"
#include "engine/io/reader/overrides.h"
#include "engine/io/reader/parts.h"
#include "engine/io/robot/robot_file.h"
#include "engine/model/robot.h"

namespace jostle::reader {
namespace {

using namespace std::string_view_literals;

constexpr std::array kBases{"fixed"sv, "floating"sv};

std::vector<JsonField> membersOf(const JsonField& object, std::string_view key) {
    const auto field = object.find(key);
    return field ? field->members() : std::vector<JsonField>{};
}

RobotOptions readOptions(const JsonField& field, const NameTable& materials, const std::filesystem::path& folder) {
    RobotOptions options;
    if (const auto name = field.find("name")) options.name = name->string();
    options.pose = readPose(field);
    options.pose.orientation = normalized(options.pose.orientation);
    if (const auto base = field.find("base")) options.floating = readChoice(*base, "base", kBases) == 1;
    for (const JsonField& each : membersOf(field, "positions")) options.positions[each.key()] = each.number(kSigned);
    readSwitch(field, "motors", options.holdsPose);
    for (const JsonField& each : membersOf(field, "packages"))
        options.packages[each.key()] = findFile(folder, each.string()).string();
    if (const auto material = field.find("material")) options.material = materials.resolve(*material);
    return options;
}

/// A motor keeps the file's limits unless it gives its own.
void overrideDrive(const JsonField& field, int index, double speedLimit, Model& model) {
    field.expectKeys({"limits", "swing_limit", "spring", "friction", "motor"});
    const Joint& joint = model.joints[index];
    JointSpec spec{joint.type, joint.a, joint.b};
    spec.axis = rotate(model.info[joint.b].initialPose.orientation * joint.frameB, {1, 0, 0});
    spec.drive = joint.drive;
    spec.position = joint.startPosition;
    JointDrive drive = readDrive(field, spec);
    if (const auto motor = field.find("motor")) {
        if (!motor->find("max_effort")) drive.motor.maxEffort = joint.drive.motor.maxEffort;
        if (!motor->find("max_speed") && drive.motor.mode == MotorMode::Position) drive.motor.maxSpeed = speedLimit;
    }
    blaming(field, [&] { model.setDrive(index, drive); });
}

/// The place in Robot::joints of the one that a member's key names.
std::size_t resolveJoint(const JsonField& member, const Robot& robot, const Model& model) {
    const std::size_t prefix = prefixOf(model, robot).size();
    std::vector<std::string_view> names;
    names.reserve(robot.joints.size());
    for (const int joint : robot.joints) names.push_back(std::string_view(model.jointNames[joint]).substr(prefix));
    const auto found = std::ranges::find(names, member.key());
    if (found == names.end()) {
        member.fail(fmt::format("the robot has no moving joint {}.{}", inQuotes(member.key()),
                                didYouMean(member.key(), names)));
    }
    return found - names.begin();
}

void readSpeeds(const JsonField& field, const Robot& robot, Model& model) {
    for (const JsonField& each : membersOf(field, "speeds")) {
        const int joint = robot.joints[resolveJoint(each, robot, model)];
        if (model.joints[joint].type == JointType::Ball) {
            each.fail(R"(a ball joint has no one speed. Give its link an "angular_velocity" under "overrides".)");
        }
        setStartSpeed(model, joint, each.number(kSigned));
    }
}

void addRobot(const JsonField& field, const std::filesystem::path& folder, RobotOptions options, Scene& scene) {
    const JsonField file = field.require("file");
    std::filesystem::path path = kEmbeddedArm;
    if (sameWord(file.string(), kBuiltinArm)) {
        options.files = embeddedArmFiles();
    } else {
        path = options.files ? (folder / file.string()).lexically_normal() : findFile(folder, file.string());
    }
    try {
        addRobotFile(scene, path.string(), options);
    } catch (const InputError& error) {
        file.fail(error.what());
    } catch (const std::invalid_argument& refusal) {
        field.find("positions").value_or(field).fail(refusal.what());
    }
    if (!options.files || path != kEmbeddedArm) return;
    auto renamed = std::make_shared<Robot>(*scene.model.robots.back());
    renamed->file = kBuiltinArm;
    scene.model.robots.back() = std::move(renamed);
}

}  // namespace

void overrideDrives(const JsonField& field, const Robot& robot, Model& model) {
    for (const JsonField& each : membersOf(field, "joints")) {
        const std::size_t place = resolveJoint(each, robot, model);
        overrideDrive(each, robot.joints[place], robot.speedLimits[place], model);
    }
}

LinkOrigins readRobots(const JsonField& root, const NameTable& materials, const std::filesystem::path& folder,
                       const FileSource& files, NameTable& bodies, Scene& scene) {
    LinkOrigins origins;
    const auto ownMaterials = static_cast<int>(scene.model.materials.size());
    for (const JsonField& field : root.list("robots")) {
        field.expectKeys({"file", "name", "position", "orientation", "base", "positions", "speeds", "motors", "joints",
                          "material", "packages", "overrides"});
        RobotOptions options = readOptions(field, materials, folder);
        options.files = files;
        options.sceneMaterials = ownMaterials;
        addRobot(field, folder, options, scene);
        if (scene.model.bodies.size() > limits::kBodies) {
            field.fail(fmt::format("with its links the scene has more than {} bodies.", limits::kBodies));
        }
        const Robot& robot = *scene.model.robots.back();
        const std::string prefix = options.name.empty() ? "" : options.name + '/';
        for (const LinkFrame& frame : robot.frames) {
            const std::string name = prefix + frame.name;
            if (name != "world" && !bodies.add(name, frame.body)) {
                field.fail(
                    fmt::format(R"(its link {} has the name of another body. Give the robot a "name" of its own, )"
                                "with which its links' names then begin.",
                                inQuotes(name)));
            }
            origins[name] = frame.pose.position;
        }
        overrideDrives(field, robot, scene.model);
        readSpeeds(field, robot, scene.model);
        readOverrides(field, robot.firstBody, prefix, materials, scene.model);
    }
    return origins;
}

}  // namespace jostle::reader
