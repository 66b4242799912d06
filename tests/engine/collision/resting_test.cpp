// The manifolds of shapes that lie on each other.
#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <vector>

#include "engine/collision/convex_pair.h"
#include "tests/engine/collision/manifold_checks.h"

namespace jostle::test {
namespace {

struct Rest {
    const char* name;
    Placed a, b;
    std::size_t points;
};

const Quat kAlongX = fromRotationVector({0, kQuarterTurn, 0}), kAlongY = fromRotationVector({kQuarterTurn, 0, 0});
const Placed kFloor{Shape::plane(), {}};

/// Each point is matched by name, so it must keep both its name and its place.
double shiftByName(const std::vector<Touch>& before, const std::vector<Touch>& after) {
    double worst = before.size() == after.size() ? 0 : HUGE_VAL;
    for (const Touch& p : before) {
        const auto same = std::ranges::find(after, p.feature, &Touch::feature);
        worst = std::max(worst, same == after.end() ? HUGE_VAL : norm(same->onA - p.onA) + norm(same->onB - p.onB));
    }
    return worst;
}

void checkResting(const std::vector<Rest>& rests) {
    for (const Rest& rest : rests) {
        CAPTURE(rest.name, rest.a.shape.type, rest.b.shape.type);
        CHECK(faultOf(rest.a, rest.b, 0.004) == kNoFault);
        const std::vector<Touch> still = touches(rest.a, rest.b, 0.004);
        CHECK(still.size() == rest.points);
        Dice dice(5);
        double worst = 0;
        for (int trial = 0; trial < 200; ++trial) {
            const double size = dice.logBetween(1e-15, 1e-7);
            Placed b = rest.b;
            b.pose = {b.pose.position + dice.inCube(size), fromRotationVector(dice.inCube(size)) * b.pose.orientation};
            worst = std::max(worst, shiftByName(still, touches(rest.a, b, 0.004)));
        }
        CHECK(worst < 2e-5);
    }
}

}  // namespace

TEST_CASE("resting boxes, hulls shaped like them and capsules get a full set of points, which stay put",
          "[collision]") {
    const auto box = GENERATE(&Shape::box, &hullOfBox);
    const Shape cube = box({1, 1, 1}), rod = Shape::capsule(0.1, 0.6), pole = Shape::capsule(0.1, 3);
    const Quat yaw = fromRotationVector({0, 0, 0.05}), eighth = fromRotationVector({0, 0, kQuarterTurn / 2});
    const double overEdge = 0.5 + 0.1 * std::sqrt(0.5);
    checkResting({
        {"box on a plane", {Shape::plane(), {}}, {cube, {{0, 0, 0.5}, yaw}}, 4},
        {"flush boxes", {cube, {}}, {cube, {{0, 0, 1}, {}}}, 4},
        {"boxes in a wall", {cube, {}}, {cube, {{0.52, 0, 1}, {}}}, 4},
        {"boxes a little turned", {cube, {}}, {cube, {{0.01, 0.02, 1}, yaw}}, 4},
        {"boxes that share a regular octagon", {cube, {}}, {cube, {{0, 0, 1}, eighth}}, 4},
        {"grain on a slab", {box({200, 200, 1}), {}}, {box({0.002, 0.002, 0.002}), {{70, 3, 0.501}, yaw}}, 4},
        {"slab on a post", {cube, {}}, {box({9, 9, 0.002}), {{1, 2, 0.501}, yaw}}, 4},
        {"crossed beams", {box({5, 0.1, 0.1}), {}}, {box({0.1, 5, 0.1}), {{1, 1, 0.1}, {}}}, 4},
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
    });
}
TEST_CASE("resting cylinders get a full set of points, which stay put", "[collision]") {
    const Shape cube = GENERATE(Shape::box({1, 1, 1}), hullOfBox({1, 1, 1}));
    const Shape can = Shape::cylinder(0.1, 0.4), drum = Shape::cylinder(1, 1), pipe = Shape::cylinder(0.1, 3);
    const Shape triangle = triangleShape({-1, -1, 0}, {1, -1, 0}, {0, 1, 0});
    const Quat yaw = fromRotationVector({0, 0, 0.3}), tilt = fromRotationVector({0.5, 0, 0});
    const double overEdge = 0.5 + 0.1 * std::sqrt(0.5), onRim = 0.2 * std::cos(0.5) + 0.1 * std::sin(0.5);
    checkResting({
        {"cap on a plane", kFloor, {can, {{0, 0, 0.2}, yaw}}, 4},
        {"side on a plane", kFloor, {can, {{0, 0, 0.1}, yaw * kAlongX}}, 2},
        {"rim on a plane", kFloor, {can, {{0, 0, onRim}, tilt}}, 1},
        {"cap on a face", {cube, {}}, {can, {{0.1, 0.2, 0.7}, yaw}}, 4},
        {"cap over an edge", {cube, {}}, {can, {{0.48, 0.2, 0.7}, yaw}}, 4},
        {"cap over a whole face", {cube, {}}, {drum, {{0.1, 0, 1}, yaw}}, 4},
        {"face on a cap", {can, {}}, {cube, {{0.1, 0.2, 0.7}, yaw}}, 4},
        {"side on a face", {cube, {}}, {can, {{0.1, 0, 0.6}, yaw * kAlongX}}, 2},
        {"side over two edges", {cube, {}}, {pipe, {{0.1, 0, 0.6}, yaw * kAlongX}}, 2},
        {"side along an edge", {cube, {}}, {pipe, {{0, overEdge, overEdge}, kAlongX}}, 2},
        {"short side along an edge", {cube, {}}, {can, {{0.1, overEdge, overEdge}, kAlongX}}, 2},
        {"rim on a face", {cube, {}}, {can, {{0, 0, 0.5 + onRim}, tilt}}, 1},
        {"flush caps", {can, {}}, {can, {{0, 0, 0.4}, yaw}}, 4},
        {"caps a little off centre", {can, {}}, {can, {{0.001, 0.002, 0.4}, yaw}}, 4},
        {"caps far off centre", {can, {}}, {can, {{0.05, 0.12, 0.4}, yaw}}, 4},
        {"small cap on a large one", {drum, {}}, {can, {{0.3, 0.4, 0.7}, yaw}}, 4},
        {"large cap on a small one", {can, {}}, {drum, {{0.03, 0.04, 0.7}, yaw}}, 4},
        {"side on a cap", {drum, {}}, {pipe, {{0.1, 0.2, 0.6}, kAlongX}}, 2},
        {"side by side", {can, {}}, {can, {{0.12, 0.16, 0}, yaw}}, 2},
        {"staggered", {can, {}}, {can, {{0.12, 0.16, 0.25}, yaw}}, 2},
        {"crossed", {can, {}}, {can, {{0, 0.2, 0.05}, kAlongX}}, 1},
        {"capsule alongside", {pipe, {}}, {Shape::capsule(0.1, 0.5), {{0.12, 0.16, 0.2}, {}}}, 2},
        {"capsule on a cap", {drum, {}}, {Shape::capsule(0.1, 0.5), {{0.1, 0.2, 0.6}, kAlongY}}, 2},
        {"ball on a cap", {drum, {}}, {Shape::sphere(0.1), {{0.1, 0.2, 0.6}, {}}}, 1},
        {"cap on a triangle", {triangle, {}}, {can, {{0, 0, 0.2}, yaw}}, 4},
        {"side under a triangle", {triangle, {}}, {can, {{0, 0, -0.1}, yaw * kAlongX}}, 2},
        {"cube on a triangle", {triangle, {}}, {cube, {{0, 0, 0.5}, yaw}}, 4},
    });
}

TEST_CASE("faces with many corners rest on four that are far apart", "[collision]") {
    const int sides = GENERATE(7, 32, 300);
    const Shape puck = prism(sides, 0.5, 0.2);
    const Placed under =
        GENERATE_COPY(kFloor, Placed{puck, {{0, 0, -0.1}, {}}}, Placed{Shape::cylinder(0.5, 0.2), {{0, 0, -0.1}, {}}});
    const Placed over{puck, {{0, 0, 0.1}, fromRotationVector({0, 0, 0.3})}};
    CAPTURE(sides, under.shape.type);
    const std::vector<Touch> points = touches(under, over, 0.004);
    REQUIRE(points.size() == 4);
    for (int k = 0; k < 16; ++k) {
        const Vec3 direction = rotate(fromRotationVector({0, 0, k * kQuarterTurn / 4}), {1, 0, 0});
        // A square in the rim would reach 0.35 m.
        CHECK(std::ranges::any_of(points, [&](const Touch& p) { return dot(p.onB, direction) > 0.25; }));
    }
    if (sides < 100) checkResting({{"puck", under, over, 4}});
}

TEST_CASE("points keep their names as shapes slide, turn and roll", "[collision]") {
    const Placed table =
        GENERATE(kFloor, Placed{Shape::box({3, 3, 1}), {{0, 0, -0.5}, {}}},
                 Placed{hullOfBox({3, 3, 1}), {{0, 0, -0.5}, {}}}, Placed{Shape::cylinder(2, 1), {{0, 0, -0.5}, {}}},
                 Placed{triangleShape({-3, -3, 0}, {3, -3, 0}, {0, 3, 0}), {}});
    const Placed start = GENERATE(
        Placed{Shape::box({0.2, 0.3, 0.2}), {{0, 0, 0.1}, {}}}, Placed{prism(5, 0.1, 0.2), {{0, 0, 0.1}, {}}},
        Placed{Shape::cylinder(0.1, 0.2), {{0, 0, 0.1}, {}}}, Placed{Shape::cylinder(0.1, 0.2), {{0, 0, 0.1}, kAlongY}},
        Placed{Shape::capsule(0.1, 0.2), {{0, 0, 0.1}, kAlongY}}, Placed{Shape::sphere(0.1), {{0, 0, 0.1}, {}}});
    CAPTURE(table.shape.type, start.shape.type);
    Placed body = start;
    std::vector<Touch> before = touches(table, body, 0.004);
    REQUIRE(!before.empty());
    const double roll = start.pose.orientation.w < 1 ? 0.7 : 0;
    for (int step = 0; step < 100; ++step) {
        body.pose = {body.pose.position + Vec3{0.005, 0.002, 0},
                     fromRotationVector({0, 0, 0.04}) * body.pose.orientation * fromRotationVector({0, 0, roll})};
        const std::vector<Touch> after = touches(table, body, 0.004);
        REQUIRE(shiftByName(before, after) < 0.03);
        before = after;
    }
}

TEST_CASE("a rolling cylinder's points are anchored on its axis", "[collision]") {
    const Placed road = GENERATE(kFloor, Placed{Shape::box({3, 3, 1}), {{0, 0, -0.5}, {}}},
                                 Placed{triangleShape({-3, -3, 0}, {3, -3, 0}, {0, 3, 0}), {}});
    const double camber = GENERATE(0.0, 0.2, 1.0);
    const Quat orientation = fromRotationVector({kQuarterTurn - camber, 0, 0}) * fromRotationVector({0, 0, 1.1});
    const Placed wheel{Shape::cylinder(0.3, 0.1),
                       {{0, 0, 0.3 * std::cos(camber) + 0.05 * std::sin(camber)}, orientation}};
    const std::vector<Touch> points = touches(road, wheel, 0.004);
    REQUIRE(points.size() == (camber == 0 ? 2 : 1));
    for (const Touch& p : points) {
        CHECK(std::abs(p.gap) < 1e-14);
        CHECK(norm(p.normal - Vec3{0, 0, 1}) < 1e-14);
        const Vec3 anchor = toBody(wheel.pose, p.onB + p.radiusB * p.normal);
        CHECK(std::hypot(anchor.x, anchor.y) < 1e-14);
    }
}

TEST_CASE("a cap's points are turned to where the load would tip it", "[collision]") {
    const Vec3 downhill{0.6, 0.8, 0};
    const auto points =
        touches(kFloor, {Shape::cylinder(0.1, 0.4), {{0, 0, 0.2}, {}}}, 0.004, downhill - Vec3{0, 0, 3});
    CHECK(std::ranges::any_of(points, [&](const Touch& p) { return norm(p.onB - 0.1 * downhill) < 1e-12; }));
}

TEST_CASE("a triangle's face gives the points over it, however deep", "[collision]") {
    const Triangle triangle{{{-3, -3, 0}, {3, -3, 0}, {0, 3, 0}}};
    Dice dice(8);
    for (int trial = 0; trial < 200; ++trial) {
        using enum ShapeType;
        const Shape shape = dice.shape(std::array{Hull, Cylinder, Box, Capsule, Sphere}[trial % 5], 0.1, 0.5);
        const Placed body{shape, {{0, 0, dice.between(-2, 0)}, dice.orientation()}};
        Manifold manifold;
        collideTriangleFace(triangle, shape, {body.pose.position, toMatrix(body.pose.orientation)}, 0.5, manifold);
        double least = HUGE_VAL;
        for (const ManifoldPoint& p : std::span(manifold.points, manifold.count)) {
            REQUIRE(p.normal == Vec3{0, 0, 1});
            least = std::min(least, p.gap());
        }
        REQUIRE(std::abs(least - signedDistance(kFloor, body)) < kAxisPreference);
        collideTriangleFace(triangle, shape, {{3, 3, -1}, toMatrix(body.pose.orientation)}, 0.5, manifold);
        REQUIRE(manifold.count == 0);
    }
}

}  // namespace jostle::test
