#include "engine/io/robot/urdf/joints.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "engine/io/names.h"
#include "engine/io/robot/geometry.h"
#include "engine/io/robot/urdf/values.h"

namespace jostle::robot {
namespace {

using namespace std::string_view_literals;

constexpr std::array kTypes{"revolute"sv, "continuous"sv, "prismatic"sv, "fixed"sv,
                            "floating"sv, "planar"sv,     "spherical"sv};

/// A limit beyond this stands for none.
constexpr double kNoLimit = 1e9;

/// Of a limit that was written down to a few digits [rad], [m].
constexpr double kRounding = 1e-4;

Vec3 readAxis(const Element& element, const std::string& name, Notes& notes) {
    const auto axis = element.child("axis");
    const Vec3 given = (axis ? UrdfValues(notes).vector(*axis, "xyz") : std::nullopt).value_or(Vec3{1, 0, 0});
    if (norm(given) < 1e-12) {
        refuse(axis->place(), fmt::format(R"(the axis of joint {} has no direction. Give it one, as in xyz="0 0 1", )"
                                          R"(or make the joint "fixed".)",
                                          inQuotes(name)));
    }
    if (std::abs(norm(given) - 1) > 1e-3)
        notes.repaired(axis->place(), "an axis is scaled to length 1", inQuotes(name));
    return normalized(given);
}

std::optional<double> readBound(const Element& limit, std::string_view name, Notes& notes) {
    const std::vector<double> values = UrdfValues(notes).numbers(limit, name, 1);
    if (values.empty()) return std::nullopt;
    return std::abs(values[0]) < kNoLimit ? values[0] : std::copysign(HUGE_VAL, values[0]);
}

void readRange(const Element& limit, LinkJoint& joint, Notes& notes) {
    const double low = readBound(limit, "lower", notes).value_or(0),
                 high = readBound(limit, "upper", notes).value_or(0);
    const std::string name = inQuotes(joint.name);
    if (joint.continuous || joint.type == JointType::Ball) {
        if (low < high) notes.ignored(limit.place(), "the position limits of a continuous or spherical joint", name);
    } else if (low > high || low == HUGE_VAL || high == -HUGE_VAL) {
        notes.repaired(limit.place(), "the lower limit is above the upper one, which is read as no limits", name);
    } else if (low == 0 && high == 0) {
        notes.repaired(limit.place(), "both limits are 0 or missing, which is read as no limits", name);
    } else {
        joint.drive.limits = {low, high};
        const auto likeDegrees = [](double x) {
            return std::abs(x) >= 15 && std::abs(x) <= 360 && std::fmod(x, 5) == 0;
        };
        if (joint.type == JointType::Hinge && (likeDegrees(low) || likeDegrees(high))) {
            notes.doubtful(limit.place(), "limits look like degrees, but are read as radians", name);
        }
    }
}

void readLimit(const Element& element, LinkJoint& joint, Notes& notes) {
    const auto limit = element.child("limit");
    if (!limit) {
        if (joint.continuous || joint.type == JointType::Ball) return;
        notes.repaired(joint.place, "a joint has no <limit>, which is read as no limits", inQuotes(joint.name));
        return;
    }
    readRange(*limit, joint, notes);
    for (const auto& [name, value] :
         {std::pair("effort", &joint.drive.motor.maxEffort), std::pair("velocity", &joint.speedLimit)}) {
        const std::optional<double> given = readBound(*limit, name, notes);
        if (given && *given > 0) {
            *value = *given;
        } else if (given) {
            notes.repaired(limit->place(), fmt::format("the {} limit is not positive, which is read as no limit", name),
                           inQuotes(joint.name));
        }
    }
}

void readDynamics(const Element& element, LinkJoint& joint, Notes& notes) {
    const auto dynamics = element.child("dynamics");
    if (!dynamics) return;
    UrdfValues values(notes);
    joint.drive.spring.damping = values.amount(*dynamics, "damping").value_or(0);
    joint.drive.friction = values.amount(*dynamics, "friction").value_or(0);
}

/// A mimic joint's limits are often copied from its leader, whatever the sign. They would then jam it.
void dropLimitsInTheWay(LinkJoint& follower, const Limits& leaders, Notes& notes) {
    const auto& [leader, ratio, offset] = follower.coupling;
    Limits& limits = follower.drive.limits;
    for (const double end : {leaders.low, leaders.high}) {
        const double position = offset.low + (ratio == 0 ? 0 : ratio * end);
        if (position >= limits.low - kRounding && position <= limits.high + kRounding) continue;
        notes.ignored(follower.place, "a mimic joint's limits, where its leader takes it beyond them",
                      inQuotes(follower.name));
        limits = {};
    }
}

/// Two sliders in the plane and a hinge about its normal.
std::vector<LinkJoint> planarJoints(const LinkJoint& joint) {
    const Mat3 axes = toMatrix(turnZOnto(joint.axis));
    std::vector<LinkJoint> joints(3, joint);
    for (int i = 0; i < 3; ++i) {
        joints[i].name += std::array{"_x", "_y", "_turn"}[i];
        joints[i].type = i < 2 ? JointType::Slider : JointType::Hinge;
        joints[i].axis = axes.column[i];
    }
    return joints;
}

}  // namespace

void readUrdfJoint(const Element& element, Link& child, Description& out) {
    LinkJoint joint{element.requiredAttribute("name"), element.place()};
    const std::string type = lowerCase(element.requiredAttribute("type"));
    if (std::ranges::count(kTypes, type) == 0) {
        refuse(joint.place, fmt::format("joint {} has the unknown type {}.{} The types are: {}.", inQuotes(joint.name),
                                        inQuotes(type), didYouMean(type, kTypes), fmt::join(kTypes, ", ")));
    }
    child.pose = UrdfValues(out.notes).origin(element);
    if (type == "floating") child.mount = Link::Mount::Free;
    if (type == "fixed" || type == "floating") return;

    joint.type = type == "prismatic" ? JointType::Slider : type == "spherical" ? JointType::Ball : JointType::Hinge;
    joint.continuous = type == "continuous";
    if (joint.type != JointType::Ball) joint.axis = readAxis(element, joint.name, out.notes);
    if (type != "planar") readLimit(element, joint, out.notes);
    readDynamics(element, joint, out.notes);
    for (const LinkJoint& each : type == "planar" ? planarJoints(joint) : std::vector{joint}) {
        child.joints.push_back(static_cast<int>(out.joints.size()));
        out.joints.push_back(each);
    }
}

void readUrdfMimic(const Element& element, Description& out) {
    const auto placeOf = [&](const std::string& name) {
        const auto found = std::ranges::find(out.joints, name, &LinkJoint::name);
        return found == out.joints.end() || found->type == JointType::Ball
                   ? -1
                   : static_cast<int>(found - out.joints.begin());
    };
    const std::string name = element.requiredAttribute("name");
    const int follower = placeOf(name);
    const auto mimic = follower < 0 ? std::nullopt : element.child("mimic");
    if (!mimic) return;
    UrdfValues values(out.notes);
    const std::string target = mimic->attribute("joint").value_or("");
    const double offset = values.number(*mimic, "offset").value_or(0);
    const Coupling coupling{placeOf(target), values.number(*mimic, "multiplier").value_or(1), {offset, offset}};
    int first = coupling.leader;
    while (first >= 0 && first != follower) first = out.joints[first].coupling.leader;
    const std::string subject = fmt::format("{} of {}", inQuotes(name), inQuotes(target));
    if (coupling.leader < 0) {
        out.notes.ignored(mimic->place(), "a mimic of a joint that is missing or does not move", subject);
    } else if (first == follower) {
        out.notes.ignored(mimic->place(), "a mimic that leads back to its own joint", subject);
    } else {
        out.joints[follower].coupling = coupling;
        dropLimitsInTheWay(out.joints[follower], out.joints[coupling.leader].drive.limits, out.notes);
    }
}

}  // namespace jostle::robot
