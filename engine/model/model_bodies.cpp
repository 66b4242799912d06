// How a Model takes in bodies, and what it refuses.
#include <algorithm>

#include "engine/model/body_frames.h"
#include "engine/model/checks.h"
#include "engine/model/mass_properties.h"
#include "engine/model/model.h"
#include "engine/model/principal_axes.h"

namespace jostle {
namespace {

/// A tensor that was written down to a few digits may break its rules by these shares.
constexpr double kAsymmetry = 1e-6, kTriangleSlack = 0.01;

/// A shape's centre of mass within this share of its size from its origin is there.
constexpr double kCentered = 1e-12;

/// How near to its start a looping path must end [m], [rad].
constexpr double kLoopSlack = 1e-6;

constexpr double kCarrierMass = 1e-9, kCarrierRadius = 0.05;  ///< [kg], [m]

void checkKind(const BodySpec& spec) {
    checkSize(spec.shape);
    require(isAmount(spec.mass), "the mass must be finite, and cannot be negative");
    require(spec.mass == 0 || !spec.kinematic, "a kinematic body cannot have a mass");
    require(spec.mass == 0 || spec.shape.isSolid(),
            "a plane, a mesh or a height field cannot have a mass; make it static or kinematic, or use a hull");
    require(spec.kinematic || spec.path.keyframes.empty(), "only a kinematic body can follow a path");
    checkVelocity(spec.velocity);
}

Path checkedPath(Path path, const Pose& start) {
    if (path.keyframes.empty()) return path;
    const bool underWay = path.keyframes.front().time < 0;
    require(path.keyframes.back().time > 0, "the path's times must be positive and rise");
    double time = underWay ? -HUGE_VAL : 0;
    for (Keyframe& keyframe : path.keyframes) {
        require(keyframe.time > time && std::isfinite(keyframe.time), "the path's times must be positive and rise");
        time = keyframe.time;
        keyframe.pose = checkedPose(keyframe.pose);
    }
    if (path.loop) {
        const Pose beginning = underWay ? path.keyframes.front().pose : start;
        Pose& end = path.keyframes.back().pose;
        const Pose jump = inverse(beginning) * end;
        require(norm(jump.position) <= kLoopSlack && 2 * norm(jump.orientation.v) <= kLoopSlack,
                "a path that loops must end at the body's initial pose, or the body would jump");
        end = beginning;
    }
    return path;
}

PrincipalAxes checkedAxes(const Mat3& tensor) {
    const auto& [x, y, z] = tensor.column;
    require(isFinite(x) && isFinite(y) && isFinite(z), "the inertia must be finite");
    require(norm(Vec3{x.y - y.x, y.z - z.y, z.x - x.z}) <= kAsymmetry * norm(Vec3{x.x, y.y, z.z}),
            "the inertia tensor must be symmetric");
    const double xy = (x.y + y.x) / 2, yz = (y.z + z.y) / 2, zx = (z.x + x.z) / 2;
    const PrincipalAxes axes = principalAxesOf({{{x.x, xy, zx}, {xy, y.y, yz}, {zx, yz, z.z}}});
    const auto [a, b, c] = axes.moments;
    const double largest = std::max({a, b, c});
    require(std::min({a, b, c}) > 0, "the inertia must be positive about every axis");
    require(largest <= (1 + kTriangleSlack) * (a + b + c - largest),
            "no real body has this inertia: one principal moment exceeds the sum of the other two");
    return axes;
}

/// Gives a moving body its moments and its frame.
void distributeMass(const BodySpec& spec, Body& body) {
    MassProperties own = massPropertiesOf(spec.shape);
    require(spec.inertia || boundingRadius(spec.shape) > 0, "the shape has no size");
    if (norm(own.centerOfMass) <= kCentered * boundingRadius(spec.shape)) own.centerOfMass = {};
    const Vec3 center = spec.centerOfMass.value_or(own.centerOfMass);
    require(isInRange(center), "the centre of mass must be finite, and within 1e12 m");
    const PrincipalAxes axes = checkedAxes(spec.inertia.value_or(own.unitInertia));
    body.inertia = spec.inertia ? axes.moments : spec.mass * axes.moments;
    body.framesDiffer = center != Vec3{} || axes.orientation.v != Vec3{};
    if (body.framesDiffer) body.frame = inverse({center, axes.orientation});
}

}  // namespace

BodyIndex Model::addBody(const BodySpec& spec) {
    checkKind(spec);
    require(spec.material >= 0 && spec.material < std::ssize(materials), "the material does not exist");
    const Pose origin = checkedPose(spec.pose);
    Path path = checkedPath(spec.path, origin);
    Body body{spec.shape, spec.mass, {}, spec.material, spec.filter, spec.kinematic};
    if (body.moves()) distributeMass(spec, body);

    const Pose pose = body.framesDiffer ? origin * inverse(body.frame) : origin;
    const auto index = static_cast<BodyIndex>(bodies.size());
    info.push_back({spec.name, spec.color, pose, body.isStatic() ? Twist{} : massVelocity(body, pose, spec.velocity)});
    info.back().thrown = spec.thrown;
    bodies.push_back(std::move(body));
    if (!path.keyframes.empty()) paths.emplace_back(index, std::move(path));
    return index;
}

BodyIndex Model::addCarrier(const std::string& name, const Pose& pose) {
    BodySpec spec{name, Shape::sphere(kCarrierRadius), kCarrierMass, 0, pose, {}, {}};
    spec.filter = {0, 0};
    const BodyIndex index = addBody(spec);
    info[index].carrier = true;
    return index;
}

}  // namespace jostle
