#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "engine/io/keywords.h"
#include "engine/io/names.h"
#include "engine/io/reader/parts.h"
#include "engine/math/contact_frame.h"
#include "engine/model/joint_reading.h"

namespace jostle::reader {
namespace {

using namespace std::string_view_literals;

constexpr std::array kDriveKeys{"limits"sv, "swing_limit"sv, "spring"sv, "friction"sv, "motor"sv};
constexpr std::array kMotorModes{MotorMode::Off, MotorMode::Position, MotorMode::Velocity, MotorMode::Torque,
                                 MotorMode::Torque};
constexpr Range kAmount{0, 1e18, ""}, kTarget{-1e18, 1e18, ""}, kSwing{1e-9, kPi + 1e-3, "rad"};

/// A share of a length that may be lost in rounding it to a few digits.
constexpr double kRounding = 1e-4;

void expectJointKeys(const JsonField& field, std::initializer_list<std::string_view> own) {
    std::vector<std::string_view> keys{"type", "name", "bodies", "reduced", "armature", "coupling"};
    keys.insert(keys.end(), own.begin(), own.end());
    keys.insert(keys.end(), kDriveKeys.begin(), kDriveKeys.end());
    field.expectKeys(keys);
}

Vec3 readAxis(const JsonField& joint) {
    const JsonField field = joint.require("axis");
    const Vec3 axis = field.vector(kSigned);
    if (norm(axis) < 1e-12) field.fail("a zero axis has no direction.");
    return axis;
}

std::pair<Vec3, Vec3> readTwoPoints(const JsonField& field) {
    const auto points = field.elements(2, "[[x, y, z], [x, y, z]]");
    return {points[0].vector(kPosition), points[1].vector(kPosition)};
}

SpherePair readSpheres(const JsonField& joint) {
    const auto [centerA, centerB] = readTwoPoints(joint.require("centers"));
    const auto radii = joint.require("radii").elements(2, "one for each body");
    SpherePair spheres{centerA, centerB, radii[0].number(kLength), radii[1].number(kLength)};
    readSwitch(joint, "rolling", spheres.rolling);
    return spheres;
}

bool hasFrames(const JsonField& field, JointType type) {
    return type != JointType::Distance && type != JointType::SphereOnSphere && field.find("frames");
}

void readGeometry(const JsonField& field, JointSpec& joint) {
    if (joint.type == JointType::Hinge || joint.type == JointType::Slider) {
        readNumber(field, "position", kSigned, joint.position);
    }
    if (hasFrames(field, joint.type)) {
        for (const std::string_view key : {"anchor"sv, "axis"sv}) refuseBoth(field, "frames", key);
        expectJointKeys(field, {"frames", "position"});
        return;
    }
    switch (joint.type) {
        case JointType::Ball:
        case JointType::Hinge:
            if (joint.type == JointType::Ball) expectJointKeys(field, {"anchor", "axis"});
            if (joint.type == JointType::Hinge) expectJointKeys(field, {"anchor", "axis", "position"});
            joint.anchor = field.require("anchor").vector(kPosition);
            if (joint.type == JointType::Hinge || field.find("axis") || field.find("limits") ||
                field.find("swing_limit")) {
                joint.axis = readAxis(field);
            }
            break;
        case JointType::Slider:
            expectJointKeys(field, {"axis", "position"});
            joint.axis = readAxis(field);
            break;
        case JointType::Fixed: expectJointKeys(field, {}); break;
        case JointType::Distance:
            expectJointKeys(field, {"anchors", "length"});
            std::tie(joint.anchor, joint.anchorB) = readTwoPoints(field.require("anchors"));
            break;
        case JointType::SphereOnSphere:
            expectJointKeys(field, {"centers", "radii", "rolling"});
            joint.spheres = readSpheres(field);
            break;
    }
}

double startingPosition(const JointSpec& joint) {
    return joint.type == JointType::Distance ? norm(joint.anchorB - joint.anchor) : joint.position;
}

bool looksLikeDegrees(double angle) { return std::abs(angle) >= 15 && std::fmod(angle, 5) == 0; }

Limits readRange(const JsonField& field) {
    const auto ends = field.elements(2, "[low, high]");
    Limits limits;
    if (ends[0].type() != JsonValue::Type::Null) limits.low = ends[0].number(kSigned);
    if (ends[1].type() != JsonValue::Type::Null) limits.high = ends[1].number(kSigned);
    if (limits.low > limits.high) field.fail("the lower limit is above the upper one.");
    return limits;
}

Limits readLimits(const JsonField& field, const JointSpec& joint) {
    Limits limits = readRange(field);
    if (joint.type == JointType::Ball) {  // Pi is often rounded up.
        if (limits.low >= -kSwing.max) limits.low = std::max(limits.low, -kPi);
        if (limits.high <= kSwing.max) limits.high = std::min(limits.high, kPi);
    }

    const double start = startingPosition(joint);
    const double slack = kRounding * (joint.type == JointType::Distance ? start : std::max(std::abs(start), 1.0));
    if (start < limits.low - slack || start > limits.high + slack) {
        field.warn(fmt::format("the joint starts at {:.6g}, outside these limits.", start));
    } else if (joint.type == JointType::Hinge && (looksLikeDegrees(limits.low) || looksLikeDegrees(limits.high))) {
        field.warn("these look like degrees, but are read as radians.");
    }
    return limits;
}

Spring readSpring(const JsonField& field, const JointSpec& joint) {
    field.expectKeys({"stiffness", "damping", "rest"});
    Spring spring{0, 0, startingPosition(joint)};
    readNumber(field, "stiffness", kAmount, spring.stiffness);
    readNumber(field, "damping", kAmount, spring.damping);
    if (const auto rest = field.find("rest")) {
        if (joint.type == JointType::Ball) rest->fail("a ball joint's spring rests where the joint starts.");
        spring.rest = rest->number(joint.type == JointType::Distance ? kLength : kSigned);
    }
    if (!spring.acts()) field.warn("ignored, because it has neither stiffness nor damping.");
    return spring;
}

/// A ball joint's is a vector, which the file gives in the world frame and the model wants in the joint's.
Vec3 readTarget(const JsonField& field, const JointSpec& joint, MotorMode mode) {
    const Range& range = mode == MotorMode::Torque ? kTarget : kSigned;
    if (joint.type != JointType::Ball) return {field.number(range), 0, 0};
    return contactFrame(normalized(joint.axis)).transposedTimes(field.vector(range));
}

Motor readMotor(const JsonField& field, const JointSpec& joint) {
    field.expectKeys({"type", "target", "max_effort", "max_speed", "stiffness", "damping"});
    Motor motor;
    motor.mode = kMotorModes[readChoice(field.require("type"), "motor", kMotorNames)];
    if (motor.mode == MotorMode::Off) return motor;
    motor.target = readTarget(field.require("target"), joint, motor.mode);
    const auto readSetting = [&](std::string_view key, bool applies, double& value) {
        const auto setting = field.find(key);
        if (setting && applies) value = setting->number(kAmount);
        if (setting && !applies) setting->warn("ignored by a motor of this type.");
    };
    readSetting("max_effort", true, motor.maxEffort);
    readSetting("max_speed", motor.mode == MotorMode::Position, motor.maxSpeed);
    readSetting("stiffness", motor.mode == MotorMode::Position, motor.stiffness);
    readSetting("damping", motor.mode != MotorMode::Torque, motor.damping);
    return motor;
}

}  // namespace

JointDrive readDrive(const JsonField& field, const JointSpec& joint) {
    JointDrive drive = joint.drive;
    if (const auto limits = field.find("limits")) drive.limits = readLimits(*limits, joint);
    readNumber(field, "swing_limit", kSwing, drive.swingLimit);
    if (const auto spring = field.find("spring")) drive.spring = readSpring(*spring, joint);
    readNumber(field, "friction", kAmount, drive.friction);
    if (const auto motor = field.find("motor")) drive.motor = readMotor(*motor, joint);
    return drive;
}

namespace {

void warnIfSpheresDoNotTouch(const JsonField& field, const JointSpec& joint, const Model& model) {
    const auto centerInWorld = [&](BodyIndex i, const Vec3& center) {
        return i == kWorld ? center : toWorld(model.bodies[i].originPose(model.info[i].initialPose), center);
    };
    const SpherePair& spheres = joint.spheres;
    const double distance = norm(centerInWorld(joint.b, spheres.centerB) - centerInWorld(joint.a, spheres.centerA));
    const double reach = spheres.radiusA + spheres.radiusB;
    if (std::abs(distance - reach) <= kRounding * reach) return;
    field.warn(
        fmt::format("the spheres do not start in touch: their centres are {:.6g} m apart, and their radii add "
                    "up to {:.6g} m. Each centre is in its own body's frame.",
                    distance, reach));
}

/// Each end is placed in its own body, so the two need not meet at the start.
void readFrames(const JsonField& field, const JointSpec& spec, Model& model) {
    Joint& joint = model.joints.back();
    const auto ends = field.elements(2, "one for each body");
    const auto place = [&](const JsonField& end, BodyIndex body, Vec3& anchor, Quat& frame) {
        end.expectKeys({"position", "orientation"});
        const Pose pose = (body == kWorld ? Pose{} : model.bodies[body].frame) * readPose(end);
        anchor = pose.position;
        frame = normalized(pose.orientation);
    };
    place(ends[0], joint.a, joint.anchorA, joint.frameA);
    place(ends[1], joint.b, joint.anchorB, joint.frameB);
    if (joint.type == JointType::Ball) {  // The target was in the first frame's axes already.
        joint.drive.motor.target = contactFrame(spec.axis) * joint.drive.motor.target;
        return;
    }
    const auto poseOf = [&](BodyIndex body) { return body == kWorld ? Pose{} : model.info[body].initialPose; };
    joint.startPosition = positionAt(joint, poseOf(joint.a), poseOf(joint.b), spec.position);
}

void readCoupling(const JsonField& field, int joint, Model& model) {
    field.expectKeys({"joint", "ratio", "range"});
    NameTable joints("joint");
    for (int i = 0; i < std::ssize(model.jointNames); ++i) joints.add(model.jointNames[i], i);
    Coupling coupling{joints.resolve(field.require("joint"))};
    readNumber(field, "ratio", kSigned, coupling.ratio);
    if (const auto range = field.find("range")) coupling.range = readRange(*range);
    blaming(field, [&] { model.setCoupling(joint, coupling); });
}

/// Returns its place in the model, or -1.
int readJoint(const JsonField& field, const NameTable& bodies, Model& model) {
    JointSpec joint;
    joint.type = static_cast<JointType>(readChoice(field.require("type"), "joint", kJointNames));
    const auto ends = field.require("bodies").elements(2, R"(["name", "name"])");
    joint.a = bodies.resolve(ends[0]);
    joint.b = bodies.resolve(ends[1]);
    if (joint.a == joint.b) ends[1].fail(fmt::format("the joint joins {} to itself.", inQuotes(ends[1].string())));
    readGeometry(field, joint);
    joint.drive = readDrive(field, joint);
    readSwitch(field, "reduced", joint.reduced);
    readNumber(field, "armature", kAmount, joint.armature);

    const auto moves = [&](BodyIndex i) { return i != kWorld && model.bodies[i].moves(); };
    if (!moves(joint.a) && !moves(joint.b)) {
        field.warn("ignored, because no force can move either of its bodies.");
        return -1;
    }
    const auto name = field.find("name");
    const int index = blaming(field, [&] { return model.addJoint(joint, name ? name->string() : ""); });
    if (hasFrames(field, joint.type)) readFrames(field.require("frames"), joint, model);
    if (joint.type == JointType::Distance) readNumber(field, "length", kSize, model.joints[index].length);
    if (joint.type == JointType::SphereOnSphere) warnIfSpheresDoNotTouch(field, joint, model);
    return index;
}

}  // namespace

std::vector<int> readJoints(const JsonField& root, const NameTable& bodies, Model& model) {
    const std::vector<JsonField> fields = root.list("joints");
    std::vector<int> places;
    places.reserve(fields.size());
    for (const JsonField& field : fields) places.push_back(readJoint(field, bodies, model));
    for (std::size_t i = 0; i < fields.size(); ++i) {
        const auto coupling = fields[i].find("coupling");
        if (coupling && places[i] >= 0) readCoupling(*coupling, places[i], model);
    }
    return places;
}

}  // namespace jostle::reader
