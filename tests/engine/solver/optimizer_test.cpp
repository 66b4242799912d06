// What the optimizer does and sequential impulses cannot.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>

#include "tests/engine/worlds.h"

using namespace jostle;
using namespace jostle::test;
using Catch::Matchers::WithinAbs;

namespace {

/// A wall one cube thick, with `gap` [m] of air under each row.
Model pyramid(int base, double gap = 0) {
    Model model = onFloor();
    for (int row = 0; row < base; ++row) {
        for (int i = 0; i < base - row; ++i) {
            model.addBody(body(cube(0.5), 20, {0.52 * (i + row / 2.0), 0, 0.25 + 0.5 * row + gap * (row + 1)}));
        }
    }
    return model;
}

}  // namespace

TEST_CASE("A heavy block stands on light ones, where the baseline lets it fall") {
    const double ratio = GENERATE(100.0, 1e4);
    const Vec3 foot = GENERATE(Vec3{}, Vec3{5e4, -3e4, 0});
    Model model = onFloor();
    addHeavyStack(model, foot, ratio);
    Simulation optimizer(model), baseline(model, paramsFor(SolverKind::Baseline));
    run(optimizer, 600);
    run(baseline, 600);
    CHECK(drift(optimizer) < 2e-3);
    CHECK(deepestOverlap(optimizer) < 1e-5);
    CHECK(drift(baseline) > 0.1);
}

TEST_CASE("Many stiff islands that land at once all get Newton") {
    Model model = onFloor();
    for (int i = 0; i < 60; ++i) addHeavyStack(model, {1.0 * i, 0, 0.005}, 1000);
    Simulation simulation(model);
    run(simulation, 180);
    CHECK(drift(simulation) < 0.007);
    CHECK(deepestOverlap(simulation) < 2e-5);
}

TEST_CASE("A heavy box dropped on a light one stops on top of it") {
    Model model = onFloor();
    model.addBody(body(cube(0.5), 1, {0, 0, 0.25}));
    model.addBody(body(cube(0.5), 1000, {0.02, 0, 1.5}));
    Simulation simulation(model);
    for (int i = 0; i < 120; ++i) {
        simulation.step();
        REQUIRE(deepestOverlap(simulation) < 2e-5);
    }
    CHECK_THAT(simulation.poses()[2].position.z, WithinAbs(0.75, 1e-5));
    CHECK(norm(simulation.velocities()[2].linear) < 1e-4);
}

TEST_CASE("A light tray carries hundreds of boxes that land on it") {
    Model model = onFloor();
    model.addBody(body(Shape::box({4, 4, 0.1}), 4, {0, 0, 0.05}));
    for (int x = -12; x <= 12; ++x) {
        for (int y = -12; y <= 12; ++y) model.addBody(body(cube(0.1), 1, {0.15 * x, 0.15 * y, 0.16}));
    }
    Simulation simulation(model);
    run(simulation, 60);
    CHECK(drift(simulation) < 0.0101);
    CHECK(deepestOverlap(simulation) < 1e-5);
}

TEST_CASE("A tall wall does not buckle") {
    Simulation simulation(pyramid(40));
    int newtonSteps = 0;
    for (int i = 0; i < 1200; ++i) newtonSteps += simulation.step().solve.newtonSteps;
    CHECK(drift(simulation) < 5e-3);
    CHECK(newtonSteps < 100);  // One solve at the start, and a steadying step now and then.
}

TEST_CASE("A wall whose rows drop onto each other comes to rest") {
    Simulation simulation(pyramid(20, 0.001));
    run(simulation, 300);
    CHECK(drift(simulation) < 0.02 + 0.005);
    CHECK(deepestOverlap(simulation) < 2e-5);
}

TEST_CASE("With no budget a stiff island takes substeps, and the report says so") {
    Params params;
    params.newtonBudget = 0;
    Simulation simulation(pyramid(20), params);
    int starved = 0, substeps = 0;
    for (int i = 0; i < 60; ++i) {
        const SolveReport report = simulation.step().solve;
        REQUIRE(report.newtonSteps == 0);
        starved += report.starvedIslands;
        substeps = std::max(substeps, report.substeps);
    }
    CHECK(starved > 0);
    CHECK(substeps > 1);
    CHECK(drift(simulation) < 0.02);
}

TEST_CASE("Conjugate gradients and inner steps each lower the residual") {
    const auto residual = [](bool acceleration, int innerSteps) {
        Params params;
        params.newtonSteps = 0;
        params.acceleration = acceleration;
        params.innerSteps = innerSteps;
        Model model = pyramid(8);
        model.addBody(body(cube(0.5), 1, {-2, 0, 0.25}));  // One cluster that is far worse than the rest.
        model.addBody(body(cube(0.5), 30, {-2, 0, 0.75}, {{0, 0, -5}, {}}));
        return Simulation(model, params).step().solve.residual;
    };
    CHECK(residual(true, 1) < 0.5 * residual(false, 1));
    CHECK(residual(false, 5) < 0.5 * residual(false, 1));
}

TEST_CASE("Bodies that start in overlap part without gaining speed") {
    Model model = emptySpace(0);
    model.addBody(body(Shape::sphere(0.2), 1, {-0.1, 0, 0}));
    model.addBody(body(Shape::sphere(0.2), 3, {0.1, 0, 0}));
    Simulation simulation(model);
    run(simulation, 20);
    CHECK(deepestOverlap(simulation) < 1e-5);
    CHECK(norm(simulation.velocities()[0].linear) == 0);
    CHECK_THAT(simulation.poses()[0].position.x + 3 * simulation.poses()[1].position.x, WithinAbs(0.2, 1e-6));
}

TEST_CASE("A box wedged between walls that are too close is not shot out") {
    const double taper = GENERATE(0.0, 1e-3);
    Model model = onFloor();
    model.addBody(body(Shape::box({1, 2, 2}), 0, {-0.599, 0, 1}));
    model.addBody(body(Shape::box({1, 2, 2}), 0, {0.599, 0, 1}, {}, fromRotationVector({0, 0, taper})));
    model.addBody(body(cube(0.2), 1, {0, 0, 1}));
    Simulation simulation(model);
    for (int i = 0; i < 1800; ++i) {
        const Vec3 before = simulation.poses()[3].position;
        simulation.step();
        // The projection eases it towards the wider end, but by less in a step than the millimetre that it overlaps.
        REQUIRE(std::abs(simulation.poses()[3].position.y - before.y) < 1e-3);
    }
    CHECK(norm(simulation.velocities()[3].linear) < 0.01);
}

TEST_CASE("A crate that starts deep in the floor rises gently, whatever its size") {
    const double edge = GENERATE(0.04, 0.4, 40.0);
    Model model = onFloor();
    const BodyIndex crate = model.addBody(body(cube(edge), 1, {}));
    Simulation simulation(model);
    for (int i = 0; i < 20; ++i) {
        const double before = simulation.poses()[crate].position.z;
        simulation.step();

        REQUIRE(simulation.poses()[crate].position.z - before < 1.01 * std::max(2.5 * edge, 0.5) * model.dt);
    }
    run(simulation, 400);
    CHECK(std::abs(simulation.poses()[crate].position.z - edge / 2) < 1e-5);
}
