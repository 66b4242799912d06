#include <catch2/matchers/catch_matchers_string.hpp>
#include <functional>

#include "engine/model/principal_axes.h"
#include "tests/engine/control/rigs.h"

using namespace jostle;
using namespace jostle::test;
using Catch::Matchers::ContainsSubstring;

namespace {

Mat3 tensorOf(const Vec3& moments, const Quat& axes) {
    Mat3 tensor = kIdentity;
    for (Vec3& column : tensor.column) column = rotate(axes, scaled(moments, rotate(conjugate(axes), column)));
    return tensor;
}

double difference(const Mat3& a, const Mat3& b) {
    return norm(a.column[0] - b.column[0]) + norm(a.column[1] - b.column[1]) + norm(a.column[2] - b.column[2]);
}

BodySpec lopsided(const Vec3& position, const Twist& velocity = {}) {
    BodySpec spec = body(cube(0.2), 3, position, velocity);
    spec.centerOfMass = {0.05, -0.02, 0.03};
    spec.inertia = tensorOf({0.02, 0.03, 0.04}, fromRotationVector({0.3, 0.5, -0.4}));
    return spec;
}

}  // namespace

TEST_CASE("Principal axes give back the tensor, at any scale") {
    Random random(1);
    for (int i = 0; i < 500; ++i) {
        const double scale = std::pow(10, random.between(-12, 9));
        Vec3 moments = scale * (Vec3{2, 2, 2} + random.vector(1));
        if (i % 3 == 0) moments.z *= 1e-6;
        const Mat3 tensor = tensorOf(moments, random.orientation());
        const PrincipalAxes axes = principalAxesOf(tensor);
        REQUIRE(difference(tensorOf(axes.moments, axes.orientation), tensor) < 1e-9 * scale);
    }
}

TEST_CASE("Rounding neither turns a body's frame nor parts its equal moments") {
    Random random(2);
    for (int i = 0; i < 100; ++i) {
        const PrincipalAxes ball = principalAxesOf(tensorOf({0.7, 0.7, 0.7}, random.orientation()));
        REQUIRE(ball.orientation.v == Vec3{});
        REQUIRE((ball.moments.x == ball.moments.y && ball.moments.y == ball.moments.z));
        const auto [a, b, c] = principalAxesOf(tensorOf({0.7, 0.7, 0.2}, random.orientation())).moments;
        REQUIRE((a == b || b == c || c == a));
    }
    std::vector<Vec3> corners(8);
    for (int i = 0; i < 8; ++i) corners[i] = {i % 2 == 0 ? 0.1 : -0.1, i % 4 < 2 ? 0.3 : -0.3, i < 4 ? 0.7 : -0.7};
    Model model;
    CHECK_FALSE(model.bodies[model.addBody(body(Shape::hullOf(corners), 1, {}))].framesDiffer);
}

TEST_CASE("A body's pose, velocity and inertia are as given, in the body frame") {
    BodySpec spec = lopsided({1, 2, 3}, {{4, 5, 6}, {-1, 2, 0.5}});
    spec.pose.orientation = fromRotationVector({1, -0.3, 0.2});
    Model model;
    model.addBody(spec);
    const Body& added = model.bodies[0];
    const BodyInfo& info = model.info[0];
    const Pose origin = added.originPose(info.initialPose);
    CHECK(norm(info.initialPose.position - toWorld(spec.pose, *spec.centerOfMass)) < 1e-14);
    CHECK(norm(toWorld(origin, {1, 2, 3}) - toWorld(spec.pose, {1, 2, 3})) < 1e-14);
    CHECK(norm(added.originVelocity(info.initialPose, info.initialVelocity).linear - spec.velocity.linear) < 1e-14);
    CHECK(difference(tensorOf(added.inertia, conjugate(added.frame.orientation)), *spec.inertia) < 1e-12);
}

TEST_CASE("A dumbbell's inertia comes from its parts") {
    const std::vector<CompoundPart> parts{{Shape::sphere(0.1), {}}, {Shape::sphere(0.1), {{0.6, 0.8, 0}, {}}}};
    Model model;
    model.addBody(body(Shape::compoundOf(parts), 2, {}));
    const auto [a, b, c] = model.bodies[0].inertia;
    CHECK(norm(model.info[0].initialPose.position - Vec3{0.3, 0.4, 0}) < 1e-14);
    CHECK_THAT(std::min({a, b, c}), WithinRel(0.008, 1e-12));
    CHECK_THAT(a + b + c, WithinRel(3 * 0.008 + 2 * 0.5, 1e-12));
}

TEST_CASE("A senseless body is refused with its cause, and leaves the model alone") {
    const auto refused = [](const char* cause, const std::function<void(BodySpec&)>& spoil) {
        BodySpec spec = body(cube(1), 1, {});
        spoil(spec);
        Model model;
        CHECK_THROWS_WITH(model.addBody(spec), ContainsSubstring(cause));
        CHECK((model.bodies.empty() && model.info.empty() && model.paths.empty()));
    };
    const auto along = [](const Path& path) {
        return [=](BodySpec& spec) { spec = kinematic(cube(1), {}, {}, path); };
    };
    refused("mass", [](BodySpec& spec) { spec.mass = std::nan(""); });
    refused("size", [](BodySpec& spec) { spec.shape = Shape::sphere(-1); });
    refused("size", [](BodySpec& spec) { spec.shape = Shape::sphere(0); });
    refused("plane", [](BodySpec& spec) { spec.shape = Shape::plane(); });
    refused("height field", [](BodySpec& spec) { spec.shape = Shape::heightFieldOf({0, 0, 0, 0}, 2, 1, 1); });
    refused("kinematic", [](BodySpec& spec) { spec.kinematic = true; });
    refused("material", [](BodySpec& spec) { spec.material = 1; });
    refused("quaternion", [](BodySpec& spec) { spec.pose.orientation.w = 0; });
    refused("velocity", [](BodySpec& spec) { spec.velocity.angular.y = HUGE_VAL; });
    refused("centre of mass", [](BodySpec& spec) { spec.centerOfMass = {HUGE_VAL, 0, 0}; });
    refused("symmetric", [](BodySpec& spec) { spec.inertia = {{{1, 0.1, 0}, {0, 1, 0}, {0, 0, 1}}}; });
    refused("positive", [](BodySpec& spec) { spec.inertia = {{{1, 2, 0}, {2, 1, 0}, {0, 0, 1}}}; });
    refused("exceeds", [](BodySpec& spec) { spec.inertia = tensorOf({1, 1, 2.1}, fromRotationVector({1, 1, 0})); });
    refused("only a kinematic", [](BodySpec& spec) { spec.path.keyframes = {{1, {}}}; });
    refused("times", along({{{0, {}}}}));
    refused("times", along({{{2, {}}, {1, {}}}}));
    refused("loops", along({{{1, {{1, 0, 0}, {}}}}, true}));
}

TEST_CASE("A velocity that is set is that of the body frame's origin") {
    Model model = emptySpace();
    model.addBody(lopsided({}));
    Simulation simulation(model);
    simulation.apply(SetVelocity{0, {{1, 0, 0}, {0, 0, 10}}});
    CHECK(norm(simulation.velocities()[0].linear - Vec3{1.2, 0.5, 0}) < 1e-14);
    CHECK_THROWS_AS(simulation.apply(SetVelocity{1, {}}), std::invalid_argument);
    CHECK_THROWS_AS(simulation.apply(SetVelocity{0, {{std::nan(""), 0, 0}, {}}}), std::invalid_argument);
    CHECK_THROWS_AS(Simulation(onFloor()).apply(SetVelocity{0, {}}), std::invalid_argument);
}

TEST_CASE("A body that is given a high speed does not pass through a wall") {
    Model model = emptySpace();
    model.addBody(body(Shape::sphere(0.05), 1, {}));
    model.addBody(body(Shape::box({0.01, 2, 2}), 0, {1, 0, 0}));
    Simulation simulation(model);
    run(simulation, 3);
    simulation.apply(SetVelocity{0, {{300, 0, 0}, {}}});
    run(simulation, 3);
    CHECK_THAT(simulation.poses()[0].position.x, WithinAbs(0.945, 1e-4));
}

TEST_CASE("A grab lifts a lopsided body, which hangs with its centre of mass under the hand") {
    Model model = onFloor();
    model.addBody(lopsided({0, 0, 0.1}));
    Simulation simulation(model);
    const Grab grab{1, toBody(simulation.poses()[1], {-0.1, 0.1, 0.2}), {0.5, 0, 1}};
    simulation.apply(grab);
    run(simulation, 900);
    // Under the body's weight the hand's spring of 20 rad/s sags by at most g / 20^2.
    CHECK(norm(toWorld(simulation.poses()[1], grab.anchor_B) - grab.target_W) < kGravity / 400);
    const Vec3 hang = normalized(simulation.poses()[1].position - toWorld(simulation.poses()[1], grab.anchor_B));
    CHECK(hang.z < -0.999);
}

TEST_CASE("A grab swings a door to the hand and leaves its hinge whole") {
    Model model;
    model.addBody(body(Shape::box({1, 0.04, 2}), 20, {0.5, 0, 0}));
    model.addJoint({JointType::Hinge, kWorld, 0});
    Simulation simulation(model);
    const Grab grab{0, {0.4, 0, 0}, {0, 0.9, 0}};
    simulation.apply(grab);
    run(simulation, 180);
    CHECK_THAT(simulation.jointStates()[0].angle, WithinAbs(kPi / 2, 1e-3));
    CHECK(norm(toWorld(simulation.poses()[0], {-0.5, 0, 0})) < 1e-4);
}

TEST_CASE("A sphere-on-sphere joint tells its contact and the force on each body") {
    // A ball that circles a fixed sphere needs m v^2 / r towards its centre.
    Model model = emptySpace();
    model.dt = 1e-3;
    model.addBody(body(Shape::sphere(0.1), 2, {0.5, 0, 0}, {{0, 1, 0}, {}}));
    model.addJoint({.type = JointType::SphereOnSphere, .b = 0, .spheres = {{}, {}, 0.4, 0.1, false}});
    model.addJoint({.type = JointType::Ball, .a = model.addBody(body(cube(1), 1, {9, 0, 0}))});
    Simulation simulation(model);
    // Before a step nothing accelerates, so the error is what the joint will have to supply.
    CHECK_THAT(simulation.sphereContact(0).contact.accelerationError.z, WithinRel(2, 1e-12));
    run(simulation, 200);
    const auto [contact, onA, onB] = simulation.sphereContact(0);
    const Vec3 normal = contact.frame.column[2];
    CHECK(norm(contact.point - 0.4 * normal) < 1e-5);
    CHECK(norm(onB + 4.0 * normal) < 0.02);
    CHECK(onA == -onB);
    CHECK_THAT(contact.accelerationError.z, WithinAbs(0, 0.01));
    CHECK(Simulation(simulation).sphereContact(0).contact.accelerationError == contact.accelerationError);
    CHECK_THROWS_AS(simulation.sphereContact(1), std::invalid_argument);
    CHECK_THROWS_AS(simulation.sphereContact(2), std::invalid_argument);
}
