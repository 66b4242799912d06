#include "engine/control/resistance.h"

#include "tests/engine/control/rigs.h"

using namespace jostle;
using namespace jostle::test;

namespace {

constexpr double kRadius = 0.1, kRolling = 0.004, kSpinning = 0.002;

Model onCarpet() {
    Model model = onFloor(0.8);
    model.materials[0].rollingResistance = kRolling;
    model.materials[0].spinningResistance = kSpinning;
    return model;
}

Twist rollingAt(const Vec3& velocity) { return {velocity, cross({0, 0, 1}, velocity) / kRadius}; }

/// The world first rests for a step, because resistance goes by the load of the step before.
Simulation launched(const Model& model, const Edit& start, SolverKind solver = SolverKind::Optimizer) {
    Simulation simulation(model, paramsFor(solver));
    simulation.step();
    simulation.apply(start);
    return simulation;
}

Model ballOnCarpet() {
    Model model = onCarpet();
    model.addBody(body(Shape::sphere(kRadius), 3, {0, 0, kRadius}));
    return model;
}

}  // namespace

TEST_CASE("Each pair whose surface resists gets one entry, which keeps its torque") {
    Model model = onFloor();
    model.materials.push_back({"felt"});
    for (int i = 1; i <= 3; ++i) model.bodies[model.addBody(body(cube(1), 1, {}))].material = i % 2;
    std::vector<Contact> contacts;
    for (const BodyIndex b : {1, 1, 2, 3, 3, 3}) contacts.emplace_back().b = b;
    std::vector<Resistance> found;
    findResistances(model, contacts, {}, found);
    CHECK(found.empty());

    model.materialPairs.push_back({.a = 1, .b = 0, .spinningResistance = 0.5});
    const std::vector<Resistance> previous{{0, 2, 0, 1, 0, 0, {1, 0, 0}}, {0, 3, 1, 1, 0, 0, {2, 0, 0}}};
    findResistances(model, contacts, previous, found);
    REQUIRE(found.size() == 2);
    CHECK((found[0].b == 1 && found[0].firstContact == 0 && found[0].contactCount == 2 && found[0].torque.x == 0));
    CHECK((found[1].b == 3 && found[1].firstContact == 3 && found[1].contactCount == 3 && found[1].torque.x == 2));
    CHECK((found[1].rolling == 0 && found[1].spinning == 0.5F));
}

// The torque c m g slows a body of inertia k m r^2 by c g / r (1 + k).
TEST_CASE("A rolling ball slows steadily, in any direction, and stops") {
    const Vec3 direction = GENERATE(Vec3{1, 0, 0}, Vec3{0.6, -0.8, 0});
    Simulation simulation = launched(ballOnCarpet(), SetVelocity{1, rollingAt(direction)});
    run(simulation, 120);
    CHECK(norm(simulation.velocities()[1].linear - (1 - 2 * kRolling * kGravity / (1.4 * kRadius)) * direction) < 2e-3);
    run(simulation, 120);
    CHECK(norm(simulation.velocities()[1].linear) < 1e-5);
}

TEST_CASE("A rolling wheel slows by its whole load, however many points bear it") {
    Model model = onCarpet();
    model.addBody(body(Shape::cylinder(kRadius, 0.08), 3, {0, 0, kRadius}, {}, fromRotationVector({kPi / 2, 0, 0})));
    Simulation simulation = launched(model, SetVelocity{1, rollingAt({1, 0, 0})}, eitherSolver());
    run(simulation, 120);
    CHECK_THAT(simulation.velocities()[1].linear.x, WithinAbs(1 - 2 * kRolling * kGravity / (1.5 * kRadius), 2e-3));
}

TEST_CASE("A ball rests on a slope whose tangent is under c / r, and rolls down a steeper one") {
    const auto after2s = [](double slope) {
        Simulation simulation =
            launched(ballOnCarpet(), SetGravity{kGravity * Vec3{std::sin(slope), 0, -std::cos(slope)}});
        run(simulation, 120);
        return simulation;
    };
    CHECK(drift(after2s(std::atan(0.95 * kRolling / kRadius))) < 1e-4);
    const double steep = std::atan(1.2 * kRolling / kRadius);
    const double acceleration = kGravity * (std::sin(steep) - std::cos(steep) * kRolling / kRadius) / 1.4;
    CHECK_THAT(after2s(steep).velocities()[1].linear.x, WithinRel(2 * acceleration, 0.01));
}

TEST_CASE("A spinning ball stops after I w / c m g") {
    Simulation simulation = launched(ballOnCarpet(), SetVelocity{1, {{}, {0, 0, 10}}}, eitherSolver());
    int steps = 0;
    for (; simulation.velocities()[1].angular.z > 1e-4 && steps < 300; ++steps) simulation.step();
    CHECK(steps == std::ceil(60 * 0.4 * kRadius * kRadius * 10 / (kSpinning * kGravity)));
    run(simulation, 10);
    CHECK(norm(simulation.velocities()[1].angular) < 1e-4);
}

TEST_CASE("Resistance does not act across a gap") {
    Model model = onCarpet();
    model.gravity = {};
    model.addBody(body(Shape::sphere(kRadius), 3, {0, 0, kRadius + 0.001}, {{}, {1, 2, 3}}));
    Simulation simulation(model);
    run(simulation, 30);
    CHECK(norm(simulation.velocities()[1].angular - Vec3{1, 2, 3}) < 1e-9);
}
