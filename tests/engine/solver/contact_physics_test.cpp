// Both solvers against closed forms and conservation laws.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <cmath>

#include "tests/engine/worlds.h"

using namespace jostle;
using namespace jostle::test;
using Catch::Matchers::WithinAbs;
using Catch::Matchers::WithinRel;

namespace {

Params eitherSolver() { return paramsFor(GENERATE(SolverKind::Baseline, SolverKind::Optimizer)); }

}  // namespace

TEST_CASE("Bodies thrown side by side follow their parabolas exactly") {
    Model model = onFloor();
    for (const double y : {0.0, 0.201}) model.addBody(body(Shape::sphere(0.1), 1, {0, y, 10}, {{3, 0, 4}, {}}));
    Simulation simulation(model, eitherSolver());
    run(simulation, 60);
    for (const BodyIndex ball : {1, 2}) {
        CHECK_THAT(simulation.poses()[ball].position.x, WithinAbs(3, 1e-12));
        CHECK_THAT(simulation.poses()[ball].position.z, WithinAbs(10 + 4 - kGravity / 2, 1e-12));
    }
}

TEST_CASE("A tumbling body keeps its energy and its angular momentum") {
    Model model = emptySpace();
    model.addBody(body(Shape::box({0.1, 0.2, 0.4}), 1, {}, {{}, {0.1, 3, 0.1}}));  // About the unstable middle axis.
    Simulation simulation(model);
    const Totals before = totalsOf(simulation);
    run(simulation, 600);
    const Totals after = totalsOf(simulation);
    CHECK_THAT(after.energy, WithinRel(before.energy, 1e-10));
    // The turn is first order in the step, of which this is 0.05 rad.
    CHECK(norm(after.angularMomentum - before.angularMomentum) < 0.05 * norm(before.angularMomentum));
}

TEST_CASE("The floor carries a resting body's weight") {
    const Shape shape = GENERATE(cube(0.2), Shape::sphere(0.1), Shape::capsule(0.1, 0.3));
    Model model = onFloor();
    model.addBody(body(shape, 7, {0, 0, 0.1}, {}, fromRotationVector({std::acos(0.0), 0, 0})));
    Simulation simulation(model, eitherSolver());
    run(simulation, 60);
    std::vector<ContactRecord> contacts;
    simulation.contacts(contacts);
    Vec3 force;
    for (const ContactRecord& contact : contacts) force += contact.force;
    CHECK(norm(force - Vec3{0, 0, 7 * kGravity}) < 1e-3);
    CHECK(drift(simulation) < 1e-4);
}

TEST_CASE("A box holds below the friction angle and slides above it") {
    const double share = GENERATE(0.99, 1.05), slope = share * std::atan(0.5), heading = GENERATE(0.0, 0.6, 2.5);
    const Quat tilt = fromRotationVector(slope * Vec3{std::cos(heading), std::sin(heading), 0});
    Model model = onFloor(0.5, 0, {{}, tilt});
    model.addBody(body(Shape::box({0.4, 0.3, 0.1}), 5, rotate(tilt, {0, 0, 0.05}), {}, tilt));
    Simulation simulation(model);
    run(simulation, 120);
    const double speed = 2 * kGravity * std::max(0.0, std::sin(slope) - 0.5 * std::cos(slope));
    CHECK_THAT(norm(simulation.velocities()[1].linear), WithinAbs(speed, 1e-5 + 1e-3 * speed));
}

TEST_CASE("Friction opposes the slip under the optimizer, and each axis under the baseline") {
    Model model = onFloor();
    model.addBody(body(Shape::box({0.4, 0.4, 0.1}), 1, {0, 0, 0.05}, {{4, 3, 0}, {}}));
    const auto slowing = [&](SolverKind solver) {
        Simulation simulation(model, paramsFor(solver));
        run(simulation, 30);
        return (Vec3{4, 3, 0} - simulation.velocities()[1].linear) / (0.5 * kGravity * 0.5);
    };
    CHECK(norm(slowing(SolverKind::Optimizer) - Vec3{0.8, 0.6, 0}) < 1e-3);
    CHECK(norm(slowing(SolverKind::Baseline) - Vec3{1, 1, 0}) < 1e-2);
}

TEST_CASE("A sliding ball ends up rolling at five sevenths of its speed") {
    Model model = onFloor();
    model.addBody(body(Shape::sphere(0.1), 1, {0, 0, 0.1}, {{7, 0, 0}, {}}));
    Simulation simulation(model, eitherSolver());
    run(simulation, 120);
    CHECK_THAT(simulation.velocities()[1].linear.x, WithinRel(5, 1e-5));
    CHECK_THAT(simulation.velocities()[1].angular.y, WithinRel(50, 1e-5));
}

TEST_CASE("A bounce keeps e squared of the height, wherever in a step it falls") {
    const double restitution = GENERATE(0.5, 0.9, 1.0), height = GENERATE(1.0, 1.013, 1.047);
    const Shape shape = GENERATE(Shape::sphere(0.1), cube(0.2));
    Model model = onFloor(0.5, restitution);
    model.addBody(body(shape, 2, {0, 0, 0.1 + height}));
    Simulation simulation(model, eitherSolver());
    double lost = 0;
    for (int i = 0; i < 40; ++i) lost += simulation.step().solve.impactLoss;
    const double weight = 2 * kGravity;
    CHECK_THAT(totalsOf(simulation).energy / weight - 0.1, WithinRel(restitution * restitution * height, 1e-6));
    CHECK_THAT(lost / weight, WithinAbs((1 - restitution * restitution) * height, 1e-6));
    CHECK(norm(simulation.velocities()[1].angular) < 1e-5);
}

TEST_CASE("Bounces come to an end") {
    Model model = onFloor(0.5, 0.7);
    model.addBody(body(cube(0.2), 1, {0, 0, 1}, {}, fromRotationVector({0.3, 0.2, 0})));
    Simulation simulation(model);
    run(simulation, 600);
    CHECK(norm(simulation.velocities()[1].linear) < 1e-5);
    CHECK_THAT(simulation.poses()[1].position.z, WithinAbs(0.1, 1e-5));
}

TEST_CASE("Two balls of unequal mass part as Newton's law of impact says") {
    const double restitution = GENERATE(0.0, 0.4, 1.0);
    Model model = emptySpace(0, restitution);
    model.addBody(body(Shape::sphere(0.1), 1, {-0.53, 0, 0}, {{4, 0, 0}, {}}));
    model.addBody(body(Shape::sphere(0.1), 3, {}));
    Simulation simulation(model, eitherSolver());
    run(simulation, 20);
    CHECK_THAT(simulation.velocities()[0].linear.x, WithinAbs(1 - 3 * restitution, 1e-4));
    CHECK_THAT(simulation.velocities()[1].linear.x, WithinAbs(1 + restitution, 1e-4));
}

TEST_CASE("Two balls in send two balls out of a cradle") {
    Model model = emptySpace(0, 1);
    for (int i = 0; i < 5; ++i) {
        model.addBody(
            body(Shape::sphere(0.05), 1, {0.1 * i - (i < 2 ? 0.07 : 0), 0, 0}, {{i < 2 ? 2.0 : 0.0, 0, 0}, {}}));
    }
    Simulation simulation(model);
    run(simulation, 20);
    for (int i = 0; i < 5; ++i) CHECK_THAT(simulation.velocities()[i].linear.x, WithinAbs(i < 3 ? 0 : 2, 1e-5));
}

TEST_CASE("A colliding swarm keeps its momentum and gains no energy") {
    const unsigned seed = GENERATE(1, 2, 3);
    Model model = emptySpace(GENERATE(0.0, 0.8), GENERATE(0.0, 0.6, 1.0));
    CAPTURE(seed, model.materials[0].friction, model.materials[0].restitution);
    addSwarm(model, 3, seed, {});
    Simulation simulation(model);
    const Totals start = totalsOf(simulation);
    double energy = start.energy;
    for (int i = 0; i < 60; ++i) {
        simulation.step();
        const Totals now = totalsOf(simulation);
        REQUIRE(now.energy < energy + 1e-5 * start.energy);   // What the sweeps leave unconverged.
        REQUIRE(norm(now.momentum - start.momentum) < 1e-3);  // Float rounding on some 100 kg m/s.
        energy = now.energy;
    }
    CHECK(deepestOverlap(simulation) < 1e-4);
}

TEST_CASE("Contact forces stay inside their friction cones") {
    Simulation simulation(busyWorld(4));
    std::vector<ContactRecord> contacts;
    int loaded = 0;
    for (int i = 0; i < 120; ++i) {
        simulation.step();
        simulation.contacts(contacts);
        for (const ContactRecord& contact : contacts) {
            const double push = dot(contact.force, contact.normal), size = norm(contact.force);
            loaded += static_cast<int>(push > 0);
            REQUIRE(norm(contact.force - push * contact.normal) <= contact.friction * push + 1e-5 * size + 1e-4);
        }
    }
    CHECK(loaded > 1000);
}

TEST_CASE("A sliding box stops where the closed form says, even in long steps") {
    const double friction = 0.4, speed = GENERATE(0.8, 3.0);
    Model model = onFloor(friction);
    model.dt = GENERATE(1.0 / 60, 1.0 / 20);
    const BodyIndex box =
        model.addBody(body(Shape::box({0.3, 0.3, 0.1}), 1, {0, 0, 0.05}, {speed * Vec3{0.8, 0.6, 0}, {}}));
    Simulation simulation(model);
    run(simulation, 60);
    // Only the step in which it stops is not exact.
    const double slowing = friction * kGravity;
    CHECK_THAT(norm(simulation.poses()[box].position - Vec3{0, 0, 0.05}),
               WithinAbs(speed * speed / (2 * slowing), slowing * model.dt * model.dt / 8 + 1e-5));
}
