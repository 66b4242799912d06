#include <cmath>

#include "tests/engine/solver/mechanism.h"

using namespace jostle;
using namespace jostle::test;

namespace {

constexpr Vec3 kY{0, 1, 0}, kZ{0, 0, 1};
constexpr double kMass = 2;

/// A body on a joint to the world whose coordinate has this inertia, and on which gravity puts no effort.
struct OneAxis {
    Model model;
    double inertia, start;
};

OneAxis oneAxis(JointType type, const JointDrive& drive, double speed = 0) {
    const Vec3 x{1, 0, 0};
    OneAxis axis{underGravity(), kMass, 0};
    if (type == JointType::Hinge) {
        axis.inertia = kMass * (0.25 + 0.04 / 6);
        axis.model.addBody(body(cube(0.2), kMass, 0.5 * x, {0.5 * speed * kY, speed * kZ}));
    } else if (type == JointType::Ball) {
        axis.inertia = kMass / 6;
        axis.model.addBody(body(cube(1), kMass, {}, {{}, speed * kZ}));
    } else {
        axis.model.addBody(body(cube(0.2), kMass, 20.0 * x, {speed * x, {}}));
    }
    if (type == JointType::Distance) {
        axis.start = 20;
        axis.model.gravity = {};
    }
    axis.model.addJoint({type, kWorld, 0, {}, 20.0 * x, type == JointType::Slider ? x : kZ, drive});
    return axis;
}

JointType anyDrivenType() {
    return GENERATE(JointType::Hinge, JointType::Slider, JointType::Distance, JointType::Ball);
}

Params eitherSolver() { return paramsFor(GENERATE(SolverKind::Optimizer, SolverKind::Baseline)); }

/// A level bar of 1 m, hinged at one end. A positive angle lifts it.
Model levelArm(const JointDrive& drive) {
    Model model = underGravity();
    model.addBody(body(Shape::box({1, 0.05, 0.05}), kMass, {0.5, 0, 0}));
    model.addJoint(hinge(kWorld, 0, {}, -kY, drive));
    return model;
}

constexpr double kArmMoment = kMass * kGravity / 2;

}  // namespace

TEST_CASE("A joint stops at its limits and is free between them") {
    const JointType type = anyDrivenType();
    const double speed = GENERATE(-3.0, 0.5, 30.0), start = oneAxis(type, {}).start;
    const Params params = eitherSolver();
    CAPTURE(type, speed, params.solver);
    Simulation simulation(oneAxis(type, limited(start - 0.7, start + 0.9), speed).model, params);
    for (int i = 0; i < 150; ++i) {
        simulation.step();
        const double position = reading(simulation).position.x - start, free = speed * simulation.time();
        if (params.solver == SolverKind::Baseline) {
            // Ten sweeps leave a blow half solved, and the body comes back off the limit.
            REQUIRE_THAT(position, WithinAbs(0.1, 0.8 + 0.01 * std::abs(speed)));
        } else {
            // The limit's give returns 2e-5 of the speed.
            REQUIRE_THAT(position, WithinAbs(std::clamp(free, -0.7, 0.9), 2e-5 * std::abs(free) + 0.002));
        }
    }
}

TEST_CASE("A limit carries a load, and lets go when it is lifted") {
    Simulation simulation(levelArm(limited(-0.5, 1)));
    run(simulation, 180);
    CHECK_THAT(reading(simulation).position.x, WithinAbs(-0.5, 5e-5));
    CHECK(std::abs(reading(simulation).speed.x) < 1e-5);
    CHECK_THAT(-simulation.jointStates()[0].torque.y, WithinRel(kArmMoment * std::cos(0.5), 1e-3));
    simulation.apply(SetGravity{{0, 0, kGravity}});
    run(simulation, 180);
    CHECK_THAT(reading(simulation).position.x, WithinAbs(1, 5e-5));
}

TEST_CASE("A joint that starts beyond its limit comes back without gaining speed") {
    const JointType type = anyDrivenType();
    CAPTURE(type);
    const double start = oneAxis(type, {}).start;
    Simulation simulation(oneAxis(type, limited(start + 0.5, start + 2)).model);
    run(simulation, 60);
    CHECK_THAT(reading(simulation).position.x - start, WithinAbs(0.5, 0.01));
    CHECK(std::abs(reading(simulation).speed.x) < 0.01);
    CHECK(worstJointError(simulation) < 1e-4);
}

TEST_CASE("A spring rings at its frequency, and decays only by its damper") {
    const JointType type = anyDrivenType();
    const double frequency = 6, decay = GENERATE(0.0, 0.5), speed = 2;
    const auto [unused, inertia, start] = oneAxis(type, {});
    CAPTURE(type, decay);
    const Spring spring{inertia * (frequency * frequency + decay * decay), 2 * inertia * decay, start};
    Simulation simulation(oneAxis(type, sprung(spring), speed).model);
    double loss = 0;
    for (int i = 0; i < 300; ++i) {
        simulation.step();
        loss += simulation.jointStates()[0].loss;
        const double t = simulation.time(), amplitude = speed / frequency;
        REQUIRE_THAT(reading(simulation).position.x - start,
                     WithinAbs(amplitude * std::exp(-decay * t) * std::sin(frequency * t), 0.015 * amplitude));
    }
    const double energy = inertia * speed * speed / 2;
    CHECK_THAT(loss, WithinAbs(energy * (1 - std::exp(-10 * decay)), 0.01 * energy));
}

TEST_CASE("A spring of any stiffness carries a swinging weight without gaining energy") {
    const double stiffness = GENERATE(1e2, 1e4, 1e6, 1e9);
    CAPTURE(stiffness);
    Model model = underGravity();
    const Vec3 start{0.6, 0, -0.8};
    model.addJoint(
        rod(kWorld, model.addBody(body(Shape::sphere(0.05), 1, start)), {}, start, sprung({stiffness, 0, 1})));
    Simulation simulation(model);
    const double energy = totalsOf(simulation).energy;
    double lowest = 0;
    for (int i = 0; i < 600; ++i) {
        simulation.step();
        lowest = std::min(lowest, simulation.poses()[0].position.z);
        // The swing has 2 J. A spring too stiff for the step has no one energy within it.
        const double stored = stiffness < 1e5 ? reading(simulation).springEnergy : 0;
        REQUIRE_THAT(totalsOf(simulation).energy + stored, WithinAbs(energy, 0.06));
    }
    CHECK(-lowest < 1.0002 + 3 * kGravity / stiffness);
}

TEST_CASE("Joint friction slows a body evenly, and then holds it") {
    const JointType type = anyDrivenType();
    JointDrive drive;
    drive.friction = 1.5 * oneAxis(type, {}).inertia;
    const OneAxis axis = oneAxis(type, drive, 2);
    const Params params = eitherSolver();
    CAPTURE(type, params.solver);
    Simulation simulation(axis.model, params);
    run(simulation, 120);
    CHECK_THAT(reading(simulation).position.x - axis.start, WithinRel(4 / (2 * 1.5), 0.04));
    CHECK(std::abs(reading(simulation).speed.x) < 1e-4);
}

TEST_CASE("Friction, or a motor, holds an arm just within its limit and lets it fall just beyond") {
    const double share = GENERATE(0.98, 1.02);
    JointDrive drive =
        driven(GENERATE(MotorMode::Off, MotorMode::Velocity, MotorMode::Position), {}, share * kArmMoment);
    if (drive.motor.mode == MotorMode::Off) drive.friction = share * kArmMoment;
    CAPTURE(share, drive.motor.mode);
    Simulation simulation(levelArm(drive));
    run(simulation, 30);
    const double fall = std::max(0.0, 1 - share) * kArmMoment / (kMass / 3) * 0.25 / 2;
    CHECK_THAT(reading(simulation).position.x, WithinAbs(-fall, 0.03 * fall + 1e-5));
}

TEST_CASE("A ball joint's friction opposes the spin, whichever way it points") {
    JointDrive drive;
    drive.friction = kMass / 6;
    OneAxis axis = oneAxis(JointType::Ball, drive);
    const Vec3 spin = axis.model.info[0].initialVelocity.angular = {1, -2, 2};
    Simulation simulation(axis.model, eitherSolver());
    run(simulation, 120);
    CHECK(norm(simulation.velocities()[0].angular - spin / 3.0) < 1e-3);
}

TEST_CASE("A motor speeds a body up at its effort limit, and does the work that the body gains") {
    const JointType type = anyDrivenType();
    const MotorMode mode = GENERATE(MotorMode::Velocity, MotorMode::Torque);
    const double effort = 2 * oneAxis(type, {}).inertia;
    const OneAxis axis = oneAxis(type, driven(mode, {mode == MotorMode::Torque ? 100 : 1.5, 0, 0}, effort));
    const Params params = eitherSolver();
    CAPTURE(type, mode, params.solver);
    Simulation simulation(axis.model, params);
    double work = 0;
    for (int i = 0; i < 60; ++i) {
        simulation.step();
        work += simulation.jointStates()[0].motorWork;
        REQUIRE(norm(simulation.jointStates()[0].motorEffort) <= effort * (1 + 1e-9));
        const double speed = std::min(2 * simulation.time(), mode == MotorMode::Torque ? 9 : 1.5);
        REQUIRE_THAT(reading(simulation).speed.x,
                     WithinRel(speed, params.solver == SolverKind::Optimizer ? 2e-3 : 0.03));
    }
    CHECK_THAT(work, WithinRel(axis.inertia * std::pow(reading(simulation).speed.x, 2) / 2,
                               params.solver == SolverKind::Optimizer ? 0.002 : 0.05));
}

TEST_CASE("A position motor reaches its target, whole turns away, no faster than it may") {
    JointDrive drive = driven(MotorMode::Position, {7, 0, 0}, GENERATE(100.0, HUGE_VAL));
    drive.motor.maxSpeed = 4;
    Simulation simulation(levelArm(drive));
    for (int i = 0; i < 180; ++i) {
        simulation.step();
        REQUIRE(reading(simulation).speed.x < 4.02);
    }
    CHECK_THAT(reading(simulation).position.x, WithinAbs(7, 1e-5));
    CHECK_THAT(simulation.jointStates()[0].motorEffort.x, WithinRel(kArmMoment * std::cos(7), 1e-3));
}

TEST_CASE("A position motor with gains sags by its load over its stiffness") {
    JointDrive drive = driven(MotorMode::Position, {});
    drive.motor.stiffness = 1000;
    drive.motor.damping = 50;
    Simulation simulation(levelArm(drive), eitherSolver());
    run(simulation, 240);
    CHECK_THAT(reading(simulation).position.x, WithinRel(-kArmMoment / 1000, 2e-3));
}

TEST_CASE("A motor stalls against a limit") {
    JointDrive drive = driven(MotorMode::Velocity, {2, 0, 0}, GENERATE(50.0, HUGE_VAL));
    drive.limits = {-1, 0.6};
    Simulation simulation(levelArm(drive));
    run(simulation, 180);
    CHECK_THAT(reading(simulation).position.x, WithinAbs(0.6, 1e-4));
    CHECK(simulation.jointStates()[0].motorEffort.x < 50.001);
}

TEST_CASE("A ball joint's motor turns it to any orientation") {
    const Vec3 target{0.7, -1.2, 1.5};
    Simulation simulation(oneAxis(JointType::Ball, driven(MotorMode::Position, target, 50)).model, eitherSolver());
    run(simulation, 180);
    CHECK(norm(reading(simulation).position - target) < 1e-4);
}

TEST_CASE("A ball joint stays inside its cone and its twist limits") {
    JointDrive drive = limited(-0.3, 0.4);
    drive.swingLimit = 0.5;
    Model model = underGravity();
    model.addBody(body(Shape::box({1, 0.2, 0.1}), 1, {0.5, 0, 0}, {1.5 * kY, {4, 0, 3}}));
    model.addJoint({JointType::Ball, kWorld, 0, {}, {}, {1, 0, 0}, drive});
    Simulation simulation(model);
    const double start = totalsOf(simulation).energy;
    double worst = 0, widest = 0;
    for (int i = 0; i < 600; ++i) {
        simulation.step();
        worst = std::max(worst, worstJointError(simulation));
        widest = std::max(widest, std::acos(simulation.poses()[0].position.x / 0.5));
        REQUIRE(totalsOf(simulation).energy < 1.01 * start);
    }
    CHECK(worst < 2e-3);
    CHECK_THAT(widest, WithinAbs(0.5, 2e-3));
}

TEST_CASE("A rope lets a weight fall freely, and catches it") {
    Model model = underGravity();
    const Vec3 start{0.6, 0, 0};
    model.addJoint(rod(kWorld, model.addBody(body(Shape::sphere(0.05), 1, start)), {}, start, limited(0, 1)));
    Simulation simulation(model);
    double worst = 0;
    for (int i = 0; i < 600; ++i) {
        simulation.step();
        worst = std::max(worst, worstJointError(simulation));
    }
    CHECK(worst < 1e-4);
    // It goes taut 0.8 m down, and keeps the 0.6 of its speed that is across the rope.
    CHECK_THAT(totalsOf(simulation).energy, WithinAbs(-kGravity * 0.8 * (1 - 0.36), 0.08));
}

TEST_CASE("A gripper holds a box by friction if its motors are just strong enough") {
    const double share = GENERATE(0.5, 0.95, 0.99, 1.01, 1.05, 1.3), friction = GENERATE(0.2, 0.6, 1.5),
                 mass = GENERATE(0.01, 0.5, 30.0);
    CAPTURE(share, friction, mass);
    Model model = underGravity(friction);
    model.addBody(body(cube(0.1), mass, {}));
    for (const double side : {-1.0, 1.0}) {
        const BodyIndex jaw = model.addBody(body(Shape::box({0.02, 0.2, 6}), 0.1, {0.06 * side, 0, 0}));
        model.addJoint(slider(kWorld, jaw, {-side, 0, 0},
                              driven(MotorMode::Velocity, {0.1, 0, 0}, share * mass * kGravity / (2 * friction))));
    }
    Simulation simulation(model);
    run(simulation, 60);
    const double fall = std::max(0.0, 1 - share) * kGravity / 2;
    // It is held within 50 um, or slips under a friction that is right to a thousandth of its weight.
    CHECK_THAT(-simulation.poses()[0].position.z,
               WithinAbs(fall, share > 1 ? 5e-5 : 0.01 * fall + 0.001 * kGravity / 2));
}

TEST_CASE("A six-axis arm holds a heavy load on its motors, and each carries the moment beyond it") {
    constexpr int kLinks = 6;
    Model model = underGravity();
    for (int i = 0; i < kLinks; ++i) {
        model.addBody(bar({0.2 * i, 0, 0}, {0.2 * (i + 1), 0, 0}, i + 1 < kLinks ? 0.3 : 30, 0.05));
        JointDrive drive = driven(MotorMode::Position, {}, 1000);
        drive.limits = {-2, 2};
        model.addJoint(hinge(i - 1, i, {0.2 * i, 0, 0}, i % 2 == 0 ? -kY : kZ, drive));
    }
    Simulation simulation(model);
    run(simulation, 120);
    CHECK(drift(simulation) < 1e-4);
    CHECK_THAT(simulation.jointStates()[4].motorEffort.x, WithinRel(kGravity * (0.3 * 0.1 + 30 * 0.3), 1e-3));
}
