// Each line of the energy ledger against its closed form.
#include "engine/metrics/metrics.h"
#include "tests/engine/control/rigs.h"

using namespace jostle;
using namespace jostle::test;

namespace {

constexpr double kMass = 3, kWeight = kMass * kGravity;

struct Booked {
    explicit Booked(const Model& model, SolverKind solver = SolverKind::Optimizer)
        : simulation(model, paramsFor(solver)), meter(simulation) {}

    const EnergyLedger& run(int steps) {
        for (int step = 0; step < steps; ++step) meter.measure(simulation, simulation.step());
        return meter.ledger();
    }

    [[nodiscard]] Vec3 moved(BodyIndex index) const {
        return simulation.poses()[index].position - simulation.model().info[index].initialPose.position;
    }

    Simulation simulation;
    Meter meter;
};

/// A slab, body 1, on a floor with a friction of 0.4.
Model slabOnFloor(double speed) {
    Model model = onFloor(0.4);
    model.addBody(body(Shape::box({1, 1, 0.1}), kMass, {0, 0, 0.05}, {{speed, 0, 0}, {}}));
    return model;
}

}  // namespace

TEST_CASE("friction takes mu m g for each metre that a slab slides, and in the end all that it had") {
    constexpr double kSpeed = 3, kEnergy = kMass * kSpeed * kSpeed / 2, kSlowing = 0.4 * kGravity;
    Booked slide(slabOnFloor(kSpeed), eitherSolver());
    const EnergyLedger& ledger = slide.run(30);
    CHECK_THAT(ledger.atStart, WithinRel(kEnergy + kWeight * 0.05, 1e-12));
    CHECK_THAT(ledger.frictionLoss, WithinRel(0.4 * kWeight * (kSpeed * 0.5 - kSlowing * 0.5 * 0.5 / 2), 1e-3));
    CHECK_THAT(ledger.kinetic, WithinRel(kMass * std::pow(kSpeed - kSlowing * 0.5, 2) / 2, 1e-3));

    slide.run(30);
    CHECK_THAT(ledger.frictionLoss, WithinRel(kEnergy, 1e-3));
    CHECK(ledger.impactLoss < 1e-3 * kEnergy);
    CHECK(std::abs(ledger.unexplained) < 1e-3 * kEnergy);
    CHECK((ledger.motorWork == 0 && ledger.userWork == 0));
}

TEST_CASE("friction takes two sevenths of a thrown ball's energy, and nothing once it rolls") {
    Model model = onFloor(0.3);
    model.addBody(body(Shape::sphere(0.1), kMass, {0, 0, 0.1}, {{4, 0, 0}, {}}));
    Booked roll(model, eitherSolver());
    const double taken = roll.run(30).frictionLoss;
    CHECK_THAT(taken, WithinRel(2.0 / 7 * kMass * 4 * 4 / 2, 1e-4));
    CHECK_THAT(roll.run(60).frictionLoss, WithinRel(taken, 1e-5));
}

TEST_CASE("after n bounces, impacts have taken all but e to the 2n of a ball's drop") {
    constexpr double kDrop = 2;
    const double restitution = GENERATE(0.6, 0.9, 1.0);
    Model model = onFloor(0.5, restitution);
    model.addBody(body(Shape::sphere(0.1), kMass, {0, 0, 0.1 + kDrop}));
    Booked ball(model);
    double flight = std::sqrt(2 * kDrop / kGravity), apex = 0;
    for (int bounces = 1; bounces <= 3; ++bounces) {
        apex += flight * (1 + restitution);
        flight *= restitution;
        const EnergyLedger& ledger = ball.run(static_cast<int>(apex / model.dt - ball.simulation.steps()));
        const double kept = std::pow(restitution, 2 * bounces);
        CHECK_THAT(ledger.impactLoss / (kWeight * kDrop), WithinAbs(1 - kept, 1e-4));
        CHECK_THAT(ledger.unexplained / (kWeight * kDrop), WithinAbs(0, 1e-4));
        CHECK_THAT(ledger.frictionLoss, WithinAbs(0, 1e-6));
    }
}

TEST_CASE("two balls that meet dead lose the energy of their reduced mass") {
    Model model = emptySpace();
    model.addBody(body(Shape::sphere(0.1), 1, {}, {{2, 0, 0}, {}}));
    model.addBody(body(Shape::sphere(0.1), 3, {0.51, 0, 0}));
    Booked blow(model, eitherSolver());
    const EnergyLedger& ledger = blow.run(30);
    CHECK_THAT(ledger.impactLoss, WithinRel(0.75 * 2 * 2 / 2, 1e-4));
    CHECK_THAT(ledger.unexplained, WithinAbs(0, 1e-4));
}

TEST_CASE("a motor works its torque times the turn, and the bearing's friction takes its share") {
    constexpr double kTorque = 5, kFriction = 2;
    Model model = emptySpace();
    model.addBody(body(cube(0.5), 24, {}));  // 1 kg m^2
    JointDrive drive;
    drive.friction = kFriction;
    drive.motor = {MotorMode::Torque, {kTorque, 0, 0}};
    model.addJoint({.type = JointType::Hinge, .b = 0, .drive = drive});
    Booked wheel(model, eitherSolver());
    const EnergyLedger& ledger = wheel.run(120);
    const double turn = (kTorque - kFriction) * 2 * 2 / 2;
    CHECK_THAT(ledger.motorWork, WithinRel(kTorque * turn, 1e-4));
    CHECK_THAT(ledger.frictionLoss, WithinRel(kFriction * turn, 1e-4));
    CHECK_THAT(ledger.kinetic, WithinRel((kTorque - kFriction) * turn, 1e-4));
    CHECK(std::abs(ledger.unexplained) < 1e-4 * ledger.motorWork);
}

TEST_CASE("a hoist at a steady speed works m g h") {
    Model model;
    model.addBody(body(cube(0.2), kMass, {}, {{0, 0, 0.5}, {}}));
    JointDrive drive;
    drive.motor = {MotorMode::Velocity, {0.5, 0, 0}};
    model.addJoint({.type = JointType::Slider, .b = 0, .drive = drive});
    Booked hoist(model, eitherSolver());
    const EnergyLedger& ledger = hoist.run(120);
    CHECK_THAT(ledger.motorWork, WithinRel(kWeight * 1, 1e-4));
    CHECK_THAT(ledger.potential, WithinRel(kWeight * 1, 1e-4));
    CHECK((ledger.userWork == 0 && ledger.impactLoss == 0));
}

TEST_CASE("a hand works m g h in lifting a slab, and mu fn for each metre that it drags it") {
    Booked held(slabOnFloor(0));
    SECTION("lifting") {
        held.simulation.apply(Grab{1, {}, {0, 0, 1.05}});
        const EnergyLedger& ledger = held.run(90);
        REQUIRE(held.moved(1).z > 0.9);
        CHECK_THAT(ledger.userWork, WithinRel(kWeight * held.moved(1).z, 1e-3));
    }
    SECTION("dragging") {
        double rubbed = 0;
        std::vector<ContactRecord> contacts;
        for (int step = 1; step <= 180; ++step) {
            held.simulation.apply(Grab{1, {}, {std::min(step / 60.0, 2.0), 0, 0.05}});
            const double before = held.moved(1).x;
            held.run(1);
            held.simulation.contacts(contacts);  // The hand bears some of the weight.
            for (const ContactRecord& contact : contacts) rubbed += 0.4 * contact.force.z * (held.moved(1).x - before);
        }
        const EnergyLedger& ledger = held.meter.ledger();
        REQUIRE(rubbed > 0.4 * kWeight * 1);
        CHECK_THAT(ledger.userWork, WithinRel(rubbed, 1e-3));
        CHECK_THAT(ledger.frictionLoss, WithinRel(ledger.userWork, 1e-3));
    }
    const EnergyLedger& ledger = held.meter.ledger();
    CHECK(std::abs(ledger.unexplained) < 1e-3 * ledger.userWork);
    CHECK(ledger.motorWork == 0);
}

TEST_CASE("a body that is thrown in brings its energy as the user's work") {
    Booked world(slabOnFloor(0));
    world.run(5);
    world.simulation.apply(AddBody{body(Shape::sphere(0.1), kMass, {0, 0, 10}, {{3, 4, 0}, {}})});
    const EnergyLedger& ledger = world.run(30);
    CHECK_THAT(ledger.userWork, WithinRel(kWeight * 10 + kMass * 5 * 5 / 2, 1e-9));
    CHECK_THAT(ledger.unexplained, WithinAbs(0, 1e-3));
}

TEST_CASE("the baseline's push out of an overlap is unexplained, and the optimizer has none") {
    Model model = emptySpace();
    model.addBody(body(Shape::plane(), 0, {}));
    model.addBody(body(Shape::sphere(0.5), kMass, {0, 0, 0.4}));
    const double speed = Params{}.baumgarte * 0.1 / model.dt;
    CHECK_THAT(Booked(model, SolverKind::Baseline).run(30).unexplained, WithinRel(kMass * speed * speed / 2, 1e-4));
    CHECK_THAT(Booked(model).run(30).unexplained, WithinAbs(0, 1e-9));
}

TEST_CASE("in a busy world the ledger adds up in every step") {
    Booked world(busyWorld(2), eitherSolver());
    for (int step = 0; step < 60; ++step) {
        if (step == 20) world.simulation.apply(Grab{1, {}, {0, 0, 2}});
        if (step == 40) world.simulation.apply(SetGravity{{0, 0, -5}});
        const EnergyLedger& ledger = world.run(1);
        const double sum = ledger.atStart + ledger.motorWork + ledger.userWork - ledger.frictionLoss -
                           ledger.impactLoss + ledger.unexplained;
        REQUIRE_THAT(sum, WithinRel(totalsOf(world.simulation).energy, 1e-3));  // Which leaves out the crane's spring.
        REQUIRE_THAT(sum, WithinRel(ledger.kinetic + ledger.potential, 1e-12));
    }
}
