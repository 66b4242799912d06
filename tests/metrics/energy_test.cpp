// Each world here gains or loses most of its energy in one way, so leaving that out would give a share near 1.
#include "engine/metrics/metrics.h"
#include "tests/engine/control/rigs.h"

using namespace jostle;
using namespace jostle::test;

namespace {

/// The energy that the meter cannot explain, over its scale. `edit` comes half way.
double driftShare(const Model& model, double seconds, const Edit& edit = Release{}, const Params& params = {}) {
    Simulation simulation(model, params);
    Meter meter(simulation);
    const auto steps = std::lround(seconds / model.dt);
    for (long step = 0; step < steps; ++step) {
        if (step == steps / 2) simulation.apply(edit);
        meter.measure(simulation, simulation.step());
    }
    return std::abs(meter.summary().energyDrift * simulation.time());
}

Model flywheel(const JointDrive& drive, double spin, JointType type = JointType::Hinge) {
    Model model = emptySpace();
    model.addBody(
        body(cube(0.5), 24, {}, type == JointType::Hinge ? Twist{{}, {0, 0, spin}} : Twist{{0, 0, spin}, {}}));
    model.addJoint({.type = type, .b = 0, .drive = drive});
    return model;
}

}  // namespace

TEST_CASE("a motor's work, a joint's losses and a spring's energy are no drift") {
    const JointType type = GENERATE(JointType::Hinge, JointType::Slider);
    const double inertia = type == JointType::Hinge ? 1 : 24;
    JointDrive drive;
    double spin = 3;
    SECTION("motor") { drive.motor = {MotorMode::Velocity, {12, 0, 0}, 10 * inertia}; }
    SECTION("friction") { drive.friction = 5 * inertia; }
    SECTION("damper") { drive.spring.damping = 3 * inertia; }
    SECTION("limit") { drive.limits = {-1, 1}; }
    SECTION("spring") {
        drive.spring.stiffness = kPi * kPi / 4 * inertia;  // A quarter of a swing, through more than a turn.
        spin = 12;
    }
    CHECK(driftShare(flywheel(drive, spin, type), 1) < 0.02);
}

TEST_CASE("stiffening a stretched spring is no drift") {
    JointDrive weak, strong;
    weak.spring.stiffness = 2;
    strong.spring.stiffness = 4;
    CHECK(driftShare(flywheel(weak, 3), 2, SetJointDrive{0, strong}) < 0.02);
}

TEST_CASE("what rolling and spinning resistance take is no drift") {
    Model model = onFloor();
    model.materials[0].rollingResistance = model.materials[0].spinningResistance = 0.01;
    model.addBody(
        body(Shape::sphere(0.1), 1, {0, 0, 0.1}, GENERATE(Twist{{1, 0, 0}, {0, 10, 0}}, Twist{{}, {0, 0, 20}})));
    CHECK(driftShare(model, 2) < 0.02);
}

TEST_CASE("the work of a kinematic body is no drift") {
    const Path upwards{{{2, {{0, 0, 0.9}, {}}}}};
    Model model;
    SECTION("a lift") {
        model = onPlatform({}, upwards);
        addColumn(model, {}, 2);
    }
    SECTION("a conveyor") {
        model = onPlatform({{2, 0, 0}, {}});
        addColumn(model, {}, 1);
    }
    SECTION("a crane") {
        model = onPlatform({}, upwards);
        const BodyIndex load = model.addBody(body(cube(0.1), 5, {0, 0, -1}));
        const bool first = GENERATE(false, true);
        model.addBallJoint(first ? 0 : load, first ? load : 0, {0, 0, -0.2});
    }
    SECTION("a drill") {
        model = emptySpace();
        model.addBody(kinematic(cube(0.1), {}, {}, {{{4, {{}, fromRotationVector({0, 0, 3})}}}}));
        model.addJoint({JointType::Fixed, 0, model.addBody(body(cube(0.3), 5, {0.1, 0, 0}))});
    }
    SECTION("a bat") {
        model = emptySpace(0, 0.8);
        model.addBody(kinematic(cube(0.2), {}, {{2, 0, 0}, {}}));
        model.addBody(body(Shape::sphere(0.1), 1, {1, 0, 0}));
    }
    SECTION("a turntable under a ball") {
        model = onPlatform({{}, {0, 0, 20}});
        model.materials[0].spinningResistance = 0.01;
        model.addBody(body(Shape::sphere(0.1), 1, {0, 0, 0.1}));
    }
    CHECK(driftShare(model, 2) < 0.02);
}

TEST_CASE("a velocity that is set is no drift") {
    Model model = onFloor();
    addColumn(model, {}, 1);
    CHECK(driftShare(model, 2, SetVelocity{1, {GENERATE(Vec3{3, 0, 0}, Vec3{0, 0, -3}), {}}}) < 1e-3);
}

TEST_CASE("a hand that presses a body down, or pulls against a joint, does no work") {
    Model model = onFloor();
    addColumn(model, {}, 1);
    if (GENERATE(false, true)) model.addJoint({JointType::Fixed, kWorld, 1});
    CHECK(driftShare(model, 2, Grab{1, {}, {0, 0, -1}}) < 0.02);
}

TEST_CASE("falling asleep is no drift, and sleepers do not water down the jitter") {
    Model model = emptySpace();
    model.addBody(body(cube(0.1), 1, {}, {{4e-4, 0, 0}, {}}));
    model.addBody(body(cube(0.1), 1, {1, 0, 0}));
    Simulation simulation(model, withSleep());
    Meter meter(simulation);
    for (int step = 0; step < 90; ++step) meter.measure(simulation, simulation.step());
    REQUIRE(simulation.asleep(1));
    CHECK_THAT(meter.summary().jitter, WithinRel(4e-4, 1e-6));

    // With so high a sleep speed, the flywheel is stopped with about a quarter of its energy left.
    JointDrive damper;
    damper.spring.damping = 1;
    Params eager = withSleep();
    eager.sleepSpeed = 1;
    Simulation stopped(flywheel(damper, 0.03), eager);
    run(stopped, 40);
    REQUIRE(stopped.asleep(0));
    CHECK(driftShare(flywheel(damper, 0.03), 1, Release{}, eager) < 0.02);
}

TEST_CASE("a joint's error has a length and an angle, and its free motion is neither") {
    Model model = flywheel({}, 0, JointType::Slider);
    model.info[0].initialPose.position.z = 5;
    const auto measured = [&] {
        const Simulation simulation(model);
        return Meter(simulation).measure(simulation, {});
    };
    CHECK((measured().jointErrorMax < 1e-14 && measured().violation == 0));
    model.info[0].initialPose.orientation = fromRotationVector({0, 0.002, 0});
    CHECK_THAT(measured().jointAngleErrorMax, WithinRel(0.002, 1e-9));
    CHECK(measured().violation == 1);
    model.joints[0].drive.limits = {0, 4.9};
    CHECK_THAT(measured().jointErrorMax, WithinRel(0.1, 1e-9));
}
