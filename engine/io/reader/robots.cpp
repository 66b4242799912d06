#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "engine/io/names.h"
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

void overrideDrives(const JsonField& field, const Robot& robot, const std::string& prefix, Model& model) {
    std::vector<std::string_view> names;
    names.reserve(robot.joints.size());
    for (const int joint : robot.joints)
        names.push_back(std::string_view(model.jointNames[joint]).substr(prefix.size()));
    for (const JsonField& each : membersOf(field, "joints")) {
        const auto place = std::ranges::find(names, each.key()) - names.begin();
        if (place == std::ssize(names)) {
            each.fail(fmt::format("the robot has no moving joint {}.{}", inQuotes(each.key()),
                                  didYouMean(each.key(), names)));
        }
        overrideDrive(each, robot.joints[place], robot.speedLimits[place], model);
    }
}

}  // namespace

LinkOrigins readRobots(const JsonField& root, const NameTable& materials, const std::filesystem::path& folder,
                       const FileSource& files, NameTable& bodies, Scene& scene) {
    LinkOrigins origins;
    for (const JsonField& field : root.list("robots")) {
        field.expectKeys({"file", "name", "position", "orientation", "base", "positions", "motors", "joints",
                          "material", "packages"});
        RobotOptions options = readOptions(field, materials, folder);
        options.files = files;
        const JsonField file = field.require("file");
        const auto path = files ? (folder / file.string()).lexically_normal() : findFile(folder, file.string());
        try {
            addRobotFile(scene, path.string(), options);
        } catch (const InputError& error) {
            file.fail(error.what());
        } catch (const std::invalid_argument& refusal) {
            field.find("positions").value_or(field).fail(refusal.what());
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
        overrideDrives(field, robot, prefix, scene.model);
    }
    return origins;
}

}  // namespace jostle::reader
