#include "engine/collision/broad_phase.h"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <vector>

#include "tests/engine/collision/reference.h"

namespace jostle::test {
namespace {

/// On a grid that floats hold exactly, so that the tree has no rounding to be generous about and boxes often touch.
Bounds randomBounds(Dice& dice) {
    const auto snapped = [](const Vec3& p) { return Vec3{std::floor(p.x), std::floor(p.y), std::floor(p.z)}; };
    const Vec3 low = snapped(dice.inCube(40));
    return {low, low + snapped(absolute(dice.inCube(dice.logBetween(1, 100))))};
}

bool meet(const Bounds& a, const Bounds& b) {
    for (int k = 0; k < 3; ++k) {
        if (a.low[k] > b.high[k] || b.low[k] > a.high[k]) return false;
    }
    return true;
}

/// Bodies of very mixed sizes, most of them drifting.
struct Swarm {
    Dice dice{7};
    Model model;
    std::vector<Placed> bodies;
    std::vector<Twist> steps;
    std::vector<double> reach;

    void addBody(ShapeType type, bool moves) {
        const double size = dice.below(20) == 0 ? 6 : dice.logBetween(0.05, 1.5);
        bodies.push_back({dice.shape(type, size / 4, size), {dice.inCube(3), dice.orientation()}});
        add(model, bodies.back(), moves ? 1 : 0);
        steps.emplace_back();
        reach.push_back(0.002);
    }

    void addBodies(int count) {
        for (int i = 0; i < count; ++i) addBody(static_cast<ShapeType>(1 + dice.below(3)), dice.below(4) > 0);
    }

    void drift() {
        for (int i = 0; i < sizeOf(bodies); ++i) {
            if (dice.below(model.bodies[i].moves() ? 8 : 200) == 0) {
                const double speed = dice.below(2) == 0 ? 0 : dice.logBetween(1e-3, 0.5);
                steps[i] = {dice.inCube(speed), dice.inCube(speed)};
                reach[i] = 0.002 + speed;
            }
            Pose& pose = bodies[i].pose;
            pose = {pose.position + steps[i].linear,
                    normalized(fromRotationVector(steps[i].angular) * pose.orientation)};
        }
    }

    std::vector<BodyPair> pairsBy(BroadPhase& broadPhase) const {
        std::vector<Collider> colliders(bodies.size());
        std::ranges::transform(bodies, colliders.begin(),
                               [](const Placed& b) { return makeCollider(b.shape, b.pose); });
        const auto pairs = broadPhase.update(model, colliders, reach);
        return {pairs.begin(), pairs.end()};
    }

    [[nodiscard]] Bounds boundsOf(int i) const {
        const Placed origin{Shape::sphere(0), {}};
        Bounds bounds;
        for (int k = 0; k < 3; ++k) {
            bounds.low[k] = gapAlong(origin, bodies[i], axisVector(k)) - reach[i];
            bounds.high[k] = reach[i] - gapAlong(origin, bodies[i], -axisVector(k));
        }
        return bounds;
    }

    [[nodiscard]] std::vector<BodyPair> pairsByBruteForce() const {
        std::vector<Bounds> bounds(bodies.size());
        for (int i = 0; i < sizeOf(bodies); ++i) bounds[i] = boundsOf(i);
        const auto reaches = [&](int plane, int i) {
            const Bounds& box = bounds[i];
            return signedDistance(bodies[plane], {Shape::box(box.high - box.low), {0.5 * (box.low + box.high), {}}}) <=
                   reach[plane];
        };
        const auto near = [&](int a, int b) {
            if (bodies[a].shape.type == ShapeType::Plane) return reaches(a, b);
            return bodies[b].shape.type == ShapeType::Plane ? reaches(b, a) : meet(bounds[a], bounds[b]);
        };
        std::vector<BodyPair> pairs;
        for (int a = 0; a < sizeOf(bodies); ++a) {
            for (int b = a + 1; b < sizeOf(bodies); ++b) {
                if ((model.bodies[a].moves() || model.bodies[b].moves()) && near(a, b)) pairs.push_back({a, b});
            }
        }
        for (const Joint& joint : model.joints) {
            std::erase(pairs, BodyPair{std::min(joint.a, joint.b), std::max(joint.a, joint.b)});
        }
        return pairs;
    }
};

}  // namespace

TEST_CASE("the bounds tree finds what brute force finds, as its boxes move", "[collision]") {
    const int count = GENERATE(0, 1, 8, 9, 64, 65, 700);
    Dice dice(6);
    std::vector<Bounds> bounds(2 * static_cast<std::size_t>(count));
    std::ranges::generate(bounds, [&] { return randomBounds(dice); });
    std::vector<int> items(count);
    for (int i = 0; i < count; ++i) items[i] = 2 * i + 1;
    BoundsTree tree;
    tree.build(bounds, items);
    for (int round = 0; round < 100; ++round) {
        const Vec3 endless{HUGE_VAL, HUGE_VAL, HUGE_VAL};
        const Bounds probe = round == 0 ? Bounds{-endless, endless} : randomBounds(dice);
        std::vector<int> found, expected, moved;
        tree.query(probe, found);
        std::ranges::sort(found);
        std::ranges::copy_if(items, std::back_inserter(expected), [&](int i) { return meet(bounds[i], probe); });
        CAPTURE(count, round);
        REQUIRE(found == expected);

        std::ranges::copy_if(items, std::back_inserter(moved), [&](int /*item*/) { return dice.below(8) == 0; });
        for (const int i : moved) bounds[i] = randomBounds(dice);
        tree.update(bounds, moved);
    }
}

TEST_CASE("a used broad phase gives the pairs of a fresh one and of brute force", "[collision]") {
    const auto [count, frames] = GENERATE(std::pair(120, 150), std::pair(1200, 4));  // The second takes several tasks.
    Swarm swarm;
    swarm.addBodies(count / 2);
    swarm.addBody(ShapeType::Plane, false);
    swarm.addBodies(count / 2);
    swarm.addBody(ShapeType::Plane, false);
    BroadPhase used;
    for (int frame = 0; frame < frames; ++frame) {
        CAPTURE(count, frame);
        BroadPhase fresh;
        const std::vector<BodyPair> expected = swarm.pairsByBruteForce();
        REQUIRE(expected.size() > 10);
        REQUIRE(swarm.pairsBy(used) == expected);
        REQUIRE(swarm.pairsBy(fresh) == expected);

        swarm.drift();
        const BodyPair some = expected[swarm.dice.below(sizeOf(expected))];
        if (frame % 5 == 0) swarm.model.joints.push_back({some.b, some.a, {}, {}});
        if (frame % 35 == 1) swarm.model.joints.push_back({kWorld, some.a, {}, {}});
        if (frame % 40 == 30) swarm.addBodies(3);
        if (frame % 40 == 10) {  // Another model with as many bodies.
            for (Body& body : std::span(swarm.model.bodies).first(20)) body.mass = body.moves() ? 0 : 1;
        }
    }
}

TEST_CASE("the broad phase pairs 50,000 balls with their tiles, though one body is far away", "[collision]") {
    constexpr int kSide = 224;
    Model model;
    std::vector<Collider> colliders;
    const auto place = [&](const Shape& shape, const Vec3& position, double mass) {
        add(model, {shape, {position, {}}}, mass);
        colliders.push_back(makeCollider(shape, {position, {}}));
    };
    std::vector<BodyPair> expected;
    for (int x = 0; x < kSide; ++x) {
        for (int y = 0; y < kSide; ++y) {
            expected.push_back({sizeOf(colliders), sizeOf(colliders) + 1});
            place(Shape::box({1, 1, 1}), {1.0 * x, 1.0 * y, 0}, 0);
            place(Shape::sphere(0.3), {1.0 * x, 1.0 * y, 0.8}, 1);
        }
    }
    place(Shape::sphere(0.3), {0, 0, -1e6}, 1);
    BroadPhase broadPhase;
    CHECK(std::ranges::equal(broadPhase.update(model, colliders, std::vector(colliders.size(), 0.002)), expected));
}

}  // namespace jostle::test
