#include "engine/collision/narrow_phase.h"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <vector>

#include "engine/collision/overlap_finder.h"
#include "tests/engine/collision/reference.h"

namespace jostle::test {
namespace {

using enum ShapeType;
using collision::kSameNormal;

/// Rounding, and what the reference's searches leave [m].
constexpr double kExact = 2e-7;

/// A point of a manifold on the two surfaces, in the world frame.
struct Touch {
    Vec3 onA, onB, normal;
    double gap;
};

std::vector<Touch> touches(const Placed& a, const Placed& b, double margin) {
    Manifold manifold;
    collideShapes(makeCollider(a.shape, a.pose), makeCollider(b.shape, b.pose), margin, manifold);
    std::vector<Touch> out;
    for (const ManifoldPoint& p : std::span(manifold.points, manifold.count)) {
        out.push_back({toWorld(a.pose, p.onB - (p.distance - a.shape.radius) * p.normal),
                       toWorld(a.pose, p.onB - b.shape.radius * p.normal), rotate(a.pose.orientation, p.normal),
                       p.distance - a.shape.radius - b.shape.radius});
    }
    return out;
}

/// How far the points of one manifold are from those of another.
double mismatch(const std::vector<Touch>& these, const std::vector<Touch>& those) {
    double worst = these.size() == those.size() ? 0 : HUGE_VAL;
    for (const Touch& p : these) {
        double least = HUGE_VAL;
        for (const Touch& q : those) least = std::min(least, norm(p.onA - q.onA) + norm(p.onB - q.onB));
        worst = std::max(worst, least);
    }
    return worst;
}

Placed moved(const Placed& body, const Pose& by) {
    return {body.shape, {toWorld(by, body.pose.position), by.orientation * body.pose.orientation}};
}

/// Holds a pair's manifold against the reference.
void checkManifold(const Placed& a, const Placed& b, double margin) {
    const double truth = signedDistance(a, b);
    const double tolerance = kExact + (a.shape.type == Box && b.shape.type == Box ? kAxisPreference : 0);
    const std::vector<Touch> points = touches(a, b, margin);
    CAPTURE(truth, margin, points.size());
    if (points.empty()) {
        REQUIRE(truth >= margin - tolerance);
        return;
    }
    for (const Touch& p : points) {
        REQUIRE(std::abs(norm(p.normal) - 1) < 1e-9);
        REQUIRE(p.gap < margin + kExact);
        REQUIRE(p.gap >= truth - tolerance);
        const Vec3 coreA = p.onA - a.shape.radius * p.normal, coreB = p.onB + b.shape.radius * p.normal;
        REQUIRE(std::abs(signedDistance(a, coreA) + a.shape.radius) < 2 * kFlush);
        REQUIRE(std::abs(signedDistance(b, coreB) + b.shape.radius) < 2 * kFlush);
    }
    REQUIRE(std::ranges::min(points, {}, &Touch::gap).gap <= truth + tolerance);
    // No way out is shorter than along the normal of a deepest point.
    if (truth > -tolerance) return;
    const double lever = kSameNormal * 2 * norm(b.shape.halfExtents) * static_cast<int>(b.shape.type == Capsule);
    REQUIRE(std::ranges::any_of(points, [&](const Touch& p) {
        return p.gap <= truth + tolerance && gapAlong(a, b, p.normal) >= truth - tolerance - lever;
    }));
}

/// Draws b out of a along a random line until they are `gap` apart, unless they are farther already.
void bringToGap(Dice& dice, const Placed& a, Placed& b, double gap) {
    const Vec3 direction = a.shape.type == Plane ? rotate(a.pose.orientation, {0, 0, 1}) : dice.direction();
    Vec3 near = b.pose.position, far = near + (2 * (boundingRadius(a.shape) + boundingRadius(b.shape)) + 1) * direction;
    for (int i = 0; i < 36; ++i) {
        b.pose.position = 0.5 * (near + far);
        (touches(a, b, gap).empty() ? far : near) = b.pose.position;
    }
}

std::pair<ShapeType, ShapeType> everyPairOfTypes() {
    return GENERATE(std::pair(Plane, Box), std::pair(Plane, Capsule), std::pair(Plane, Sphere), std::pair(Box, Box),
                    std::pair(Box, Capsule), std::pair(Box, Sphere), std::pair(Capsule, Capsule),
                    std::pair(Capsule, Sphere), std::pair(Sphere, Sphere));
}

/// Boxes have by far the most cases.
int trialsFor(ShapeType a, ShapeType b, int trials) { return a == Plane || b == Sphere ? trials / 10 : trials; }

std::pair<Placed, Placed> nearPair(Dice& dice, ShapeType typeA, ShapeType typeB, double least, double most) {
    const Placed a{dice.shape(typeA, least, most), {dice.inCube(1), dice.orientation()}};
    const Vec3 inside = scaled(dice.inCube(1), a.shape.halfExtents) + dice.inCube(a.shape.radius / 2);
    Placed b{dice.shape(typeB, least, most), {toWorld(a.pose, inside), dice.orientation()}};
    const double size = dice.logBetween(1e-7, 0.3);
    if (dice.below(5) > 0) bringToGap(dice, a, b, dice.below(2) == 0 ? size : -size);
    return {a, b};
}

Quat quarterTurns(Dice& dice) {
    Quat turn;
    for (int axis = 0; axis < 3; ++axis) {
        turn = fromRotationVector(axisVector(axis, dice.below(4) * kQuarterTurn)) * turn;
    }
    return turn;
}

const Quat kAlongX = fromRotationVector({0, kQuarterTurn, 0});

}  // namespace

TEST_CASE("every pair of shapes agrees with slow geometry", "[collision]") {
    const auto [typeA, typeB] = everyPairOfTypes();
    // The second range has slivers, and grains on slabs.
    const auto [least, most] = GENERATE(std::pair(0.1, 1.0), std::pair(1e-3, 100.0));
    Dice dice(1);
    for (int trial = 0; trial < trialsFor(typeA, typeB, 2000); ++trial) {
        CAPTURE(typeA, typeB, least, trial);
        const auto [a, b] = nearPair(dice, typeA, typeB, least, most);
        checkManifold(a, b, dice.logBetween(1e-4, 1));
    }
}

TEST_CASE("touching, coincident, flush, parallel and crossed shapes agree with slow geometry", "[collision]") {
    const auto [typeA, typeB] = everyPairOfTypes();
    Dice dice(2);
    // Sizes and places on one grid make every coincidence common. Two in three pairs are then disturbed a little.
    const auto onGrid = [&](int low, int high) { return 0.25 * (low + dice.below(high - low + 1)); };
    const auto shape = [&](ShapeType type) {
        const Vec3 half{onGrid(1, 3), onGrid(1, 3), onGrid(0, 3)};
        if (type == Box) return Shape::box(2.0 * half + Vec3{0, 0, 0.5});
        return Shape{type, {0, 0, type == Capsule ? half.z : 0}, type == Plane ? 0 : half.x};
    };
    for (int trial = 0; trial < trialsFor(typeA, typeB, 6000); ++trial) {
        CAPTURE(typeA, typeB, trial);
        const Placed a{shape(typeA), {}};
        const int range = dice.below(6);
        Placed b{shape(typeB),
                 {{onGrid(-range, range), onGrid(-range, range), onGrid(-range, range)}, quarterTurns(dice)}};
        if (dice.below(4) == 0) {
            b.pose.orientation = fromRotationVector({0, 0, dice.below(8) * kQuarterTurn / 4}) * b.pose.orientation;
        }
        if (dice.below(3) > 0) {
            b.pose.position += dice.inCube(dice.logBetween(1e-13, 1e-3));
            b.pose.orientation = fromRotationVector(dice.inCube(dice.logBetween(1e-13, 1e-2))) * b.pose.orientation;
        }
        const Pose frame = trial % 2 == 0 ? Pose{} : Pose{dice.inCube(1), dice.orientation()};
        checkManifold(moved(a, frame), moved(b, frame), trial % 3 == 0 ? 0.6 : 0.004);
    }
}

TEST_CASE("a manifold moves with its pair, even 50 km from the origin", "[collision]") {
    const auto [typeA, typeB] = everyPairOfTypes();
    Dice dice(3);
    for (int trial = 0; trial < trialsFor(typeA, typeB, 1000); ++trial) {
        CAPTURE(typeA, typeB, trial);
        const auto [a, b] = nearPair(dice, typeA, typeB, 0.1, 1);
        const Pose by{(trial % 2 == 0 ? 1.0 : 5e4) * dice.direction(), dice.orientation()};
        std::vector<Touch> there = touches(moved(a, by), moved(b, by), 0.05);
        for (Touch& p : there) p = {toBody(by, p.onA), toBody(by, p.onB), {}, p.gap};
        REQUIRE(mismatch(touches(a, b, 0.05), there) < 1e-7);
    }
}

TEST_CASE("the overlap finder measures a pair exactly, in either order", "[collision]") {
    const auto [typeA, typeB] = everyPairOfTypes();
    Dice dice(4);
    OverlapFinder finder;
    const auto measure = [&](const Placed& first, const Placed& second) {
        Model model;
        for (const Placed& body : {first, second}) add(model, body, body.shape.type == Plane ? 0 : 1);
        const auto found = finder.find(model, std::vector{first.pose, second.pose}, 100);
        REQUIRE(found.size() == 1);
        return found[0];
    };
    for (int trial = 0; trial < trialsFor(typeA, typeB, 500); ++trial) {
        CAPTURE(typeA, typeB, trial);
        const auto [a, b] = nearPair(dice, typeA, typeB, 0.1, 1);
        const PairDistance ab = measure(a, b), ba = measure(b, a);
        const double truth = signedDistance(a, b);
        const double tolerance = kExact + (truth > 0 && typeA == Box && typeB == Box ? kAxisPreference : 0);
        REQUIRE(std::abs(ab.gap - truth) < tolerance);
        REQUIRE(std::abs(ba.gap - truth) < tolerance);
        REQUIRE(norm(ab.normal + ba.normal) < 1e-6);
        REQUIRE(norm(ab.position - ba.position) < 1e-6);
    }
}

TEST_CASE("resting shapes get a full set of points, which stay put", "[collision]") {
    struct Rest {
        const char* name;
        Placed a, b;
        std::size_t points;
    };
    const Shape cube = Shape::box({1, 1, 1}), rod = Shape::capsule(0.1, 0.6), pole = Shape::capsule(0.1, 3);
    const Quat yaw = fromRotationVector({0, 0, 0.05}), eighth = fromRotationVector({0, 0, kQuarterTurn / 2});
    const double overEdge = 0.5 + 0.1 * std::sqrt(0.5);
    const Rest rest = GENERATE_COPY(values<Rest>({
        {"box on a plane", {Shape::plane(), {}}, {cube, {{0, 0, 0.5}, yaw}}, 4},
        {"flush boxes", {cube, {}}, {cube, {{0, 0, 1}, {}}}, 4},
        {"boxes in a wall", {cube, {}}, {cube, {{0.52, 0, 1}, {}}}, 4},
        {"boxes a little turned", {cube, {}}, {cube, {{0.01, 0.02, 1}, yaw}}, 4},
        {"boxes that share a regular octagon", {cube, {}}, {cube, {{0, 0, 1}, eighth}}, 4},
        {"grain on a slab",
         {Shape::box({200, 200, 1}), {}},
         {Shape::box({0.002, 0.002, 0.002}), {{70, 3, 0.501}, yaw}},
         4},
        {"slab on a post", {cube, {}}, {Shape::box({9, 9, 0.002}), {{1, 2, 0.501}, yaw}}, 4},
        {"crossed beams", {Shape::box({5, 0.1, 0.1}), {}}, {Shape::box({0.1, 5, 0.1}), {{1, 1, 0.1}, {}}}, 4},
        {"box on its edge",
         {cube, {}},
         {cube, {{0.2, 0, 0.5 + std::sqrt(0.5)}, fromRotationVector({kQuarterTurn / 2, 0, 0})}},
         2},
        {"capsule on a plane", {Shape::plane(), {}}, {rod, {{0, 0, 0.1}, kAlongX}}, 2},
        {"capsule of no length", {Shape::plane(), {}}, {Shape::capsule(0.1, 0), {{0, 0, 0.1}, kAlongX}}, 1},
        {"capsule on a box", {cube, {}}, {rod, {{0, 0, 0.6}, yaw * kAlongX}}, 2},
        {"capsule over both sides of a box", {cube, {}}, {pole, {{0.2, 0.1, 0.6}, yaw * kAlongX}}, 2},
        {"capsule over one side of a box", {cube, {}}, {rod, {{0.4, 0, 0.6}, kAlongX}}, 2},
        {"capsule along an edge", {cube, {}}, {pole, {{0, overEdge, overEdge}, kAlongX}}, 2},
        {"capsules side by side", {rod, {}}, {rod, {{0.2, 0, 0}, {}}}, 2},
        {"staggered capsules", {rod, {}}, {rod, {{0.2, 0, 0.2}, {}}}, 2},
        {"capsule on a longer one", {pole, {}}, {rod, {{0.2, 0, 0.2}, {}}}, 2},
        {"crossed capsules", {rod, {}}, {rod, {{0, 0.2, 0}, kAlongX}}, 1},
        {"capsules end to end", {rod, {}}, {rod, {{0, 0, 0.8}, {}}}, 1},
    }));
    CAPTURE(rest.name);
    const std::vector<Touch> still = touches(rest.a, rest.b, 0.004);
    REQUIRE(still.size() == rest.points);
    Dice dice(5);
    for (int trial = 0; trial < 200; ++trial) {
        const double size = dice.logBetween(1e-15, 1e-7);
        Placed b = rest.b;
        b.pose = {b.pose.position + dice.inCube(size), fromRotationVector(dice.inCube(size)) * b.pose.orientation};
        CAPTURE(size);
        REQUIRE(mismatch(still, touches(rest.a, b, 0.004)) < 2e-5);
    }
}

TEST_CASE("boxes that cross at their edges get points where a face is about to land", "[collision]") {
    // A plank lies askew over the edge of a block, tilted by 0.2 rad, with its raised end above the block.
    const Placed block{Shape::box({1, 1, 1}), {}};
    const Quat tilt =
        fromRotationVector({0, 0.2, 0}) * fromRotationVector({0, 0, 0.3}) * fromRotationVector({0.1, 0, 0});
    Placed plank{Shape::box({0.6, 0.2, 0.1}), {{0.5, 0, 0.6}, tilt}};
    for (int i = 0; i < 20; ++i) plank.pose.position.z -= signedDistance(block, plank);
    REQUIRE(touches(block, plank, 0.001).size() == 1);

    const std::vector<Touch> points = touches(block, plank, 0.1);
    for (const double side : {-0.1, 0.1}) {
        const Vec3 corner = toWorld(plank.pose, {-0.3, side, -0.05});
        CHECK(std::ranges::any_of(points, [&](const Touch& p) { return norm(p.onB - corner) < 2 * kFlush; }));
    }
}

TEST_CASE("a narrow margin leaves out only the points beyond it", "[collision]") {
    Dice dice(11);
    int several = 0;
    for (int trial = 0; trial < 3000; ++trial) {
        const auto [a, b] = nearPair(dice, Box, Box, 0.1, 1);
        const double margin = dice.logBetween(1e-3, 0.1);
        std::vector<Touch> wide = touches(a, b, 10);
        // A face with more than four points gives up some, and not always the farthest. In deep overlap it may
        // then lose others, which claim too much depth.
        if (wide.size() == kMaxPairContacts || std::ranges::min(wide, {}, &Touch::gap).gap < -0.02) continue;
        std::erase_if(wide, [&](const Touch& p) { return p.gap >= margin; });
        several += static_cast<int>(wide.size() > 1);
        CAPTURE(trial);
        REQUIRE(mismatch(wide, touches(a, b, margin)) < 1e-9);
    }
    CHECK(several > 100);
}

}  // namespace jostle::test
