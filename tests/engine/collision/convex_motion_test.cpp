// How cylinders and hulls roll, stack and settle.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "engine/collision/manifold.h"
#include "engine/model/convex_hull.h"
#include "tests/engine/collision/manifold_checks.h"
#include "tests/engine/worlds.h"

namespace jostle::test {
namespace {

const Quat kAlongX = fromRotationVector({0, kQuarterTurn, 0}), kAlongY = fromRotationVector({kQuarterTurn, 0, 0});

/// Of any point of any body [m/s].
double topSpeed(const Simulation& simulation) {
    double most = 0;
    for (std::size_t i = 0; i < simulation.velocities().size(); ++i) {
        const Twist& velocity = simulation.velocities()[i];
        const double radius = boundingRadius(simulation.model().bodies[i].shape);
        most = std::max(most, norm(velocity.linear) + radius * norm(velocity.angular));
    }
    return most;
}

/// A tower of boxes sways by some 50 um within the solver's tolerance. One of cylinders stands on less.
void checkStaysPut(const Model& model) {
    Simulation simulation(model, {});
    run(simulation, 600);
    CHECK(drift(simulation) < 2e-4);
    CHECK(deepestOverlap(simulation) < 5e-6);
    CHECK(topSpeed(simulation) < 5e-4);
}

}  // namespace

TEST_CASE("a wheel rolls at speed without hopping, sinking or steering", "[convex]") {
    constexpr double kRadius = 0.25, kSpeed = 20;
    const Shape road =
        GENERATE(Shape::plane(), Shape::box({200, 2, 1}), hullOfBox({200, 2, 1}), Shape::cylinder(100, 1),
                 Shape::meshOf(std::vector<Vec3>{{-1, -9, 0}, {200, 0, 0}, {-1, 9, 0}},
                               std::vector<TriangleIndices>{{0, 1, 2}}));
    Params params;
    params.substeps = GENERATE(1, 4);
    CAPTURE(road.type, params.substeps);
    Model model = emptySpace();
    model.gravity = {0, 0, -kGravity};
    model.addBody(body(road, 0, {0, 0, -road.halfExtents.z}));
    model.addBody(
        body(Shape::cylinder(kRadius, 0.08), 4, {0, 0, kRadius}, {{kSpeed, 0, 0}, {0, kSpeed / kRadius, 0}}, kAlongY));
    Simulation simulation(model, params);
    double hop = 0;
    for (int i = 0; i < 180; ++i) {
        simulation.step();
        hop = std::max(hop, std::abs(simulation.poses()[1].position.z - kRadius));
    }
    CHECK(hop < 1e-5);
    CHECK(std::abs(simulation.poses()[1].position.y) < 1e-3);
    CHECK(std::abs(simulation.velocities()[1].linear.x - kSpeed) < 1e-3);
}

TEST_CASE("a leaning coin rolls round its circle", "[convex]") {
    // A thin disc that leans by t from upright, and whose centre circles at radius c, turns about the vertical at
    //     w^2 = 4 g tan t / (6 c + r sin t).
    constexpr double kRadius = 0.1, kCircle = 0.5;
    const double lean = GENERATE(0.2, 0.6, 1.2, 1.4), sine = std::sin(lean), cosine = std::cos(lean);
    const double turning = std::sqrt(4 * kGravity * sine / cosine / (6 * kCircle + kRadius * sine));
    const Vec3 axis{cosine, 0, sine}, start{kCircle, 0, kRadius * cosine + 5e-5 * sine};
    const Vec3 spin = Vec3{0, 0, turning} - turning * (kCircle / kRadius + sine) * axis;
    Model model = onFloor(5);
    model.addBody(body(Shape::cylinder(kRadius, 1e-4), 1, start, {{0, turning * kCircle, 0}, spin},
                       fromRotationVector({0, kQuarterTurn - lean, 0})));
    model.dt = 1.0 / 240;
    Params params;
    params.substeps = 4;
    Simulation simulation(model, params);
    const double energy = totalsOf(simulation).energy;
    double offCircle = 0, offHeight = 0;
    for (int i = 0; i < 720; ++i) {
        simulation.step();
        const Vec3& p = simulation.poses()[1].position;
        offCircle = std::max(offCircle, std::abs(std::hypot(p.x, p.y) - kCircle));
        offHeight = std::max(offHeight, std::abs(p.z - start.z));
    }
    CAPTURE(lean);
    CHECK(offCircle < 0.02 * kCircle);  // The formula is for a disc of no thickness.
    CHECK(offHeight < 0.002 * kRadius);
    CHECK(std::abs(totalsOf(simulation).energy / energy - 1) < 1e-3);
}

TEST_CASE("a spun coin wobbles down flat and never gains energy", "[convex]") {
    Model model = onFloor(0.3);
    model.addBody(body(Shape::cylinder(0.1, 0.01), 1, {0, 0, 0.08}, {{}, {0, 0, 6}}, fromRotationVector({0.7, 0, 0})));
    Simulation simulation(model, {});
    const double start = totalsOf(simulation).energy;
    double most = start, deepest = 0;
    for (int i = 0; i < 900; ++i) {
        simulation.step();
        most = std::max(most, totalsOf(simulation).energy);
        deepest = std::max(deepest, deepestOverlap(simulation));
    }
    CHECK(most < 1.001 * start);
    CHECK(deepest < 5e-4);
    CHECK(std::abs(simulation.poses()[1].position.z - 0.005) < 1e-5);
    CHECK(topSpeed(simulation) < 1e-4);
}

TEST_CASE("stacks of hulls and cylinders stand still", "[convex]") {
    const Shape can = Shape::cylinder(0.1, 0.2), log = Shape::cylinder(0.05, 0.6);
    Model model = onFloor(0.8);
    Dice dice(1);
    SECTION("towers") {
        const int kind = GENERATE(0, 1, 2, 3);
        const Shape shapes[] = {hullOfBox({0.2, 0.2, 0.2}), can, prism(24, 0.1, 0.2), cube(0.2)};
        for (int i = 0; i < 8; ++i) {
            model.addBody(body(shapes[kind < 3 ? kind : i % 4], 1,
                               {dice.between(-0.01, 0.01), dice.between(-0.01, 0.01), 0.1 + 0.2 * i}, {},
                               fromRotationVector({0, 0, dice.between(0, 6)})));
        }
        CAPTURE(kind);
        checkStaysPut(model);
    }
    SECTION("logs in a pyramid, held by friction") {
        for (const double y : {-0.0501, 0.0501}) model.addBody(body(log, 1, {0, y, 0.05}, {}, kAlongX));
        model.addBody(body(log, 1, {0.03, 0, 0.05 + std::sqrt(0.01 - square(0.0501))}, {}, kAlongX));
        checkStaysPut(model);
    }
    SECTION("logs crossed in layers") {
        for (int i = 0; i < 8; ++i) {
            const int layer = i / 2;
            const double side = i % 2 == 0 ? -0.2 : 0.2, z = 0.05 + 0.1 * layer;
            model.addBody(layer % 2 == 0 ? body(log, 1, {0, side, z}, {}, kAlongX)
                                         : body(log, 1, {side, 0, z}, {}, kAlongY));
        }
        // Each layer is free to roll, so only the heights are fixed.
        Simulation simulation(model, {});
        run(simulation, 300);
        CHECK(std::abs(simulation.poses().back().position.z - 0.35) < 1e-5);
        CHECK(deepestOverlap(simulation) < 5e-6);
    }
    SECTION("a log between two edges") {
        for (const double y : {-0.13, 0.13}) model.addBody(body(Shape::box({0.4, 0.2, 0.2}), 0, {0, y, 0.1}));
        model.addBody(body(log, 1, {0.05, 0, 0.24}, {}, kAlongX));
        checkStaysPut(model);
    }
}

TEST_CASE("a can on a slope tips at the angle that its size gives, whichever way it is turned", "[convex]") {
    const double yaw = GENERATE(0.0, 0.4, kQuarterTurn / 2), share = GENERATE(0.95, 1.05);
    Model model = onFloor(1);
    model.gravity = kGravity * normalized(Vec3{share * 0.05 / 0.2, 0, -1});
    model.addBody(body(Shape::cylinder(0.05, 0.4), 1, {0, 0, 0.2}, {}, fromRotationVector({0, 0, yaw})));
    CAPTURE(yaw, share);
    Simulation simulation(model, {});
    run(simulation, 180);
    CAPTURE(drift(simulation));
    CHECK((share < 1 ? drift(simulation) < 2e-5 : drift(simulation) > 0.1));
}

TEST_CASE("a hull whose underside is rough comes to rest", "[convex]") {
    const double roughness = GENERATE(1e-5, 1e-4, 1e-3);
    Model model = onFloor();
    model.addBody(body(Shape::box({20, 2, 0.2}), 0, {0, 2, 0.1}));
    Dice dice(2);
    for (int k = 0; k < 12; ++k) {
        std::vector<Vec3> points(200);
        for (Vec3& p : points) {
            p = dice.inCube(0.1);
            p.z = signOf(p.z) * (0.05 + roughness * (dice.between(0, 1) - 100 * (p.x * p.x + p.y * p.y)));
        }
        model.addBody(
            body(Shape::hullOf(points), 1, {0.5 * k, 2.0 * (k % 2), 0.3}, {}, fromRotationVector(dice.inCube(0.3))));
    }
    Simulation simulation(model, {});
    run(simulation, 300);
    CAPTURE(roughness);
    CHECK(topSpeed(simulation) < 1e-4);
    CHECK(deepestOverlap(simulation) < 1e-5);
}

TEST_CASE("a cube whose sides are not quite flat rests on both halves of one", "[convex]") {
    Model model = onFloor();
    Dice dice(3);
    for (int k = 0; k < 10; ++k) {
        const Shape exact = hullOfBox({0.2, 0.2, 0.2});
        std::vector<Vec3> corners(exact.hull().vertices, exact.hull().vertices + 8);
        const double noise = dice.logBetween(1e-5, 1e-3);
        for (Vec3& corner : corners) corner += dice.inCube(noise);
        model.addBody(body(Shape::hullOf(corners), 1, {0.5 * k, 0, 0.11}));
    }
    Simulation simulation(model, {});
    run(simulation, 300);
    CHECK(topSpeed(simulation) < 1e-5);
}

TEST_CASE("small bodies come to rest on a ball or a drum that dwarfs them", "[convex]") {
    const double radius = GENERATE(2.0, 30.0, 2000.0);
    const Shape giant = GENERATE_COPY(Shape::sphere(radius), Shape::cylinder(radius, 1), Shape::capsule(radius, 1));
    const Shape dwarf = GENERATE(cube(0.04), Shape::cylinder(0.02, 0.04), prism(5, 0.02, 0.04));
    CAPTURE(radius, giant.type, dwarf.type);
    Model model = emptySpace();
    model.gravity = {0, 0, -kGravity};
    model.addBody(body(giant, 0, {0, 0, -radius}, {}, kAlongY));
    model.addBody(body(dwarf, 1, {0.003, 0.002, 0.03}, {}, fromRotationVector({0.1, 0.05, 0.4})));
    Simulation simulation(model, {});
    run(simulation, 180);
    const Vec3 corner{0.02, 0, 0.02}, settled = toWorld(simulation.poses()[1], corner);
    for (int i = 0; i < 60; ++i) {
        simulation.step();
        REQUIRE(norm(toWorld(simulation.poses()[1], corner) - settled) <
                2 * kAxisPreference);  // Its points are no truer.
    }
    CHECK(deepestOverlap(simulation) < kAxisPreference);
    CHECK(drift(simulation) < 0.015);
}

TEST_CASE("a mixed pile comes to rest in a bin", "[convex]") {
    using enum ShapeType;
    Model model = onFloor();
    for (int k = 0; k < 4; ++k) {
        const Quat side = fromRotationVector({0, 0, k * kQuarterTurn});
        model.addBody(body(Shape::box({0.2, 1, 4}), 0, rotate(side, {0.4, 0, 2}), {}, side));
    }
    Dice dice(GENERATE(1U, 2U, 3U));
    for (int i = 0; i < 36; ++i) {
        const int row = i / 2 % 2, layer = i / 4;
        model.addBody(body(dice.shape(std::array{Hull, Cylinder, Box}[i % 3], 0.1, 0.17), 1,
                           {0.3 * (i % 2) - 0.15, 0.3 * row - 0.15, 0.2 + 0.3 * layer}, {}, dice.orientation()));
    }
    Simulation simulation(model, {});
    // A pile can slip late, and nothing damps a cylinder that is free to roll. So this waits for two quiet seconds.
    int quietSteps = 0;
    for (int i = 0; i < 1800 && quietSteps < 120; ++i) {
        simulation.step();
        const auto moves = [](const Twist& velocity) { return norm(velocity.linear) > 1e-3; };
        quietSteps = std::ranges::count_if(simulation.velocities(), moves) <= 2 ? quietSteps + 1 : 0;
    }
    CHECK(quietSteps == 120);
    CHECK(deepestOverlap(simulation) < 2e-5);
}

}  // namespace jostle::test
