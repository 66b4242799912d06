// What the engine tells of each contact and island, against closed forms.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <map>
#include <numbers>
#include <set>

#include "tests/engine/worlds.h"

using namespace jostle;
using namespace jostle::test;
using Catch::Matchers::WithinAbs;
using Catch::Matchers::WithinRel;

namespace {

std::vector<ContactRecord> contactsOf(const Simulation& simulation) {
    std::vector<ContactRecord> contacts;
    simulation.contacts(contacts);
    return contacts;
}

SolveDetails detailsOf(const Simulation& simulation) {
    SolveDetails details;
    simulation.solveDetails(details);
    return details;
}

std::ptrdiff_t countOf(const Simulation& simulation, ContactState state) {
    return std::ranges::count(contactsOf(simulation), state, &ContactRecord::state);
}

double frictionUsed(const ContactRecord& contact) {
    return norm(cross(contact.normal, contact.force)) / (contact.friction * dot(contact.normal, contact.force));
}

/// A slab, body 1, on a floor with a friction of 0.5. Gravity leans, so that the slope is `slope` towards `heading`.
Model slabOnSlope(double slope, double size = 1, double heading = 0) {
    Model model = onFloor();
    model.gravity = kGravity * normalized(Vec3{slope * std::cos(heading), slope * std::sin(heading), -1});
    model.addBody(body(Shape::box(size * Vec3{1, 1, 0.1}), 100 * size * size * size, {0, 0, 0.05 * size}));
    return model;
}

SolverKind eitherSolver(int which) { return which == 0 ? SolverKind::Baseline : SolverKind::Optimizer; }

}  // namespace

TEST_CASE("On a slope a slab sticks under the friction angle, and slips at the limit over it") {
    Params params = paramsFor(eitherSolver(GENERATE(0, 1)));
    params.substeps = GENERATE(1, 4);
    const double size = GENERATE(0.004, 1.0, 300.0);
    CAPTURE(name(params.solver), params.substeps, size);

    Simulation held(slabOnSlope(0.45, size), params);
    run(held, 30);
    CHECK(countOf(held, ContactState::Stick) == 4);
    for (const ContactRecord& contact : contactsOf(held)) {
        CHECK(norm(contact.slip) < 1e-5);
        CHECK(contact.residual < 1e-5);
        CHECK(norm(cast<double>(contact.predicted) - contact.force) < 0.01 * norm(contact.force));
    }

    Simulation sliding(slabOnSlope(0.6, size), params);
    run(sliding, 30);
    const double speed = kGravity * (0.6 - 0.5) / std::hypot(1.0, 0.6) * sliding.time();
    CHECK(countOf(sliding, ContactState::Slip) == 4);
    for (const ContactRecord& contact : contactsOf(sliding)) {
        CHECK_THAT(contact.slip.x, WithinRel(speed, 2e-3));
        CHECK_THAT(contact.force.x, WithinRel(-0.5 * contact.force.z, 2e-3));
        CHECK(contact.age == 29);
    }
}

TEST_CASE("The baseline's limit is its box, whose corner is outside the cone") {
    constexpr double kDiagonal = std::numbers::pi / 4;
    Simulation held(slabOnSlope(0.6, 1, kDiagonal), paramsFor(SolverKind::Baseline));
    run(held, 30);
    CHECK(countOf(held, ContactState::Stick) == 4);

    Simulation sliding(slabOnSlope(0.8, 1, kDiagonal), paramsFor(SolverKind::Baseline));
    run(sliding, 30);
    CHECK(countOf(sliding, ContactState::Slip) == 4);
    for (const ContactRecord& contact : contactsOf(sliding)) {
        CHECK_THAT(frictionUsed(contact), WithinRel(std::numbers::sqrt2, 1e-3));
    }
}

TEST_CASE("A slab that creeps for want of sweeps is not converged, and not at the limit") {
    Params params = paramsFor(eitherSolver(GENERATE(0, 1)));
    params.warmStart = false;
    params.prior = PriorMode::Off;
    params.sweeps = params.baselineSweeps = 1;
    params.newtonSteps = 0;
    Simulation simulation(slabOnSlope(0.2), params);
    for (int step = 0; step < 30; ++step) {
        simulation.step();
        REQUIRE(countOf(simulation, ContactState::Slip) == 0);
    }
    CHECK(countOf(simulation, ContactState::Unconverged) > 0);
    CHECK(detailsOf(simulation).islands.at(0).capped);
    for (const ContactRecord& contact : contactsOf(simulation)) CHECK(contact.predicted == Vec3f{});
}

TEST_CASE("A thrown ball slips until it rolls at five sevenths of its speed") {
    Model model = onFloor(0.2);
    model.addBody(body(Shape::sphere(0.1), 1, {0, 0, 0.1}, {{7, 0, 0}, {}}));
    Simulation simulation(model, paramsFor(eitherSolver(GENERATE(0, 1))));
    for (int step = 0; step < 90; ++step) {
        simulation.step();
        const double slip = std::max(0.0, 7 - 3.5 * 0.2 * kGravity * simulation.time());
        const ContactRecord contact = contactsOf(simulation).at(0);
        REQUIRE_THAT(contact.slip.x, WithinAbs(slip, 1e-4));
        REQUIRE(contact.state == (slip > 0 ? ContactState::Slip : ContactState::Stick));
        REQUIRE(contact.age == step);
    }
}

TEST_CASE("Without friction a slide is at the limit, and a bounce is never a solver's error") {
    const Params params = paramsFor(eitherSolver(GENERATE(0, 1)));
    Model ice = onFloor(0);
    ice.addBody(body(cube(0.2), 1, {0, 0, 0.1}, {{1, 0, 0}, {}}));
    Simulation sliding(ice, params);
    run(sliding, 10);
    CHECK(countOf(sliding, ContactState::Slip) >= 2);
    CHECK(countOf(sliding, ContactState::Unconverged) + countOf(sliding, ContactState::Stick) == 0);

    Model court = onFloor(0.3, 0.6);
    court.addBody(body(Shape::sphere(0.1), 1, {0, 0, 0.6}, {{3, 1, 0}, {}}));
    Simulation bouncing(court, params);
    for (int step = 0; step < 150; ++step) {
        bouncing.step();
        REQUIRE(countOf(bouncing, ContactState::Unconverged) == 0);
    }
    CHECK(countOf(bouncing, ContactState::Stick) == 1);
}

TEST_CASE("A body that rides a turntable sticks") {
    Model model = emptySpace();
    model.gravity = {0, 0, -kGravity};
    BodySpec table = body(Shape::box({4, 4, 0.2}), 0, {0, 0, -0.1}, {{}, {0, 0, 1}});
    table.kinematic = true;
    model.addBody(table);
    model.addBody(body(cube(0.2), 1, {1, 0, 0.1}, {{0, 1, 0}, {0, 0, 1}}));
    Simulation simulation(model);
    run(simulation, 60);
    CHECK(countOf(simulation, ContactState::Stick) == 4);
}

TEST_CASE("A contact on a tree sticks and slips as any other") {
    const double slope = GENERATE(0.4, 0.7);
    Model model = slabOnSlope(slope);
    const BodyIndex carriage = model.addCarrier("", {{0, 0, 0.05}, {}});
    model.addJoint({.type = JointType::Slider, .b = carriage, .axis = {1, 0, 0}, .reduced = true});
    model.addJoint({.type = JointType::Slider, .a = carriage, .b = 1, .axis = {0, 0, 1}, .reduced = true});
    Simulation simulation(model, paramsFor(eitherSolver(GENERATE(0, 1))));
    run(simulation, 30);
    const double speed = std::max(0.0, kGravity * (slope - 0.5) / std::hypot(1.0, slope) * simulation.time());
    int loaded = 0;
    for (const ContactRecord& contact : contactsOf(simulation)) {
        if (contact.state == ContactState::Open) continue;
        ++loaded;
        CHECK(contact.state == (speed > 0 ? ContactState::Slip : ContactState::Stick));
        CHECK_THAT(contact.slip.x, WithinAbs(speed, 0.01 * speed + 1e-5));
        CHECK(contact.predicted.z > 0);
    }
    CHECK(loaded > 0);
    CHECK(detailsOf(simulation).islandAt(1) == 0);
}

TEST_CASE("Sleepers' contacts stick, and those of the others keep their own figures") {
    Model model = onFloor(0.1);
    model.addBody(body(cube(0.2), 1, {0, 5, 0.1}));
    model.addBody(body(cube(0.2), 1, {0, 0, 0.1}, {{3, 0, 0}, {}}));
    Params params;
    params.sleeping = true;
    Simulation simulation(model, params);
    for (int step = 0; step < 90; ++step) {
        simulation.step();
        for (const ContactRecord& contact : contactsOf(simulation)) {
            REQUIRE(contact.state == (contact.b == 1 ? ContactState::Stick : ContactState::Slip));
        }
    }
    CHECK(simulation.asleep(1));
    CHECK(contactsOf(simulation).size() == 8);
    CHECK(detailsOf(simulation).islandAt(1) == -1);
    CHECK(contactsOf(simulation.checkpoint()).empty());
}

TEST_CASE("A point's number stays with its corner while a box tumbles and bounces") {
    Random random(GENERATE(1U, 2U, 3U));
    Model model = onFloor(0.6, 0.3);
    model.addBody(body(cube(0.4), 1, {0, 0, 0.8}, {{2, 0, 0}, random.vector(6)}, random.orientation()));
    Simulation simulation(model);
    std::map<int, std::set<int>> cornersOfPoint;
    for (int step = 0; step < 150; ++step) {
        simulation.step();
        for (const ContactRecord& contact : contactsOf(simulation)) {
            if (contact.age == 0) continue;
            const Vec3 at = toBody(simulation.startPoses()[1], contact.position);
            cornersOfPoint[contact.point].insert((at.x > 0 ? 1 : 0) + (at.y > 0 ? 2 : 0) + (at.z > 0 ? 4 : 0));
        }
    }
    CHECK(cornersOfPoint.size() >= 4);
    for (const auto& [point, corners] : cornersOfPoint) CHECK(corners.size() == 1);
}

TEST_CASE("In a busy world keys are unique, and the islands add up to the step's report") {
    Simulation simulation(busyWorld(3), paramsFor(eitherSolver(GENERATE(0, 1))));
    for (int step = 0; step < 60; ++step) {
        const SolveReport report = simulation.step().solve;
        const auto contacts = contactsOf(simulation);
        const SolveDetails details = detailsOf(simulation);
        REQUIRE(std::ranges::adjacent_find(contacts, std::greater_equal(), keyOf) == contacts.end());
        REQUIRE(std::ranges::all_of(contacts, [&](const auto& c) { return details.islandAt(c.a, c.b) >= 0; }));
        float worst = 0;
        int newtonSteps = 0;
        for (const IslandReport& island : details.islands) {
            worst = std::max(worst, island.residual);
            newtonSteps += island.newtonSteps;
            REQUIRE_FALSE(details.curves.at(island.curve).sweeps.empty());
        }
        REQUIRE(worst == static_cast<float>(report.residual));
        REQUIRE(newtonSteps == report.newtonSteps);
    }
}

TEST_CASE("Under a heavy load the curve shows the sweeps stall, and Newton finish if it may") {
    Model model = onFloor();
    const BodyIndex top = addHeavyStack(model, {}, 2000);
    const auto firstStep = [&](const Params& params, int steps = 1) {
        Simulation simulation(model, params);
        run(simulation, steps);
        const SolveDetails details = detailsOf(simulation);
        const IslandReport island = details.islands.at(details.islandAt(top));
        return std::pair(island, details.curves.at(island.curve));
    };

    const auto [capped, stalled] = firstStep(paramsFor(SolverKind::Baseline));
    CHECK(capped.capped);
    CHECK(stalled.sweeps.size() == 10);
    CHECK(stalled.newton.empty());
    CHECK_THAT(stalled.sweeps.back(), WithinRel(capped.residual, 1e-4F));

    const auto [solved, fell] = firstStep({});
    CHECK_FALSE(solved.capped);
    CHECK(fell.sweeps.size() == 20);
    CHECK(fell.sweeps.back() > solved.tolerance);
    CHECK(std::ranges::min(fell.newton) == solved.residual);
    CHECK(solved.residual < solved.tolerance);

    Params poor;
    poor.newtonBudget = 0;
    const auto [starved, swept] = firstStep(poor, 2);
    CHECK(starved.starved);
    CHECK(starved.capped);
    CHECK(starved.substeps == poor.rescueSubsteps);
    CHECK(swept.newton.empty());
}

TEST_CASE("Without continuous collision a bullet passes a thin wall, and a stack still rests") {
    Params params = paramsFor(eitherSolver(GENERATE(0, 1)));
    params.continuous = false;
    Model range = emptySpace();
    range.addBody(body(Shape::box({0.01, 2, 2}), 0, {}));
    range.addBody(body(Shape::sphere(0.02), 0.01, {-2.5, 0, 0}, {{60, 0, 0}, {}}));
    Simulation discrete(range, params);
    run(discrete, 2);
    Simulation switched = discrete;
    switched.setParams(paramsFor(params.solver));
    run(discrete, 3);
    run(switched, 3);
    CHECK_THAT(discrete.poses()[1].position.x, WithinAbs(2.5, 1e-9));
    CHECK(switched.poses()[1].position.x < 0);

    Model yard = onFloor();
    BodyIndex top = 0;
    for (int i = 0; i < 4; ++i) top = yard.addBody(body(Shape::box({0.5, 0.5, 0.1}), 1, {0, 0, 0.05 + 0.1 * i}));
    const BodyIndex ball = yard.addBody(body(Shape::sphere(0.1), 1, {2, 0, 1}));
    Simulation stack(yard, params);
    CAPTURE(name(params.solver));
    run(stack, 120);
    CHECK(norm(stack.poses()[top].position - yard.info[top].initialPose.position) < 1e-3);
    CHECK_THAT(stack.poses()[ball].position.z, WithinAbs(0.1, 1e-4));
}
