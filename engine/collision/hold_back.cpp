#include "engine/collision/hold_back.h"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "engine/base/parallel.h"
#include "engine/collision/bounds_tree.h"
#include "engine/collision/piece.h"
#include "engine/collision/shape_distance.h"
#include "engine/collision/sweep.h"

namespace jostle {
namespace {

/// A body is held where it overlaps by this share of the thinner one's half width.
constexpr double kHeldDepth = 0.25;

/// Of the rotation vectors that lead from one orientation to another, the nearest to `guess`.
Vec3 turnBetween(const Quat& from, const Quat& to, const Vec3& guess) {
    const Vec3 shortest = toRotationVector(to * conjugate(from));
    if (squaredNorm(guess) < square(kPi / 2) || shortest == Vec3{}) return shortest;
    const Vec3 axis = normalized(shortest);
    return shortest + 2 * kPi * std::round(dot(axis, guess - shortest) / (2 * kPi)) * axis;
}

Leg legBetween(const Pose& from, double start, const Pose& to, double end, const Vec3& spin) {
    const double time = end - start;
    return {start,
            from,
            {(to.position - from.position) / time, turnBetween(from.orientation, to.orientation, time * spin) / time}};
}

bool mayCollide(const Model& model, BodyIndex a, BodyIndex b) {
    const auto joins = [&](BodyIndex one, BodyIndex other) { return std::minmax(one, other) == std::minmax(a, b); };
    return model.bodies[a].filter.accepts(model.bodies[b].filter) &&
           std::ranges::none_of(model.joints, [&](const Joint& joint) { return joins(joint.a, joint.b); }) &&
           std::ranges::none_of(model.excludedPairs, [&](const auto& pair) { return joins(pair.first, pair.second); });
}

/// The step that has just been taken.
struct TakenStep {
    const Model& model;
    std::span<const Pose> startPoses;
    std::span<const Twist> startVelocities;
    std::span<Pose> poses;
    std::span<const Twist> velocities;

    [[nodiscard]] double armOf(BodyIndex i) const {
        const Body& body = model.bodies[i];
        return boundingRadius(body.shape) - body.shape.radius + norm(body.frame.position);
    }

    [[nodiscard]] Vec3 shiftOf(BodyIndex i) const { return poses[i].position - startPoses[i].position; }

    /// The most that turning moved the body's surface, or a little more [m].
    [[nodiscard]] double turningOf(BodyIndex i) const {
        const double spin2 = larger(squaredNorm(startVelocities[i].angular), squaredNorm(velocities[i].angular));
        return spin2 == 0 ? 0 : smaller(std::sqrt(spin2) * model.dt, 2.0) * armOf(i);
    }

    [[nodiscard]] bool isJointed(BodyIndex i) const {
        return std::ranges::any_of(model.joints, [&](const Joint& joint) { return joint.a == i || joint.b == i; });
    }

    /// Whether a blow changed its path, and it went far enough to pass through something.
    [[nodiscard]] bool isSuspect(BodyIndex i) const {
        const Body& body = model.bodies[i];
        if (!body.moves()) return false;
        const double way = norm(shiftOf(i)) + turningOf(i);
        if (way < kAxisPreference || way < halfWidthOf(body.shape)) return false;
        const Vec3 kick = velocities[i].linear - startVelocities[i].linear - model.dt * model.gravity;
        return norm(kick) * model.dt > kFlush;
    }

    [[nodiscard]] Bounds sweptBounds(BodyIndex i) const {
        const Vec3 &from = startPoses[i].position, &to = poses[i].position;
        return grown(merged({from, from}, {to, to}), armOf(i) + model.bodies[i].shape.radius);
    }

    [[nodiscard]] Leg straightLeg(BodyIndex i) const {
        if (model.bodies[i].isStatic()) return {0, poses[i], {}};
        return legBetween(startPoses[i], 0, poses[i], model.dt,
                          0.5 * (startVelocities[i].angular + velocities[i].angular));
    }

    /// The path that one blow would explain: on as it started, and from then to where it ended.
    [[nodiscard]] std::pair<Leg, Leg> bentLegs(BodyIndex i) const {
        const Vec3 change = startVelocities[i].linear - velocities[i].linear;
        const double share = dot(shiftOf(i) / model.dt - velocities[i].linear, change) / (squaredNorm(change) + 1e-30);
        const double time = clamped(share, 0.0, 0.999) * model.dt;
        const Leg first{0, startPoses[i], startVelocities[i]};
        return {first, legBetween(first.poseAt(time), time, poses[i], model.dt, velocities[i].angular)};
    }

    [[nodiscard]] bool isBentPathClear(BodyIndex a, BodyIndex b, double depth) const {
        const auto [firstA, lastA] = bentLegs(a);
        const auto [firstB, lastB] = bentLegs(b);
        const double times[] = {0, smaller(lastA.start, lastB.start), larger(lastA.start, lastB.start), model.dt};
        for (int k = 0; k < 3; ++k) {
            const Mover ofA{model.bodies[a], times[k] < lastA.start ? firstA : lastA};
            const Mover ofB{model.bodies[b], times[k] < lastB.start ? firstB : lastB};
            if (findFirstHit({ofA, ofB, times[k], times[k + 1], depth, depth / 8})) return false;
        }
        return true;
    }

    /// When the solid `b` went into `a`, if it did not stay on the side that it came from.
    [[nodiscard]] std::optional<double> timeOfPassing(BodyIndex a, BodyIndex b) const {
        const Body &bodyA = model.bodies[a], &bodyB = model.bodies[b];
        const double halfA = halfWidthOf(bodyA.shape), halfB = halfWidthOf(bodyB.shape);
        if (norm(shiftOf(b) - shiftOf(a)) + turningOf(a) + turningOf(b) < halfA + halfB) return std::nullopt;
        const auto overlapAt = [&](std::span<const Pose> at) {
            return distanceBetween(bodyA.shape, bodyA.originPose(at[a]), bodyB.shape, bodyB.originPose(at[b]), 0);
        };
        const auto before = overlapAt(startPoses);
        const double depth = kHeldDepth * (halfA > 0 ? smaller(halfA, halfB) : halfB) - (before ? before->gap : 0);
        const Leg legA = straightLeg(a), legB = straightLeg(b);
        const auto hit = findFirstHit({{bodyA, legA}, {bodyB, legB}, 0, model.dt, depth, depth / 8});
        if (!hit) return std::nullopt;
        const auto after = overlapAt(poses);
        if ((after && dot(after->normal, hit->normal) > 0.5) || isBentPathClear(a, b, depth)) return std::nullopt;
        return hit->time;
    }
};

struct Passing {
    double time = HUGE_VAL;
    BodyIndex through = kWorld;
};

/// By free body: the first thing that it went through.
std::map<BodyIndex, Passing> findPassings(const TakenStep& step, std::span<const int> suspects) {
    const Model& model = step.model;
    std::vector<Bounds> bounds(model.bodies.size());
    for (BodyIndex i = 0; i < sizeOf(bounds); ++i) bounds[i] = step.sweptBounds(i);
    BoundsTree tree;
    tree.build(bounds, suspects);

    std::map<BodyIndex, Passing> passings;
    const auto note = [&](BodyIndex body, BodyIndex through, double time) {
        if (!model.bodies[body].moves() || step.isJointed(body)) return;
        if (time < passings[body].time) passings[body] = {time, through};
    };
    std::vector<int> near;
    for (BodyIndex a = 0; a < sizeOf(bounds); ++a) {
        if (model.bodies[a].shape.type == ShapeType::Plane) continue;
        near.clear();
        tree.query(bounds[a], near);
        std::ranges::sort(near);
        for (const BodyIndex b : near) {
            if (b <= a && std::ranges::binary_search(suspects, a)) continue;
            const std::optional<double> time = step.timeOfPassing(a, b);
            if (!time || !mayCollide(model, a, b)) continue;
            note(a, b, *time);
            note(b, a, *time);
        }
    }
    return passings;
}

}  // namespace

void holdBackTunnellers(const Model& model, std::span<const Pose> startPoses, std::span<const Twist> startVelocities,
                        std::span<Pose> poses, std::span<const Twist> velocities) {
    const TakenStep step{model, startPoses, startVelocities, poses, velocities};
    std::vector<int> suspects;
    for (BodyIndex i = 0; i < sizeOf(poses); ++i) {
        if (step.isSuspect(i)) suspects.push_back(i);
    }
    if (suspects.empty()) return;

    const std::map<BodyIndex, Passing> passings = findPassings(step, suspects);
    std::vector<std::pair<BodyIndex, Pose>> held;
    for (const auto& [body, passing] : passings) {
        Pose pose = step.straightLeg(body).poseAt(passing.time);
        // What cannot go back with it carries it along.
        if (!passings.contains(passing.through)) {
            pose = poses[passing.through] * (inverse(step.straightLeg(passing.through).poseAt(passing.time)) * pose);
        }
        held.emplace_back(body, Pose{pose.position, normalized(pose.orientation)});
    }
    for (const auto& [body, pose] : held) poses[body] = pose;
}

}  // namespace jostle
