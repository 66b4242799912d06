#include "engine/metrics/metrics.h"

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>

#include "engine/metrics/energy.h"
#include "engine/simulation.h"

using namespace jostle;
using Catch::Matchers::WithinAbs;
using Catch::Matchers::WithinRel;

namespace {

constexpr double kGravity = 9.81, kMass = 2;
const Shape kCube = Shape::box({1, 1, 1}), kBall = Shape::sphere(0.5);

BodySpec body(const Shape& shape, const Vec3& position, const Vec3& velocity = {}) {
    return {"body", shape, kMass, 0, {position, {}}, {velocity, {}}, {}};
}

Model overFloor(std::initializer_list<BodySpec> bodies) {
    Model model;
    model.addBody({"floor", Shape::plane(), 0, 0, {}, {}, {}});
    for (const BodySpec& spec : bodies) model.addBody(spec);
    return model;
}

Params paramsFor(SolverKind solver) {
    Params params;
    params.solver = solver;
    return params;
}

struct Measured {
    explicit Measured(Model model, SolverKind solver = SolverKind::Optimizer)
        : simulation(std::move(model), paramsFor(solver)), meter(simulation) {}

    StepMetrics run(int steps) {
        StepMetrics last;
        for (int i = 0; i < steps; ++i) {
            last = meter.measure(simulation, simulation.step());
            mostKinetic = std::max(mostKinetic, last.kineticEnergy);
        }
        return last;
    }

    /// The drift so far as a share of the energy scale, rather than that per second.
    [[nodiscard]] double driftShare() const { return meter.summary().energyDrift * simulation.time(); }

    Simulation simulation;
    Meter meter;
    double mostKinetic = 0;
};

SolverKind eitherSolver() { return GENERATE(SolverKind::Baseline, SolverKind::Optimizer); }

}  // namespace

TEST_CASE("kinetic energy takes the inertia about the body's own axes") {
    const Body rod{kCube, 2, {1, 3, 5}, 0};
    const Pose quarterTurn{{}, normalized(Quat{1, {0, 0, 1}})};
    CHECK_THAT(kineticEnergy(rod, quarterTurn, {{0, 3, 4}, {2, 0, 0}}), WithinRel(25 + 3.0 * 4 / 2, 1e-12));
}

TEST_CASE("a contact's loss is its work against closing and slip, and never its push") {
    ContactRecord contact;
    contact.b = 1;
    contact.normal = {0, 0, 1};
    const auto loss = [&](const Vec3& impulse, const Vec3& before, const Vec3& after, double overlap = 0) {
        contact.force = 10.0 * impulse;
        const std::vector<Twist> u0{{}, {before, {}}}, u1{{}, {after, {}}};
        const std::vector<Pose> poses(2);
        ContactTally tally;
        StepEnds{poses, u0, u1, 0.1}.addLoss({contact.a, contact.b, contact.position, contact.normal, contact.force},
                                             overlap, tally);
        const auto [friction, impact] = contactLoss(tally, {}, 0.1);
        return friction + impact;
    };
    // For a unit mass, so the loss is the fall in v^2 / 2.
    CHECK_THAT(loss({0, 0, 3}, {0, 0, -3}, {}), WithinRel(4.5, 1e-12));
    CHECK_THAT(loss({0, 0, 2}, {0, 0, -3}, {0, 0, -1}), WithinRel(4, 1e-12));
    CHECK_THAT(loss({-1, 0, 2}, {3, 0, 0}, {2, 0, 0}), WithinRel(2.5, 1e-12));
    CHECK(loss({0, 0, 1}, {0, 0, 1}, {0, 0, 2}) == 0);
    // Stopped from 3 m/s and then pushed out at 1 m/s: the push's share of the work, 4 x 1 / 2, is left to show.
    CHECK_THAT(loss({0, 0, 4}, {0, 0, -3}, {0, 0, 1}), WithinRel(4, 1e-12));
    CHECK_THAT(loss({0, 0, 4}, {0, 0, -3}, {0, 0, 1}, 0.5), WithinRel(4 + 2, 1e-12));
    CHECK(loss({1, 0, 2}, {}, {1, 0, 0}) == 0);
}

TEST_CASE("in free fall kinetic energy replaces potential energy") {
    Measured fall(overFloor({body(kBall, {0, 0, 100})}), eitherSolver());
    const StepMetrics last = fall.run(60);
    const double drop = 100 - fall.simulation.poses()[1].position.z, kinetic = kMass * kGravity * kGravity / 2;
    CHECK_THAT(last.kineticEnergy, WithinRel(kinetic, 1e-5));
    CHECK_THAT(last.potentialEnergy, WithinRel(kMass * kGravity * (100 - drop), 1e-12));
    CHECK_THAT(drop, WithinRel(kGravity / 2, 1e-5));
    CHECK_THAT(last.energyDrift, WithinAbs(0, 1e-5));
    CHECK_THAT(fall.meter.summary().movedMax, WithinRel(drop, 1e-12));
    CHECK((last.penetrationMax == 0 && last.violation == 0 && last.jitter == 0));
}

// In the next three all the kinetic energy goes, so a loss that was left out would give a share near -1.
TEST_CASE("friction's work on a sliding box is no drift") {
    Measured slide(overFloor({body(kCube, {0, 0, 0.5}, {3, 0, 0})}), eitherSolver());
    CHECK(slide.run(60).kineticEnergy < 1e-6);
    CHECK_THAT(slide.driftShare(), WithinAbs(0, 1e-3));
}

TEST_CASE("the landing of a dropped box is no drift") {
    Measured drop(overFloor({body(kCube, {0, 0, GENERATE(0.8, 1.5, 2.73)})}), eitherSolver());
    CHECK(drop.run(90).kineticEnergy < 1e-6);
    // The step that lands changes from a parabola to a straight line, which misplaces the box by g dt^2 / 2.
    const double misplaced = kMass * kGravity * kGravity / (2 * 60 * 60);
    CHECK_THAT(drop.driftShare(), WithinAbs(0, 1e-3 + misplaced / drop.mostKinetic));
}

TEST_CASE("what restitution takes from a bouncing ball is no drift") {
    Model model = overFloor({body(kBall, {0, 0, 1.5})});
    model.materials[0].restitution = GENERATE(0.3, 0.7);
    Measured bounce(model);
    CHECK(bounce.run(240).kineticEnergy < 1e-6);
    CHECK_THAT(bounce.driftShare(), WithinAbs(0, 1e-2));
}

TEST_CASE("a falling pile's drift vanishes with the step, with substeps or without") {
    Model model = overFloor({});
    model.dt = 1e-3;
    for (int i = 0; i < 40; ++i) {
        model.addBody(body(kBall, {0.4 * std::cos(2.4 * i) + 1.9 * (i % 2), 0.4 * std::sin(2.4 * i), 1 + 0.55 * i}));
    }
    Measured pile(model);
    Params params;
    params.substeps = GENERATE(1, 4);
    pile.simulation.setParams(params);
    pile.run(2500);
    // Impacts have taken more than the largest kinetic energy by now.
    CHECK_THAT(pile.driftShare(), WithinAbs(0, 2e-3));
}

TEST_CASE("the energy that Baumgarte's push gives a sunken box shows as drift") {
    Model model = overFloor({body(kCube, {0, 0, 0.4})});
    model.gravity = {};
    Measured pushed(model, SolverKind::Baseline);
    const StepMetrics first = pushed.run(1);
    CHECK_THAT(first.kineticEnergy, WithinRel(kMass * std::pow(0.2 * 0.1 * 60, 2) / 2, 1e-2));
    CHECK_THAT(first.penetrationMean, WithinRel(0.08, 1e-2));
    CHECK(first.violation == 1);
    pushed.run(29);
    CHECK_THAT(pushed.driftShare(), WithinRel(1, 1e-3));
}

TEST_CASE("lifting a body without giving it a velocity shows as drift") {
    Measured sunk(overFloor({body(kCube, {0, 0, 0.498})}));
    const double drift = sunk.run(1).energyDrift, lift = sunk.simulation.poses()[1].position.z - 0.498;
    REQUIRE(lift > 0.0019);
    // The projection's 2 mm of the 10 mm that set the scale, in 1/60 s.
    CHECK_THAT(drift, WithinRel(lift / 0.01 * 60, 1e-6));  // The solver works in floats.
    // A contact's load does not excuse it.
    CHECK(timingLoss({0, 0, -10}, {0, 0, 0.002}, {}, {}, 0.1) == 0);
}

TEST_CASE("a grab, a new body and a change of gravity are no drift") {
    Model model = overFloor({body(kBall, {0, 0, 5})});
    model.gravity = {};
    Measured world(model);
    world.simulation.apply(Grab{1, {}, {1, 0, 5}});
    world.run(30);
    REQUIRE(world.mostKinetic > 0.1);
    CHECK_THAT(world.driftShare(), WithinAbs(0, 1e-2));

    world.simulation.apply(Release{});
    world.simulation.apply(AddBody{body(kBall, {0, 5, 1000}, {0, 50, 0})});
    world.simulation.apply(SetGravity{{0, 0, -1}});
    world.run(30);
    CHECK_THAT(world.driftShare(), WithinAbs(0, 1e-3));
}

TEST_CASE("jitter is the speed of bodies that have stayed within a millimetre for a second") {
    Model model =
        overFloor({body(kBall, {0, 0, 5}, {4e-4, 0, 0}), body(kBall, {0, 5, 5}), body(kBall, {0, 9, 5}, {1, 0, 0})});
    model.gravity = {};
    Measured world(model);
    CHECK(world.run(59).jitter == 0);
    CHECK_THAT(world.run(1).jitter, WithinRel(4e-4 / std::sqrt(2), 1e-6));
    CHECK_THAT(world.meter.summary().jitter, WithinRel(4e-4 / std::sqrt(2), 1e-6));
    CHECK(world.run(120).jitter == 0);  // The slow ball has left its millimetre.
}

TEST_CASE("penetration and violation are shares of what moves and what touches") {
    Model model = overFloor({body(kBall, {0, 0, 0.497}), body(kBall, {5, 0, 0.49995}), body(kBall, {9, 0, 3})});
    model.gravity = {};
    model.joints.push_back({kWorld, 3, {9, 0, 3.002}, {}});
    // Measured without a step, so that no solver changes what was set up.
    const Simulation simulation(model);
    const StepMetrics step = Meter(simulation).measure(simulation, {});
    CHECK_THAT(step.penetrationMax, WithinRel(3e-3, 1e-6));
    CHECK_THAT(step.penetrationMean, WithinRel(3.05e-3 / 3, 1e-6));
    CHECK_THAT(step.jointErrorMax, WithinRel(2e-3, 1e-6));
    CHECK(step.violation == 2.0 / 3);

    const Simulation closing(overFloor({body(kBall, {0, 0, 0.5}, {0, 0, -2e-3}), body(kBall, {5, 0, 0.5}, {1, 0, 1})}));
    CHECK(Meter(closing).measure(closing, {}).violation == 0.5);
}
