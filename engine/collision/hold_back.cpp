#include "engine/collision/hold_back.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "engine/base/parallel.h"
#include "engine/base/pooled.h"
#include "engine/collision/bounds_tree.h"
#include "engine/collision/piece.h"
#include "engine/collision/shape_distance.h"
#include "engine/collision/sweep.h"

namespace jostle {
namespace {

// As shares of the thinner body's half width: a pair passes through if it overlaps by this much, and by a little more
// than it did before, and it is held at the last.
constexpr double kThrough = 0.8, kDeeper = 0.05, kHeld = 0.25;

/// A free body whose spin changes by this much [rad] in a step does not turn as it was foreseen to.
constexpr double kTumble = 0.05;

constexpr int kBodiesPerTask = 1024;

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

struct ClosePair {
    BodyIndex a, b;
    double thinner, both;  ///< Their least half width, and the sum of the two [m].
    double before;         ///< Their overlap as the step began [m].

    [[nodiscard]] std::optional<Hit> sweep(Mover ofA, Mover ofB, double from, double until, double share) const {
        const double depth = larger(share * thinner, before + kDeeper * thinner);
        return findFirstHit({ofA, ofB, from, until, depth, kDeeper / 2 * thinner});
    }
};

/// The step that has just been taken.
struct TakenStep {
    const Model& model;
    std::span<const Pose> startPoses;
    std::span<const Twist> startVelocities;
    std::span<const Pose> poses;
    std::span<const Twist> velocities;
    std::span<const char> free;  ///< By body: whether its passings are sought.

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

    /// Whether a blow or a tumble made its path hard to foresee, and it went far enough to pass through something.
    [[nodiscard]] bool isSuspect(BodyIndex i) const {
        const Body& body = model.bodies[i];
        if (free[i] == 0) return false;
        const double way = norm(shiftOf(i)) + turningOf(i);
        if (way < kAxisPreference || way < halfWidthOf(body.shape)) return false;
        const Vec3 kick = velocities[i].linear - startVelocities[i].linear - model.dt * model.gravity;
        const Vec3 tumble = velocities[i].angular - startVelocities[i].angular;
        return norm(kick) * model.dt > kFlush || norm(tumble) * model.dt > kTumble ||
               norm(velocities[i].angular) * model.dt > kPi;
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

    [[nodiscard]] bool isBentPathClear(const ClosePair& pair) const {
        const BodyIndex a = pair.a, b = pair.b;
        const auto [firstA, lastA] = bentLegs(a);
        const auto [firstB, lastB] = bentLegs(b);
        const double times[] = {0, smaller(lastA.start, lastB.start), larger(lastA.start, lastB.start), model.dt};
        for (int k = 0; k < 3; ++k) {
            const Mover ofA{model.bodies[a], times[k] < lastA.start ? firstA : lastA};
            const Mover ofB{model.bodies[b], times[k] < lastB.start ? firstB : lastB};
            if (pair.sweep(ofA, ofB, times[k], times[k + 1], kThrough)) return false;
        }
        return true;
    }

    [[nodiscard]] std::optional<ShapeDistance> overlapAt(std::span<const Pose> at, BodyIndex a, BodyIndex b) const {
        const Body &bodyA = model.bodies[a], &bodyB = model.bodies[b];
        return distanceBetween(bodyA.shape, bodyA.originPose(at[a]), bodyB.shape, bodyB.originPose(at[b]), 0);
    }

    /// Empty unless the two moved far enough against each other to pass through. `b` is a solid.
    [[nodiscard]] std::optional<ClosePair> closePair(BodyIndex a, BodyIndex b) const {
        const double halfA = halfWidthOf(model.bodies[a].shape), halfB = halfWidthOf(model.bodies[b].shape);
        if (norm(shiftOf(b) - shiftOf(a)) + turningOf(a) + turningOf(b) < halfA + halfB) return std::nullopt;
        const auto before = overlapAt(startPoses, a, b);
        return ClosePair{a, b, halfA > 0 ? smaller(halfA, halfB) : halfB, halfA + halfB, before ? -before->gap : 0};
    }

    /// When they went into each other, unless they were stopped soon after.
    [[nodiscard]] std::optional<double> timeOfPassing(const ClosePair& pair) const {
        const BodyIndex a = pair.a, b = pair.b;
        const Leg legA = straightLeg(a), legB = straightLeg(b);
        const Mover ofA{model.bodies[a], legA}, ofB{model.bodies[b], legB};
        const auto hit = pair.sweep(ofA, ofB, 0, model.dt, kThrough);
        if (!hit) return std::nullopt;
        const auto after = overlapAt(poses, a, b);
        if (after && after->gap > -kThrough * pair.both && dot(after->normal, hit->normal) > 0.5) return std::nullopt;
        return pair.sweep(ofA, ofB, 0, hit->time, kHeld).value_or(*hit).time;
    }
};

/// The result lasts until the thread's next call.
std::span<const ClosePair> findClosePairs(const TakenStep& step, std::span<const int> suspects) {
    struct Scratch {
        std::vector<Bounds> bounds;
        BoundsTree tree;
        Collector<ClosePair> collector;
        std::vector<ClosePair> pairs;
    };
    thread_local Scratch threadScratch;
    Scratch& scratch = threadScratch;
    scratch.bounds.resize(step.poses.size());
    forEach(sizeOf(step.poses), kBodiesPerTask, [&](BodyIndex i) { scratch.bounds[i] = step.sweptBounds(i); });
    scratch.tree.build(scratch.bounds, suspects);

    const auto search = [&](int begin, int end, std::vector<ClosePair>& out) {
        thread_local std::vector<int> near;
        for (BodyIndex a = begin; a < end; ++a) {
            if (step.model.bodies[a].shape.type == ShapeType::Plane) continue;
            near.clear();
            scratch.tree.query(scratch.bounds[a], near);
            std::ranges::sort(near);
            for (const BodyIndex b : near) {
                if (b <= a && std::ranges::binary_search(suspects, a)) continue;
                if (const auto pair = step.closePair(a, b)) out.push_back(*pair);
            }
        }
    };
    scratch.collector.collect(sizeOf(step.poses), kBodiesPerTask, scratch.pairs, search);
    return scratch.pairs;
}

struct Passing {
    double time = HUGE_VAL;
    BodyIndex through = kWorld;
    bool blocked = false;  ///< Nor could it have got round by a ricochet.
};

/// By free body: the first thing that it went through.
PooledMap<BodyIndex, Passing> findPassings(const TakenStep& step, std::span<const ClosePair> pairs) {
    PooledMap<BodyIndex, Passing> passings;
    const auto note = [&](BodyIndex body, BodyIndex through, double time) {
        if (step.free[body] != 0 && time < passings[body].time) passings[body] = {time, through};
    };
    for (const ClosePair& pair : pairs) {
        const std::optional<double> time = step.timeOfPassing(pair);
        if (!time || !mayCollide(step.model, pair.a, pair.b)) continue;
        note(pair.a, pair.b, *time);
        note(pair.b, pair.a, *time);
    }
    for (const ClosePair& pair : pairs) {
        for (const BodyIndex body : {pair.a, pair.b}) {
            const auto found = passings.find(body);
            if (found == passings.end() || found->second.blocked) continue;
            found->second.blocked = mayCollide(step.model, pair.a, pair.b) && !step.isBentPathClear(pair);
        }
    }
    std::erase_if(passings, [](const auto& entry) { return !entry.second.blocked; });
    return passings;
}

}  // namespace

std::vector<Passage> findPassages(const Model& model, std::span<const Pose> startPoses,
                                  std::span<const Twist> startVelocities, std::span<const Pose> poses,
                                  std::span<const Twist> velocities, std::span<const int> suspects) {
    std::vector<char> sought(poses.size());
    for (const int body : suspects) sought[body] = 1;
    const TakenStep step{model, startPoses, startVelocities, poses, velocities, sought};
    std::vector<Passage> passages;
    for (const auto& [body, passing] : findPassings(step, findClosePairs(step, suspects))) {
        passages.push_back({body, passing.through});
    }
    return passages;
}

void holdBackTunnellers(const Model& model, std::span<const Pose> startPoses, std::span<const Twist> startVelocities,
                        std::span<Pose> poses, std::span<const Twist> velocities) {
    thread_local std::vector<char> free;
    free.resize(poses.size());
    std::ranges::transform(model.bodies, free.begin(), &Body::moves);
    for (const Joint& joint : model.joints) {
        for (const BodyIndex body : {joint.a, joint.b}) {
            if (body != kWorld) free[body] = 0;
        }
    }
    const TakenStep step{model, startPoses, startVelocities, poses, velocities, free};
    thread_local std::vector<int> suspects;
    suspects.clear();
    for (BodyIndex i = 0; i < sizeOf(poses); ++i) {
        if (step.isSuspect(i)) suspects.push_back(i);
    }
    if (suspects.empty()) return;

    const PooledMap<BodyIndex, Passing> passings = findPassings(step, findClosePairs(step, suspects));
    PooledVector<std::pair<BodyIndex, Pose>> held;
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
