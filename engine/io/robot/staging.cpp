#include "engine/io/robot/staging.h"

#include <algorithm>
#include <utility>

namespace jostle::robot {
namespace {

/// Left under links that hang from a fixed base, as a share of their reach.
constexpr double kClearance = 0.05;

/// The camera's distance, for each metre of the robot's diagonal.
constexpr double kStandOff = 1.7;
constexpr double kWide = 0.85;          ///< By which width counts less than height, as windows are wide.
constexpr double kSmallestView = 0.05;  ///< [m]

/// The lowest that a part of a tree with a fixed base can get. Sliders with no limits are taken to stay.
double lowestReach(const Description& description, const Assembly& assembly, std::span<const Pose> poses, int part) {
    const std::optional<Shape>& outline = assembly.parts()[part].outline;
    double reach = outline ? norm(outline->halfExtents) + outline->radius : 0;
    Vec3 point = toWorld(poses[part], outline ? outline->center : Vec3{});
    for (int i = part; i >= 0; i = assembly.parts()[i].parent) {
        for (const int index : assembly.head(i).joints) {
            const LinkJoint& joint = description.joints[index];
            const double travel = joint.drive.limits.high - joint.drive.limits.low;
            if (joint.type == JointType::Slider) {
                const double steepness = assembly.parts()[i].parent == assembly.parts()[i].root
                                             ? std::abs(rotate(poses[i].orientation, joint.axis).z)
                                             : 1;
                reach += std::isfinite(travel) ? steepness * travel : 0;
                continue;
            }
            const Vec3 anchor = toWorld(poses[i], joint.anchor);
            reach += norm(anchor - std::exchange(point, anchor));
        }
    }
    return point.z - (1 + kClearance) * reach;
}

/// A robot that holds itself up on its base stands on the floor. Any other fixed one swings clear of it.
double floorUnder(const Description& description, const Assembly& assembly, std::span<const Pose> poses) {
    double fixed = HUGE_VAL, jointed = HUGE_VAL, loose = HUGE_VAL, reach = HUGE_VAL;
    for (int i = 0; i < assembly.size(); ++i) {
        const Part& part = assembly.parts()[i];
        const bool hangs = assembly.moves(i) && !assembly.moves(part.root);
        double& lowest = hangs ? jointed : assembly.moves(i) ? loose : fixed;
        lowest = std::min(lowest, assembly.bounds(i, poses[i]).low.z);
        if (hangs && part.collides) reach = std::min(reach, lowestReach(description, assembly, poses, i));
    }
    const bool limp = description.isWorld && std::ranges::any_of(description.joints, [](const LinkJoint& joint) {
                          return joint.drive.motor.mode != MotorMode::Position && joint.coupling.leader < 0 &&
                                 joint.type != JointType::Slider;
                      });
    const bool standsOnBase = fixed < jointed && !(limp && !assembly.parts()[assembly.mainRoot()].outline);
    return std::min({0.0, fixed, jointed, loose, standsOnBase ? HUGE_VAL : reach});
}

}  // namespace

bool isGround(const Shape& shape) { return shape.type == ShapeType::Plane || shape.type == ShapeType::HeightField; }

Stage stageFor(const Description& description, const Assembly& assembly, const StartPose& start) {
    const std::vector<Pose> poses = assembly.poses(start.positions);
    std::optional<Bounds> seen, solid;
    bool hasGround = false;
    for (int i = 0; i < assembly.size(); ++i) {
        const Part& part = assembly.parts()[i];
        const Bounds bounds = assembly.bounds(i, poses[i]);
        const bool ground = std::ranges::any_of(part.collisions, isGround, &Collision::shape) && !assembly.moves(i);
        hasGround = hasGround || ground;
        const bool isBackdrop = ground || assembly.head(i).mount == Link::Mount::Scenery;
        if (!seen || !isBackdrop) seen = merged(seen.value_or(bounds), bounds);
        if (part.collides) solid = merged(solid.value_or(bounds), bounds);
    }
    Stage stage;
    if (!description.isWorld && !description.baseIsGiven && assembly.moves(0)) {
        stage.lift = -solid.value_or(*seen).low.z;
        stage.floor = 0;
    } else if (!hasGround) {
        stage.floor = floorUnder(description, assembly, poses);
    }
    const Vec3 middle = 0.5 * (seen->low + seen->high) + Vec3{0, 0, stage.lift};
    const double distance =
        kStandOff * std::max(norm(scaled(seen->high - seen->low, {kWide, kWide, 1})), kSmallestView);
    stage.camera = {middle - distance * normalized(description.viewDirection.value_or(Vec3{-0.62, 0.7, -0.36})),
                    middle};
    return stage;
}

}  // namespace jostle::robot
