#include "tests/engine/control/rigs.h"

using namespace jostle;
using namespace jostle::test;

namespace {

Keyframe at(double time, const Vec3& position, double heading = 0) {
    return {time, {position, fromRotationVector({0, 0, heading})}};
}

double headingOf(const Pose& pose) { return toRotationVector(pose.orientation).z; }

}  // namespace

TEST_CASE("A body passes through its keyframes, smoothly or steadily, and then stays") {
    const bool smooth = GENERATE(false, true);
    Model model;
    model.addBody(kinematic(cube(1), {1, 0, 0}, {}, {{at(1, {3, 0, 0}, 2), at(1.5, {3, 1, 0}, 2)}, false, smooth}));
    Simulation simulation(model);
    CHECK_THAT(simulation.velocities()[0].linear.x, WithinAbs(smooth ? 0.1 : 2, 0.002));
    run(simulation, 15);
    const double share = smooth ? 5.0 / 32 : 0.25;
    CHECK_THAT(simulation.poses()[0].position.x, WithinAbs(1 + 2 * share, 1e-14));
    CHECK_THAT(headingOf(simulation.poses()[0]), WithinAbs(2 * share, 1e-14));
    run(simulation, 45);
    CHECK(simulation.poses()[0].position == Vec3{3, 0, 0});
    run(simulation, 31);
    CHECK(simulation.poses()[0].position == Vec3{3, 1, 0});
    CHECK((simulation.velocities()[0].linear == Vec3{} && simulation.velocities()[0].angular == Vec3{}));
}

TEST_CASE("A looping path keeps its speed across its seam, whatever the time step") {
    Model model;
    model.dt = 0.013;
    model.addBody(
        kinematic(cube(1), {}, {}, {{at(1, {}, 2 * kPi / 3), at(2, {}, 4 * kPi / 3), at(3, {})}, true, false}));
    Simulation simulation(model);
    for (int step = 0; step < 700; ++step) {
        if (step == 300) simulation.apply(SetTimeStep{0.021});
        simulation.step();
        const Quat due = fromRotationVector({0, 0, 2 * kPi / 3 * simulation.time()}),
                   &is = simulation.poses()[0].orientation;
        REQUIRE(std::abs(is.w - due.w) + norm(is.v - due.v) < 1e-12);
        REQUIRE_THAT(simulation.velocities()[0].angular.z, WithinRel(2 * kPi / 3, 1e-10));
    }
}

TEST_CASE("A path starts when its body is added, and ends when its velocity is set") {
    Simulation simulation(onPlatform({}, {{at(10, {10, 0, -0.1})}, false, false}));
    run(simulation, 60);
    simulation.apply(AddBody{kinematic(cube(1), {0, 0, 5}, {}, {{at(2, {0, 4, 5})}, false, false})});
    simulation.apply(SetVelocity{0, {{0, 0, -1}, {}}});
    run(simulation, 60);
    CHECK(norm(simulation.poses()[0].position - Vec3{1, 0, -1.1}) < 1e-12);
    CHECK(norm(simulation.poses()[1].position - Vec3{0, 2, 5}) < 1e-12);
}

TEST_CASE("A crate rides a lift, and weighs m (g + a)") {
    Model model = onPlatform({}, {{at(2, {0, 0, 1.9}), at(4, {0, 0, -0.1})}, true});
    addColumn(model, {}, 1);
    Simulation simulation(model, paramsFor(eitherSolver()));
    std::vector<ContactRecord> contacts;
    for (int step = 1; step <= 300; ++step) {
        simulation.step();
        REQUIRE_THAT(simulation.poses()[1].position.z - simulation.poses()[0].position.z, WithinAbs(0.2, 2e-5));
        if (step == 31) simulation.contacts(contacts);
    }
    double weight = 0;
    for (const ContactRecord& contact : contacts) weight += contact.force.z;
    CHECK_THAT(weight, WithinRel(kGravity + 1.5, 1e-3));  // 6 d / T^2 (1 - 2 t / T), at t = 0.5 s.
}

TEST_CASE("A moving platform drags a crate up to its speed by friction") {
    Model model = onPlatform({{1, 0, 0}, {}});
    addColumn(model, {}, 1);
    Simulation simulation(model, paramsFor(eitherSolver()));
    run(simulation, 6);
    CHECK_THAT(simulation.velocities()[1].linear.x, WithinRel(0.5 * kGravity * 0.1, 1e-3));
    run(simulation, 114);
    CHECK_THAT(simulation.velocities()[1].linear.x, WithinRel(1, 1e-5));
    // It slips by v^2 / 2 mu g, less the half step by which a velocity-level solve is early.
    CHECK_THAT(2 - simulation.poses()[1].position.x, WithinAbs(1 / kGravity - 0.5 / 60, 1e-3));
}

TEST_CASE("A crate keeps its place on a turntable, unless that is too fast for friction") {
    const auto slipAt = [](double spin) {
        Model model = onPlatform({{}, {0, 0, spin}});
        model.addBody(body(Shape::box({0.1, 0.1, 0.04}), 1, {0.5, 0, 0.02}, {{0, 0.5 * spin, 0}, {0, 0, spin}}));
        Simulation simulation(model);
        run(simulation, 240);
        return norm(toBody(simulation.poses()[0], simulation.poses()[1].position) - Vec3{0.5, 0, 0.12});
    };
    const double limit = std::sqrt(0.5 * kGravity / 0.5);
    CHECK(slipAt(0.85 * limit) < 1e-5);
    CHECK(slipAt(1.1 * limit) > 1);
}

TEST_CASE("A pusher shoves a heavy stack, and is not slowed") {
    Model model = onFloor(0.3);
    const BodyIndex pusher =
        model.addBody(kinematic(Shape::box({0.2, 1, 0.6}), {-0.3, 0, 0.25}, {}, {{at(3, {0.7, 0, 0.25})}}));
    for (int i = 0; i < 2; ++i) model.addBody(body(cube(0.2), 1000, {0, 0, 0.1 + 0.2 * i}));
    Simulation simulation(model);
    for (int step = 0; step < 200; ++step) {
        simulation.step();
        REQUIRE(deepestOverlap(simulation) < 2e-5);
    }
    CHECK(simulation.poses()[pusher].position == Vec3{0.7, 0, 0.25});
    CHECK(norm(simulation.poses()[2].position - Vec3{0.9, 0, 0.1}) < 1e-3);
    CHECK_THAT(simulation.poses()[3].position.z, WithinAbs(0.3, 1e-4));
}

TEST_CASE("A paddle that starts at once at high speed strikes what is in its way") {
    Model model = emptySpace();
    model.addBody(kinematic(Shape::box({0.02, 1, 1}), {}, {}, {{at(0.5, {}), at(0.6, {6, 0, 0})}, false, false}));
    model.addBody(body(Shape::sphere(0.02), 1, {0.5, 0, 0}));
    Simulation simulation(model, GENERATE(Params{}, withSleep()));
    run(simulation, 33);
    CHECK_THAT(simulation.poses()[1].position.x, WithinAbs(3.03, 1e-3));
    CHECK_THAT(simulation.velocities()[1].linear.x, WithinRel(60, 1e-4));
}

TEST_CASE("Nothing moves a kinematic body") {
    const Twist velocity{{0.1, 0, 0}, {}};
    Model model = onPlatform(velocity);
    model.addBody(body(cube(0.3), 1e5, {0.5, 0, 0.5}, {{0, 0, -20}, {}}));
    model.addBody(body(cube(1), 0, {1.5, 0, 0}));
    model.addBallJoint(0, model.addBody(body(cube(0.1), 50, {-1, 0, -1})), {0, 0, -0.5});
    Simulation simulation(model, paramsFor(eitherSolver()));
    simulation.apply(Grab{0, {}, {0, 0, 9}});
    run(simulation, 60);
    CHECK(norm(simulation.poses()[0].position - Vec3{0.1, 0, -0.1}) < 1e-12);
    CHECK(simulation.poses()[0].orientation.v == Vec3{});
    CHECK((simulation.velocities()[0].linear == velocity.linear && simulation.velocities()[0].angular == Vec3{}));
}
