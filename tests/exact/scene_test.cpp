// The exact solver in scenes, and what the exact methods say of a step.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>

#include "engine/exact/frame.h"
#include "engine/exact/solve.h"
#include "engine/io/scene.h"
#include "engine/solver/solve_tap.h"
#include "tests/engine/worlds.h"

using namespace jostle;
using namespace jostle::test;
using Catch::Matchers::WithinAbs;

namespace {

const Params kExact = paramsFor(SolverKind::Exact);

void solveSteps(Simulation& simulation, int steps) {
    for (int i = 0; i < steps; ++i) {
        const SolveReport report = simulation.step().solve;
        REQUIRE(report.unsolvedIslands == 0);
        REQUIRE(report.residual <= kExact.exactTolerance);
    }
}

constexpr double kLadderLength = 2, kLadderRadius = 0.02;

/// From the floor. It is where the moments about the foot balance, with friction at its limit on the floor and the
/// wall.
double criticalAngle(double mu) {
    const double upright = (1 - mu * mu) / 2, rounding = kLadderRadius / kLadderLength * mu * (1 + mu);
    return std::acos(rounding / std::hypot(upright, mu)) - std::atan2(mu, upright);
}

/// How far its centre moves in two seconds [m].
double ladderSlip(double mu, double angle) {
    Model model = onFloor(mu);
    model.addBody(body(Shape::plane(), 0, {}, {}, fromRotationVector({0, kPi / 2, 0})));
    const Vec3 centre{kLadderRadius + kLadderLength / 2 * std::cos(angle), 0,
                      kLadderRadius + kLadderLength / 2 * std::sin(angle)};
    const BodyIndex ladder = model.addBody(body(Shape::capsule(kLadderRadius, kLadderLength), 12, centre, {},
                                                fromRotationVector({0, angle - kPi / 2, 0})));
    Simulation simulation(model, kExact);
    solveSteps(simulation, 120);
    return norm(simulation.poses()[ladder].position - centre);
}

}  // namespace

TEST_CASE("Under the exact solver a ball slides and then rolls at five sevenths of its speed") {
    constexpr double kSpeed = 3, kRadius = 0.1;
    const double mu = GENERATE(0.1, 0.3, 1.2), heading = GENERATE(0.0, 0.6, 2.5);
    const Vec3 along{std::cos(heading), std::sin(heading), 0};
    Model model = onFloor(mu);
    const BodyIndex ball = model.addBody(body(Shape::sphere(kRadius), 2, {0, 0, kRadius}, {kSpeed * along, {}}));
    Simulation simulation(model, kExact);
    for (int step = 0; step < 90; ++step) {
        solveSteps(simulation, 1);
        const double lost = std::min(mu * kGravity * simulation.time(), 2 * kSpeed / 7);
        const Twist& velocity = simulation.velocities()[ball];
        // Each step's answer is kept as floats.
        REQUIRE_THAT(norm(velocity.linear - (kSpeed - lost) * along), WithinAbs(0, 1e-6));
        REQUIRE_THAT(norm(kRadius * velocity.angular - 2.5 * lost * cross({0, 0, 1}, along)), WithinAbs(0, 1e-6));
    }
}

TEST_CASE("Under the exact solver a ladder slips within a hundredth of a degree of its critical angle") {
    constexpr double kMargin = 0.01 * kPi / 180;
    const double mu = GENERATE(0.2, 0.4, 0.7);
    CHECK(ladderSlip(mu, criticalAngle(mu) + kMargin) < 1e-6);
    CHECK(ladderSlip(mu, criticalAngle(mu) - kMargin) > 1e-3);
}

TEST_CASE("The exact solver ignores the optimizer's friction models, and goes on alike from a copy") {
    Params box = kExact;
    box.friction = FrictionModel::Box;
    Simulation plain(busyWorld(2), kExact), other(busyWorld(2), box);
    for (int i = 0; i < 20; ++i) {
        plain.step();
        other = other.checkpoint();
        other.step();
    }
    CHECK(plain.stateHash() == other.stateHash());
}

TEST_CASE("An exact solve that is cut short says so") {
    Model model = onFloor();
    const BodyIndex top = addHeavyStack(model, {}, 1000);
    Params hurried = kExact;
    hurried.newtonSteps = 0;
    Simulation simulation(model, hurried);
    SolveTap tap;
    tap.cancelled = [] { return true; };
    const SolveReport report = simulation.step(&tap).solve;
    CHECK(report.unsolvedIslands == 1);
    CHECK(report.residual > 1e-4);
    SolveDetails details;
    simulation.solveDetails(details);
    CHECK(details.islands[details.islandAt(top)].capped);
}

TEST_CASE("A check finds the error of a step where it is, and none in a step that is right") {
    Model model = onFloor();
    const BodyIndex top = addHeavyStack(model, {}, 1000);
    const BodyIndex flying = model.addBody(body(Shape::sphere(0.1), 1, {5, 0, 3}));
    Simulation baseline(model, paramsFor(SolverKind::Baseline));
    const exact::StepCheck check = exact::checkStep(baseline);
    CHECK(baseline.steps() == 0);
    baseline.step();

    // The stack should stand still, so all of its speed is error.
    CHECK(check.converged);
    CHECK(check.errors[top] > 0.1);
    CHECK_THAT(check.errors[top], WithinAbs(norm(baseline.velocities()[top].linear), 1e-3));
    CHECK(check.errors[0] == 0);
    CHECK(check.errors[flying] == 0);
    CHECK(exact::checkStep(Simulation(model)).largest() < 1e-4);
    CHECK(exact::checkStep(Simulation(model, kExact)).largest() == 0);
}

TEST_CASE("A step's problem has its bodies' masses, and its answer is the step's") {
    Model model = onFloor(0.3);
    // On two points. With more, the answer would not be the only one.
    const BodyIndex log = model.addBody(
        body(Shape::capsule(0.1, 0.5), 3, {0, 0, 0.1}, {{1, 0.5, 0}, {0, 0, 2}}, fromRotationVector({kPi / 2, 0, 0})));
    Simulation simulation(model, kExact);
    const exact::FrameProblem frame = exact::problemOfStep(simulation);
    CHECK(frame.problem.contactCount() == 2);
    CHECK_THAT(frame.problem.mass.entries[0].value, WithinAbs(3, 1e-12));
    CHECK_THAT(frame.problem.momentum[0], WithinAbs(3, 1e-12));
    simulation.step();
    const exact::Solution solution = exact::solve(frame.problem);
    REQUIRE(solution.converged());
    const std::vector<double>& v = solution.globalVelocities;
    CHECK(norm(Vec3{v[0], v[1], v[2]} - simulation.velocities()[log].linear) < 1e-7);
}

TEST_CASE("A step's problem eliminates joints and freezes bounded rows, and keeps its answer") {
    // A motor at its limit presses the end of a hinged bar on the floor, and a second joint carries a weight.
    Model model = onFloor(0.3);
    const BodyIndex bar = model.addBody(body(Shape::sphere(0.1), 2, {1, 0, 0.1}));
    const BodyIndex weight = model.addBody(body(cube(0.1), 1, {1, 0.5, 0.6}, {{0.2, 0, 0}, {}}));
    const JointDrive press{{}, HUGE_VAL, {}, 0, {MotorMode::Velocity, {3, 0, 0}, 5}};
    model.addJoint({JointType::Hinge, kWorld, bar, {0, 0, 0.1}, {}, {0, 1, 0}, press});
    model.addBallJoint(bar, weight, {1, 0, 0.6});
    Params oneSubstep = kExact;
    oneSubstep.jointSubsteps = 1;
    oneSubstep.exactTolerance = 1e-12;  // Only the hinge's slight give shares the load between it and friction.
    Simulation simulation(model, oneSubstep);

    const exact::FrameProblem frame = exact::problemOfStep(simulation);
    CHECK(frame.problem.contactCount() == 1);
    CHECK(frame.problem.bounds.empty());
    CHECK(frame.eliminatedRows == 5 + 3);
    CHECK(frame.frozenRows == 1);
    CHECK(frame.description().find("frozen") != std::string::npos);

    const exact::Solution solution = exact::solve(frame.problem, {.tolerance = 1e-12});
    REQUIRE(solution.converged());
    simulation.step();
    std::vector<ContactRecord> contacts;
    simulation.contacts(contacts);
    CHECK(contacts.at(0).force.z > 2 * kGravity + 5);
    CHECK_THAT(solution.impulses[0] / model.dt, WithinAbs(contacts.at(0).force.z, 1e-4));
}

TEST_CASE("The busiest steps of the hard scenes are solved from zero") {
    const std::string name = GENERATE("heavy_on_light", "card_house", "arm");
    const Scene scene = loadScene(name);
    Simulation simulation(scene.model, scene.params), busiest = simulation;
    for (int most = -1; simulation.time() < std::min(scene.duration, 10.0);) {
        Simulation before = simulation.checkpoint();
        const int contacts = simulation.step().solve.contacts;
        if (contacts > std::exchange(most, std::max(most, contacts))) busiest = std::move(before);
    }
    INFO(name);
    CHECK(exact::solve(exact::problemOfStep(busiest).problem).error <= 1e-8);
}
