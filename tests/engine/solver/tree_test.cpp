// Trees in reduced coordinates, against closed forms, conservation laws and the same joints as constraints.
#include <catch2/generators/catch_generators_range.hpp>

#include "engine/metrics/metrics.h"
#include "engine/model/inertia.h"
#include "engine/model/mobility.h"
#include "tests/engine/solver/mechanism.h"

namespace jostle::test {
namespace {

constexpr Vec3 kX{1, 0, 0}, kY{0, 1, 0}, kZ{0, 0, 1};

JointSpec reduced(JointSpec joint) {
    joint.reduced = true;
    return joint;
}

void advance(Simulation& simulation, double seconds) {
    for (const double end = simulation.time() + seconds - 1e-9; simulation.time() < end;)
        REQUIRE(!simulation.step().blownUp);
}

/// Seven bodies that pass through each other, on joints of every type, some of them written from child to parent.
Model randomTree(unsigned seed, bool floats, bool isReduced, double dt) {
    Random random(seed);
    Model model = floats ? emptySpace() : underGravity();
    model.dt = dt;
    constexpr std::array kTypes{JointType::Hinge, JointType::Ball, JointType::Hinge, JointType::Slider,
                                JointType::Fixed};
    for (BodyIndex i = 0; i < 7; ++i) {
        const BodyIndex parent = i == 0 ? kWorld : static_cast<BodyIndex>(random.between(0, i));
        const Vec3 anchor = (i == 0 ? Vec3{} : model.info[parent].initialPose.position) + random.vector(0.15);
        const Twist velocity = floats && i == 0 ? Twist{random.vector(3), random.vector(6)} : Twist{};
        BodySpec spec = body(Shape::box(Vec3{0.2, 0.2, 0.2} + random.vector(0.1)), random.between(0.5, 3),
                             anchor + random.vector(0.15), velocity, random.orientation());
        spec.filter = {0, 0};
        model.addBody(spec);
        JointSpec joint{kTypes[(i + seed) % kTypes.size()], parent, i, anchor, {}, random.vector(1)};
        if (joint.type == JointType::Slider) joint.drive = sprung({300, 0, 0});
        if (random.between(0, 1) < 0.4) std::swap(joint.a, joint.b);
        joint.reduced = isReduced;
        if (i > 0 || !floats) model.addJoint(joint);
    }
    return model;
}

double farthestApart(const Simulation& a, const Simulation& b) {
    double farthest = 0;
    for (std::size_t i = 0; i < a.poses().size(); ++i) {
        farthest = std::max(farthest, norm(a.poses()[i].position - b.poses()[i].position));
    }
    return farthest;
}

/// Linear, and angular about the origin.
Wrench momentumOf(const Simulation& simulation) {
    Wrench sum;
    for (std::size_t i = 0; i < simulation.poses().size(); ++i) {
        const Body& part = simulation.model().bodies[i];
        const auto& [position, orientation] = simulation.poses()[i];
        const auto& [linear, angular] = simulation.velocities()[i];
        sum.force += part.mass * linear;
        sum.torque += part.mass * cross(position, linear) +
                      rotate(orientation, scaled(part.inertia, rotate(conjugate(orientation), angular)));
    }
    return sum;
}

/// A level boom along x that a position motor holds.
void addBoom(Model& model, double maxEffort) {
    const BodyIndex boom = model.addBody(body(Shape::box({1, 0.1, 0.1}), 2, {0.5, 0, 1}));
    model.addJoint(reduced(hinge(kWorld, boom, {0, 0, 1}, kY, driven(MotorMode::Position, {}, maxEffort))));
}

TEST_CASE("A tree moves as the same joints do as constraints, and bears the same loads") {
    const bool floats = GENERATE(false, true);
    const unsigned seed = GENERATE(range(0U, 5U));
    CAPTURE(floats, seed);
    Simulation tree(randomTree(seed, floats, true, 1e-3)), constraints(randomTree(seed, floats, false, 1e-3));
    advance(tree, 0.4);
    advance(constraints, 0.4);
    CHECK(worstJointError(tree) < 1e-12);
    CHECK(farthestApart(tree, Simulation(tree.model())) > 0.03);
    CHECK(farthestApart(tree, constraints) < 1e-3);  // Each lags by up to half a substep, at 6 m/s.
    for (std::size_t i = 0; i < tree.jointStates().size(); ++i) {
        const JointState &found = tree.jointStates()[i], &held = constraints.jointStates()[i];
        CHECK(norm(found.force - held.force) < 0.02 * norm(held.force) + 0.05);
        CHECK(norm(found.torque - held.torque) < 0.02 * norm(held.torque) + 0.02);
    }
}

TEST_CASE("A swinging tree keeps its energy and its joints for a minute") {
    const unsigned seed = GENERATE(range(0U, 5U));
    const SolverKind solver = seed == 0 ? SolverKind::Baseline : SolverKind::Optimizer;
    CAPTURE(seed);
    Simulation simulation(randomTree(seed, false, true, 1.0 / 60), paramsFor(solver));
    Meter meter(simulation);
    for (int step = 0; step < 3600; ++step) meter.measure(simulation, simulation.step());
    CHECK(meter.summary().jointErrorMax < 1e-12);
    CHECK(meter.summary().jointAngleErrorMax < 1e-12);
    CHECK(std::abs(meter.summary().energyDrift) < 1e-3);
}

TEST_CASE("A floating tree keeps its momentum, and its angular momentum to first order in the step") {
    const unsigned seed = GENERATE(range(0U, 5U));
    const auto angularError = [&](double dt) {
        Simulation simulation(randomTree(seed, true, true, dt));
        const Wrench before = momentumOf(simulation);
        double worst = 0;
        while (simulation.time() < 1) {
            simulation.step();
            worst = std::max(worst, norm(momentumOf(simulation).torque - before.torque));
        }
        CHECK(norm(momentumOf(simulation).force - before.force) < 1e-9 * norm(before.force));
        return worst;
    };
    CHECK_THAT(angularError(1e-3) / angularError(1e-2), WithinAbs(0.1, 0.02));
}

TEST_CASE("An armature adds to a joint's inertia, and its energy is counted") {
    Model model = emptySpace();
    JointSpec joint = reduced(
        hinge(kWorld, model.addBody(body(Shape::sphere(0.5), 10, {})), {}, kZ, driven(MotorMode::Torque, {6, 0, 0})));
    joint.armature = 2;
    joint.position = 7;
    model.addJoint(joint);
    Simulation simulation(model);
    CHECK_THAT(reading(simulation).position.x, WithinAbs(7, 1e-12));
    Meter meter(simulation);
    for (int step = 0; step < 60; ++step) meter.measure(simulation, simulation.step());
    CHECK_THAT(reading(simulation).speed.x, WithinRel(6.0 / (1 + 2), 1e-5));
    CHECK_THAT(reading(simulation).position.x, WithinAbs(8, 0.005));
    CHECK(std::abs(meter.summary().energyDrift) < 1e-5);
}

TEST_CASE("A boom carries a crate a thousand times its mass without sag, if its motor can") {
    const double needed = (2 * 0.5 + 2000 * 0.8) * kGravity, share = GENERATE(1.02, 0.98);
    Model model = underGravity(1);
    addBoom(model, share * needed);
    model.addBody(body(cube(0.08), 2000, {0.8, 0, 1.09}));
    Simulation simulation(model);
    Meter meter(simulation);
    for (int step = 0; step < 60; ++step) meter.measure(simulation, simulation.step());
    if (share < 1) {
        CHECK_THAT(reading(simulation).position.x, WithinRel(0.02 * kGravity / 0.8 / 2, 0.25));
        CHECK(meter.summary().torqueCompliance == 0);
        return;
    }
    CHECK(std::abs(reading(simulation).position.x) < 1e-5);
    CHECK(meter.summary().penetrationMax < 5e-6);
    CHECK(meter.summary().torqueCompliance == 1);
    CHECK_THAT(simulation.jointStates()[0].motorEffort.x, WithinRel(-needed, 1e-3));
    CHECK_THAT(simulation.jointStates()[0].torque.y, WithinRel(-needed, 1e-3));
    CHECK_THAT(simulation.jointStates()[0].force.z, WithinRel(2002 * kGravity, 1e-3));
}

TEST_CASE("A ball bounces on a tree by its restitution") {
    const double restitution = GENERATE(0.5, 1.0);
    Model model = underGravity(0, restitution);
    addBoom(model, HUGE_VAL);
    const BodyIndex ball = model.addBody(body(Shape::sphere(0.05), 0.2, {0.5, 0, 2.1}));
    Simulation simulation(model);
    advance(simulation, 0.5);
    double highest = 0;
    for (int step = 0; step < 35; ++step) {
        simulation.step();
        highest = std::max(highest, simulation.poses()[ball].position.z - 1.1);
    }
    CHECK_THAT(highest, WithinAbs(restitution * restitution, 0.025));
}

TEST_CASE("Newton leaves no trace of force on an open contact, which would stop a body short of it") {
    Model model = onFloor(1);
    const BodyIndex ram = model.addBody(body(cube(0.1), 1, {0, 0, 0.06}));
    model.addJoint(reduced(slider(kWorld, ram, kZ, driven(MotorMode::Velocity, {-0.02, 0, 0}, 1e5))));
    model.addBody(body(cube(0.1), 2000, {0, 0, 0.16}));
    Params params;
    params.sweeps = 1;
    params.warmStart = GENERATE(true, false);
    Simulation simulation(model, params);
    std::vector<ContactRecord> contacts;
    for (int step = 0; step < 29; ++step) {
        simulation.step();
        simulation.contacts(contacts);
        for (const ContactRecord& contact : contacts) CHECK((contact.a != 0 || contact.force == Vec3{}));
    }
    CHECK_THAT(reading(simulation).position.x, WithinAbs(-0.02 * simulation.time(), 1e-5));
}

TEST_CASE("Coupled sliders move as a pulley does") {
    Model model = underGravity();
    const int light = model.addJoint(reduced(slider(kWorld, model.addBody(body(cube(0.1), 1, {})), kZ)));
    const int heavy = model.addJoint(reduced(slider(kWorld, model.addBody(body(cube(0.1), 5, kX)), kZ)));
    const double slack = GENERATE(0.0, 0.3);
    model.setCoupling(light, {heavy, -2, {-slack, slack}});
    CHECK(degreesOfFreedom(model) == (slack == 0 ? 1 : 2));
    Simulation simulation(model, paramsFor(GENERATE(SolverKind::Baseline, SolverKind::Optimizer)));
    advance(simulation, 1);
    const auto pullOn = [&](int joint) { return simulation.jointStates()[joint].force.z; };
    CHECK_THAT(pullOn(heavy), WithinRel(2 * pullOn(light), 1e-6));
    CHECK_THAT(pullOn(light), WithinRel(kGravity * (1 + 2.0 / 3), 1e-3));
    // The generalised momentum along the coupling is the same, whenever the slack runs out.
    CHECK_THAT(reading(simulation, heavy).speed.x, WithinRel(-kGravity * (5 - 2) / (5 + 4), 1e-4));
    CHECK_THAT(reading(simulation, light).position.x + 2 * reading(simulation, heavy).position.x,
               WithinAbs(-slack, 1e-5));
}

TEST_CASE("A coupling that contradicts its joints' limits strains against them, and comes to rest") {
    Model model = underGravity();
    const BodyIndex heavy = model.addBody(bar({}, kX, 50, 0.1)), light = model.addBody(bar(kX, 1.05 * kX, 0.01));
    model.addJoint(reduced(hinge(kWorld, heavy, {}, kZ, limited(0, 0.5))));
    model.addJoint(reduced(hinge(heavy, light, kX, kY, limited(0, 0.5))));
    model.setCoupling(1, {0, -1, {-1, -1}});
    Simulation simulation(model);
    advance(simulation, 3);
    for (const int joint : {0, 1}) {
        CHECK_THAT(reading(simulation, joint).position.x, WithinAbs(0, 0.02));
        CHECK_THAT(reading(simulation, joint).speed.x, WithinAbs(0, 0.01));
    }
}

TEST_CASE("A reduced joint that closes a loop holds as a constraint") {
    Model model = underGravity();
    const std::array<Vec3, 4> corners{{{0, 0, 0}, {0.3, 0, 0.1}, {0.9, 0, 0.5}, {0.8, 0, 0}}};
    BodyIndex last = kWorld;
    for (int i = 0; i < 4; ++i) {
        const BodyIndex next = i < 3 ? model.addBody(bar(corners[i], corners[i + 1], 1)) : kWorld;
        model.addJoint(reduced(hinge(last, next, corners[i], kY)));
        last = next;
    }
    model.excludedPairs = {{0, 2}};
    Simulation simulation(model);
    Meter meter(simulation);
    for (int step = 0; step < 600; ++step) meter.measure(simulation, simulation.step());
    CHECK(meter.summary().movedMax > 0.2);
    CHECK(meter.summary().jointErrorMax < 1e-4);
    CHECK(std::abs(meter.summary().energyDrift) < 0.005);
}

TEST_CASE("A light chain swings a weight a thousand times a link's mass, and keeps its energy") {
    Model model = underGravity();
    addChain(model, {}, 5, 1000);
    for (Joint& joint : model.joints) joint.reduced = true;
    Simulation simulation(model);
    Meter meter(simulation);
    for (int step = 0; step < 300; ++step) meter.measure(simulation, simulation.step());
    CHECK(simulation.steps() == 300);
    CHECK(meter.summary().movedMax > 1.6);
    CHECK(std::abs(meter.summary().energyDrift) < 0.005);
}

TEST_CASE("A pendulum on a turntable leans out as far as its speed says") {
    Model model = underGravity();
    BodySpec table = body(cube(0.1), 0, {}, {{}, {0, 0, 2}});
    table.kinematic = true;
    const BodyIndex base = model.addBody(table), bob = model.addBody(body(Shape::sphere(0.01), 1, {1, 0, -0.5}));
    model.addJoint(reduced(hinge(base, bob, kX, -kY, sprung({0, 1, 0}))));
    Simulation simulation(model);
    advance(simulation, 10);
    const double lean = reading(simulation).position.x;
    CHECK(worstJointError(simulation) < 1e-9);
    CHECK_THAT(kGravity * std::tan(lean), WithinRel(4 * (1 + 0.5 * std::sin(lean)), 1e-3));
}

TEST_CASE("A gripper that whirls for a minute holds a block by friction, unless it is too weak") {
    const double spin = 2, weight = norm(Vec3{kGravity, spin * spin * 0.6, 0}), share = GENERATE(1.5, 0.9);
    Model model = underGravity(0.8);
    const auto whirling = [&](const Vec3& size, double mass, const Vec3& at) {
        return model.addBody(body(Shape::box(size), mass, at, {cross(spin * kZ, at), spin * kZ}));
    };
    const BodyIndex arm = whirling({0.6, 0.05, 0.05}, 5, {0.3, 0, 0.2});
    model.addJoint(reduced(hinge(kWorld, arm, {}, kZ, driven(MotorMode::Velocity, {spin, 0, 0}, 100))));
    for (const double side : {-1, 1}) {
        const JointDrive squeeze = driven(MotorMode::Torque, {side > 0 ? share * weight / 0.8 : 0, 0, 0});
        model.addJoint(
            reduced(slider(arm, whirling({0.03, 0.01, 0.1}, 0.02, {0.6, side * 0.03, 0.04}), -side * kY, squeeze)));
    }
    model.setCoupling(1, {2, 1});
    const BodyIndex block = whirling({0.05, 0.05, 0.05}, 1, {0.6, 0, 0});
    Simulation simulation(model);
    const auto inHand = [&] { return toBody(simulation.poses()[arm], simulation.poses()[block].position); };
    const Vec3 start = inHand();
    advance(simulation, share > 1 ? 60 : 1);
    CHECK((share > 1 ? norm(inHand() - start) < 2e-5 : norm(inHand() - start) > 0.1));
}

TEST_CASE("A cart whose motors start with a jerk shows under 1% a second of energy drift") {
    Model model = onFloor(1);
    const BodyIndex chassis = model.addBody(body(Shape::box({1, 0.4, 0.1}), 30, {0, 0, 0.2}));
    const bool isReduced = GENERATE(false, true);
    for (const Vec3& hub : {Vec3{0.4, 0.3, 0.2}, {0.4, -0.3, 0.2}, {-0.4, 0.3, 0.2}, {-0.4, -0.3, 0.2}}) {
        JointSpec axle = hinge(chassis, model.addBody(body(Shape::sphere(0.2), 3, hub)), hub, kY,
                               driven(MotorMode::Velocity, {5, 0, 0}));
        axle.reduced = isReduced;
        model.addJoint(axle);
    }
    Simulation simulation(model);
    Meter meter(simulation);
    for (int step = 0; step < 60; ++step) meter.measure(simulation, simulation.step());
    CHECK_THAT(simulation.velocities()[chassis].linear.x, WithinRel(1, 1e-3));
    CHECK(std::abs(meter.summary().energyDrift) < 0.01);
}

TEST_CASE("A heap of trees comes to rest on the floor, and repeats bit for bit from a copy") {
    Model model = onFloor();
    for (int level = 0; level < 3; ++level) {
        const Vec3 along = level == 1 ? kY : kX, start = Vec3{0.01 * level, 0.02, 0.3 + 0.3 * level} - 0.4 * along;
        for (int i = 0; i < 4; ++i) {
            const Vec3 from = start + 0.2 * i * along;
            const BodyIndex link = model.addBody(bar(from, from + 0.2 * along, 1 + i, 0.06));
            JointDrive drive = limited(-1, 1);
            drive.friction = 0.02;
            if (i > 0) model.addJoint(reduced(hinge(link - 1, link, from, i == 2 ? kZ : cross(kZ, along), drive)));
        }
    }
    Simulation simulation(model);
    advance(simulation, 0.4);
    Simulation copy = simulation;
    Meter meter(simulation);
    StepMetrics last;
    for (int step = 0; step < 240; ++step) {
        last = meter.measure(simulation, simulation.step());
        copy = Simulation(copy);
        copy.step();
    }
    CHECK(copy.stateHash() == simulation.stateHash());
    CHECK(meter.summary().penetrationMean < 5e-6);
    CHECK(last.kineticEnergy < 1e-8);
}

TEST_CASE("What a tree cannot do is refused") {
    Model model = emptySpace();
    for (int i = 0; i < 4; ++i) model.addBody(body(cube(0.1), 1, i * kX));
    CHECK_THROWS_AS(model.addJoint(reduced(rod(0, 1, {}, kX))), std::invalid_argument);
    const int first = model.addJoint(reduced(slider(0, 1, kX))), second = model.addJoint(reduced(slider(2, 3, kX)));
    CHECK_THROWS_AS(model.setCoupling(first, {second}), std::invalid_argument);
    CHECK_THROWS_AS(model.setCoupling(first, {first}), std::invalid_argument);
    CHECK(model.joints[first].coupling.leader == -1);
}

}  // namespace
}  // namespace jostle::test
