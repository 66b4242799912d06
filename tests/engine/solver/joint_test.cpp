#include <array>
#include <cmath>
#include <numbers>

#include "tests/engine/solver/mechanism.h"

using namespace jostle;
using namespace jostle::test;

namespace {

/// The tip of two uniform rods of 1 m and equal mass, released level, from Lagrange's equations by Runge-Kutta.
Vec3 doublePendulumTip(double seconds) {
    using Angles = std::array<double, 4>;  // Both rods' from the vertical, and their rates.
    const auto rates = [](const Angles& s) {
        const double coupling = std::cos(s[0] - s[1]) / 2, swing = std::sin(s[0] - s[1]) / 2;
        const double upper = -swing * s[3] * s[3] - 1.5 * kGravity * std::sin(s[0]),
                     lower = swing * s[2] * s[2] - 0.5 * kGravity * std::sin(s[1]);
        const double determinant = 4.0 / 9 - coupling * coupling;
        return Angles{s[2], s[3], (upper / 3 - coupling * lower) / determinant,
                      (4 * lower / 3 - coupling * upper) / determinant};
    };
    const auto along = [](Angles s, double h, const Angles& rate) {
        for (int k = 0; k < 4; ++k) s[k] += h * rate[k];
        return s;
    };
    Angles s{std::numbers::pi / 2, std::numbers::pi / 2, 0, 0};
    const double h = seconds / 2000;
    for (int i = 0; i < 2000; ++i) {
        const Angles a = rates(s), b = rates(along(s, h / 2, a)), c = rates(along(s, h / 2, b)),
                     d = rates(along(s, h, c));
        s = along(along(along(along(s, h / 6, a), h / 3, b), h / 3, c), h / 6, d);
    }
    return {std::sin(s[0]) + std::sin(s[1]), 0, -std::cos(s[0]) - std::cos(s[1])};
}

}  // namespace

TEST_CASE("A pendulum has the period of its closed form, and does not run down") {
    const double amplitude = GENERATE(0.1, 1.5), radius = 0.05;
    Model model = underGravity();
    model.addBallJoint(
        kWorld, model.addBody(body(Shape::sphere(radius), 1, {std::sin(amplitude), 0, -std::cos(amplitude)})), {});
    Simulation simulation(model);
    const double start = totalsOf(simulation).energy;
    std::vector<double> crossings;
    while (crossings.size() < 11 && simulation.time() < 30) {
        const double before = simulation.poses()[0].position.x;
        simulation.step();
        const double after = simulation.poses()[0].position.x;
        if (before > 0 && after <= 0) crossings.push_back(simulation.time() + model.dt * after / (before - after));
    }
    REQUIRE(crossings.size() == 11);
    const double period =
        4 * std::sqrt((1 + 0.4 * radius * radius) / kGravity) * std::comp_ellint_1(std::sin(amplitude / 2));
    CHECK_THAT((crossings[10] - crossings[0]) / 10, WithinRel(period, 0.005));
    CHECK_THAT(totalsOf(simulation).energy, WithinAbs(start, 0.01 * kGravity * (1 - std::cos(amplitude))));
}

TEST_CASE("A double pendulum converges on Lagrange's equations") {
    Model model = underGravity();
    for (int i = 0; i < 2; ++i) {
        model.addBallJoint(i - 1, model.addBody(body(Shape::box({1, 0.002, 0.002}), 1, {i + 0.5, 0, 0})),
                           {1.0 * i, 0, 0});
    }
    const auto error = [&](int substeps) {
        Params params;
        params.substeps = substeps;
        Simulation simulation(model, params);
        run(simulation, 60);
        return norm(toWorld(simulation.poses()[1], {0.5, 0, 0}) - doublePendulumTip(1));
    };
    const double onDefaults = error(1);
    CHECK(onDefaults < 0.05);           // Of a path of 5 m.
    CHECK(error(32) < onDefaults / 6);  // First order: 8 times the default's substeps.
}

TEST_CASE("Each joint of a hanging chain carries the weight below it") {
    Model model = emptySpace();
    model.gravity = {kGravity, 0, 0};
    addChain(model, {}, 10, 1000);
    Simulation simulation(model);
    run(simulation, 240);
    for (int i = 0; i <= 10; ++i) {
        CHECK_THAT(-simulation.jointStates()[i].force.x, WithinRel(0.2 * (1010 - i) * kGravity, 1e-4));
    }
    CHECK(worstJointError(simulation) < 2e-7);  // The top joint gives way at 1e-5 g h, and closes at 4 / s.
}

TEST_CASE("A swinging chain with a heavy weight stays closed and keeps its energy") {
    const double ratio = GENERATE(100.0, 1000.0);
    Model model = underGravity();
    const BodyIndex weight = addChain(model, {}, 12, ratio);
    Simulation simulation(model);
    const double fall = model.bodies[weight].mass * kGravity * model.info[weight].initialPose.position.x;
    for (int i = 0; i < 600; ++i) {
        simulation.step();
        REQUIRE(worstJointError(simulation) < 1e-4);
        REQUIRE(std::abs(totalsOf(simulation).energy) < 0.02 * fall);
    }
}

TEST_CASE("Jointed bodies that spin through space keep their momenta") {
    const double spin = GENERATE(3.0, 60.0);
    Model model = emptySpace();
    for (const double side : {-1.0, 1.0}) {
        model.addBody(body(cube(0.2), 1, {0.3 * side, 0, 0}, {{1, 0.3 * side * spin, 0}, {0, 0, spin}}));
    }
    model.addBallJoint(0, 1, {});
    Simulation simulation(model);
    const Totals before = totalsOf(simulation);
    run(simulation, 300);
    const Totals after = totalsOf(simulation);
    CHECK(norm(after.momentum - before.momentum) < 1e-3);
    CHECK_THAT(after.angularMomentum.z, WithinRel(before.angularMomentum.z, 0.02));
    CHECK(worstJointError(simulation) < 1e-4);
}

TEST_CASE("A chain dropped on the floor comes to rest whole") {
    Model model = onFloor();
    addChain(model, {0, 0, 0.5}, 10, 5);
    model.joints.erase(model.joints.begin());
    Simulation simulation(model, paramsFor(GENERATE(SolverKind::Baseline, SolverKind::Optimizer)));
    const double start = totalsOf(simulation).energy;
    run(simulation, 300);
    CHECK(totalsOf(simulation).energy < 0.1 * start);
    CHECK(worstJointError(simulation) < 1e-3);
}

TEST_CASE("A bridge of hinged planks catches a heavy box, even when it is built taut") {
    constexpr int kPlanks = 12;
    const double sag = GENERATE(0.0, 0.3), height = GENERATE(0.6, 1.0);
    const auto point = [&](int i) { return Vec3{0.2 * i, 0, -sag * std::sin(std::numbers::pi * i / kPlanks)}; };
    Model model = underGravity();
    for (int i = 0; i < kPlanks; ++i) {
        const Quat slope = fromRotationVector({0, -std::atan2(point(i + 1).z - point(i).z, 0.2), 0});
        model.addBody(body(Shape::box({0.18, 0.4, 0.02}), 0.5, 0.5 * (point(i) + point(i + 1)), {}, slope));
    }
    for (int i = 0; i <= kPlanks; ++i) {
        for (const double y : {-0.15, 0.15}) {
            model.addBallJoint(i - 1, i < kPlanks ? i : kWorld, point(i) + Vec3{0, y, 0});
        }
    }
    const BodyIndex box = model.addBody(body(cube(0.3), 30, {1.1, 0, height}));
    Simulation simulation(model);
    const double start = totalsOf(simulation).energy;
    for (int i = 0; i < 240; ++i) {
        simulation.step();
        REQUIRE(worstJointError(simulation) < 0.01);
        REQUIRE(totalsOf(simulation).energy < 1.01 * start);
    }
    CHECK(simulation.poses()[box].position.z > -sag);
    CHECK(worstJointError(simulation) < 1e-3);
}
