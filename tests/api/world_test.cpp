#include <jostle/world.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cmath>
#include <random>
#include <thread>

#include "tests/io/folder.h"

using namespace jostle;
using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::WithinAbs;
using Catch::Matchers::WithinRel;

namespace {

constexpr double kG = 9.81;

void advance(World& world, int steps) {
    for (int i = 0; i < steps; ++i) world.step();
}

World withFloor() {
    World world;
    world.addBody({Shape::plane(), {}, BodyKind::Static});
    return world;
}

World pileOf(int count) {
    World world = withFloor();
    std::mt19937 random(3);
    std::uniform_real_distribution<double> place(-0.5, 0.5);
    for (int i = 0; i < count; ++i) {
        world.addBody({i % 2 == 0 ? Shape::box({0.2, 0.2, 0.2}) : Shape::sphere(0.1),
                       {{place(random), place(random), 0.2 + 0.25 * i}}});
    }
    return world;
}

std::vector<double> numbersOf(const World& world) {
    std::vector<double> numbers{world.time()};
    for (const BodyId body : world.bodies()) {
        const auto [position, orientation] = world.pose(body);
        numbers.insert(numbers.end(),
                       {position.x, position.y, position.z, orientation.x, world.velocity(body).angular.y});
    }
    for (const Contact& contact : world.contacts()) numbers.push_back(contact.force.z);
    return numbers;
}

}  // namespace

TEST_CASE("A steady push slides a crate only beyond its friction, and wakes it") {
    const double share = GENERATE(0.9, 1.5);
    World world = withFloor();
    world.setParameter("sleeping", 1);
    const BodyId crate = world.addBody({Shape::box({1, 1, 0.2}), {{0, 0, 0.1}}, BodyKind::Dynamic, 4});
    advance(world, 90);
    for (int i = 0; i < 60; ++i) {
        world.applyForce(crate, {share * 0.5 * 4 * kG, 0, 0});
        world.step();
    }
    CHECK_THAT(world.velocity(crate).linear.x, WithinAbs(std::max(0.0, share - 1) * 0.5 * kG, 1e-3));
}

TEST_CASE("A force at a point turns a body about its centre of mass, and not about its frame") {
    World world;
    world.setGravity({});
    BodyDesc desc{Shape::sphere(1), {}, BodyKind::Dynamic, 5};
    desc.centerOfMass = Vec3{0.5, 0, 0};
    const BodyId body = world.addBody(desc);
    world.applyForce(body, {0, 3, 0}, {0.5, 0, 0});
    world.step();
    CHECK(world.velocity(body).angular.z == 0);
    const Vec3 origin = world.pose(body).position;
    world.applyForce(body, {0, 6, 0}, origin);
    world.step();
    CHECK_THAT(world.velocity(body).angular.z, WithinRel(-3.0 / 60 / (0.4 * 5), 1e-9));
}

TEST_CASE("The contacts' forces account for a bounce's momentum") {
    const double restitution = GENERATE(0.0, 0.8);
    World world = withFloor();
    const BodyId ball = world.addBody({Shape::sphere(0.1), {{0, 0, 1}}, BodyKind::Dynamic, 2, {}, 0.5, restitution});
    double impulse = 0;
    for (int i = 0; i < 40; ++i) {
        world.step();
        for (const Contact& contact : world.contacts()) impulse += contact.force.z * world.timeStep();
    }
    CHECK(impulse > 8);
    CHECK_THAT(impulse - 2 * kG * world.time(), WithinAbs(2 * world.velocity(ball).linear.z, 1e-4));
}

TEST_CASE("A restored world goes on bit for bit, whatever was done to it, and on any number of threads") {
    World world = pileOf(40);
    advance(world, 60);
    world.applyForce(world.bodies()[3], {50, 0, 0});
    const Snapshot saved = world.save();
    const std::vector<double> then = numbersOf(world);
    advance(world, 30);
    const std::vector<double> later = numbersOf(world);

    world.removeBody(world.bodies()[1]);
    world.addJoint({JointType::Fixed, kWorld, world.addBody({Shape::sphere(1), {{5, 0, 3}}})});
    world.setGravity({1, 0, 0});
    world.step();
    World other;
    other.setThreads(0);
    for (World* each : {&world, &other}) {
        each->restore(saved);
        CHECK(numbersOf(*each) == then);
        CHECK(each->joints().empty());
        advance(*each, 30);
        CHECK(numbersOf(*each) == later);
    }
}

TEST_CASE("A joint is made where its bodies are now, and lets go when it is removed") {
    const bool reduced = GENERATE(false, true);
    World world;
    const BodyId bob = world.addBody({Shape::sphere(0.1), {}, BodyKind::Dynamic, 3});
    advance(world, 30);
    world.setVelocity(bob, {});
    const double z = world.pose(bob).position.z;
    JointDesc desc{JointType::Ball, kWorld, bob, {0, 0, z + 1}};
    desc.reduced = reduced;
    const JointId joint = world.addJoint(desc);
    advance(world, 30);
    CHECK_THAT(world.pose(bob).position.z, WithinAbs(z, 1e-5));
    CHECK_THAT(world.jointState(joint).force.z, WithinRel(3 * kG, 1e-4));
    if (reduced) {
        CHECK_THROWS_AS(world.removeJoint(joint), Error);
        return;
    }
    world.removeJoint(joint);
    advance(world, 60);
    CHECK_THAT(world.velocity(bob).linear.z, WithinAbs(-kG, 1e-4));
    CHECK_THROWS_WITH(world.jointState(joint), ContainsSubstring("removed"));
}

TEST_CASE("Two bodies collide again once their joint is gone") {
    World world = withFloor();
    const BodyId lower = world.addBody({Shape::box({1, 1, 1}), {{0, 0, 0.5}}});
    const BodyId upper = world.addBody({Shape::box({1, 1, 1}), {{0, 0, 1.6}}});
    const JointId joint = world.addJoint({JointType::Fixed, lower, upper});
    advance(world, 10);
    world.removeJoint(joint);
    advance(world, 60);
    CHECK_THAT(world.pose(upper).position.z, WithinAbs(1.5, 1e-4));
}

TEST_CASE("A motor follows a moving target, changes its mode, and tells when it is too weak") {
    World world;
    const BodyId lift = world.addBody({Shape::box({1, 1, 1}), {}, BodyKind::Dynamic, 10});
    const JointId joint = world.addJoint({JointType::Slider, kWorld, lift});
    CHECK_THROWS_WITH(world.setMotorTarget(joint, 1), ContainsSubstring("off"));
    world.step();
    world.setMotor(joint, {MotorMode::Speed, 0, 500});
    for (int i = 1; i <= 30; ++i) {
        world.setMotorTarget(joint, 0.02 * i);
        world.step();
    }
    CHECK_THAT(world.jointState(joint).speed, WithinAbs(0.6, 1e-4));
    CHECK_THAT(world.jointState(joint).motorEffort, WithinRel(10 * (kG + 0.02 * 60), 1e-3));
    CHECK_FALSE(world.jointState(joint).saturated);
    world.setMotor(joint, {MotorMode::Position, 5, 50});
    world.step();
    CHECK(world.jointState(joint).saturated);
    CHECK_THAT(world.jointState(joint).motorEffort, WithinRel(50.0, 2e-3));
}

TEST_CASE("A loaded arm obeys the motor that is set, and holds its other joints") {
    World world = World::load("arm");
    advance(world, 30);
    const std::vector<JointId> joints = world.joints();
    const double aim = world.jointState(joints[0]).position + 0.4;
    world.setMotorTarget(joints[0], aim);
    advance(world, 60);
    const double held = world.jointState(joints[2]).position;
    advance(world, 120);
    CHECK_THAT(world.jointState(joints[0]).position, WithinAbs(aim, 1e-3));
    CHECK_THAT(world.jointState(joints[2]).position, WithinAbs(held, 1e-3));
}

TEST_CASE("A URDF file's joints are found by name and driven") {
    const test::Folder folder;
    World world = World::load(folder.write("pole.urdf", R"(<robot name="pole"><link name="world"/>
        <link name="pole"><inertial><origin xyz="0.3 0 0"/><mass value="2"/>
          <inertia ixx="0.01" iyy="0.06" izz="0.06" ixy="0" ixz="0" iyz="0"/></inertial></link>
        <joint name="pitch" type="revolute"><parent link="world"/><child link="pole"/><origin xyz="0 0 1"/>
          <axis xyz="0 1 0"/><limit lower="-2" upper="2" effort="50" velocity="5"/></joint></robot>)"));
    const JointId pitch = world.findJoint("pitch").value();
    world.setMotor(pitch, {MotorMode::Position, -0.5, 50, 2});
    advance(world, 90);
    CHECK_THAT(world.jointState(pitch).position, WithinAbs(-0.5, 1e-4));
    CHECK_THAT(world.jointState(pitch).motorEffort, WithinRel(-2 * kG * 0.3 * std::cos(0.5), 1e-3));
    CHECK_THROWS_WITH(World::load(folder / "none.json"), ContainsSubstring("none.json: no such file"));
}

TEST_CASE("Bodies can be added to every kind of scene") {
    World world = World::load(GENERATE("crowd", "hair", "machines"));
    const BodyId ball = world.addBody({Shape::sphere(0.1), {{0, 0, 50}}, BodyKind::Dynamic, 1, {}, 0.9});
    world.applyForce(ball, {0, 0, kG});
    world.step();
    CHECK_THAT(world.velocity(ball).linear.z, WithinAbs(0, 1e-9));
}

TEST_CASE("Rays see the world as it is now, by the mask, from several threads") {
    World world = pileOf(30);
    BodyDesc desc{Shape::sphere(0.5), {{9, 0, 3}}, BodyKind::Kinematic};
    desc.groups = 2;
    const BodyId target = world.addBody(desc);
    for (const double z : {3.0, 4.0}) {
        world.setPose(target, {{9, 0, z}});
        std::array<double, 2> sums{};
        const auto cast = [&](double& sum) {
            for (int i = 0; i < 50; ++i) sum += world.castRay({9, 0, 10}, {0, 0, -1})->distance;
        };
        std::thread second(cast, std::ref(sums[1]));
        cast(sums[0]);
        second.join();
        for (const double sum : sums) CHECK_THAT(sum / 50, WithinAbs(9.5 - z, 1e-9));
    }
    CHECK(world.castRay({9, 0, 10}, {0, 0, -1}, kUnlimited, 1)->body == world.bodies()[0]);
    CHECK_FALSE(world.castRay({9, 0, 10}, {0, 0, -1}, 5));
    world.removeBody(target);
    CHECK_THAT(world.castRay({9, 0, 10}, {0, 0, -1})->distance, WithinAbs(10, 1e-9));
}

TEST_CASE("What makes no sense is refused with its cause, and changes nothing") {
    World world = pileOf(4), untouched = pileOf(4);
    const BodyId body = world.bodies()[1];
    const auto refused = [](const char* cause, const auto& action) {
        CHECK_THROWS_AS(action(), Error);
        CHECK_THROWS_WITH(action(), ContainsSubstring(cause));
    };
    refused("shape is missing", [&] { world.addBody({}); });
    refused("static or kinematic", [&] { world.addBody({Shape::plane()}); });
    refused("mass", [&] { world.addBody({Shape::sphere(1), {}, BodyKind::Dynamic, 0}); });
    refused("restitution", [&] { world.addBody({Shape::sphere(1), {}, BodyKind::Dynamic, 1, {}, 0.5, 2}); });
    refused("finite", [&] { world.addBody({Shape::sphere(1), {{NAN, 0, 0}}}); });
    refused("within 1e12 m", [&] { world.addBody({Shape::sphere(1), {{1e30, 0, 0}}}); });
    refused("at most 1e12", [&] { world.setVelocity(body, {{0, 1e30, 0}}); });
    refused("at most 1e12", [&] { world.setGravity({0, 0, -1e300}); });
    refused("positive", [] { Shape::box({1, -1, 1}); });
    refused("4 points", [] { Shape::hull({{0, 0, 0}}); });
    refused("vert", [] { Shape::mesh({{0, 0, 0}}, {{0, 1, 2}}); });
    refused("no body 99", [&] { world.applyForce(BodyId{99}, {}); });
    refused("no body -1", [&] { return world.pose(kWorld); });
    refused("finite", [&] { world.applyTorque(body, {INFINITY, 0, 0}); });
    refused("static", [&] { world.setVelocity(world.bodies()[0], {}); });
    refused("itself", [&] { world.addJoint({JointType::Ball, body, body}); });
    refused("axis", [&] { world.addJoint({JointType::Hinge, kWorld, body, {}, {}}); });
    refused("no joint 0", [&] { world.setMotor(JointId{0}, {}); });
    refused("substeps", [&] { world.setParameter("substep", 2); });
    refused("whole number from 1 to 256", [&] { world.setParameter("substeps", 1.5); });
    for (const double seconds : {-1.0, 1e-300, 1e300}) refused("time step", [&] { world.setTimeStep(seconds); });
    refused("negative", [&] { world.setThreads(-1); });
    refused("direction", [&] { return world.castRay({}, {}); });
    refused("empty", [&] { world.restore({}); });
    advance(world, 40);
    advance(untouched, 40);
    CHECK(numbersOf(world) == numbersOf(untouched));
}

TEST_CASE("A world that blows up says which body did, and can be restored") {
    World world = withFloor();
    BodyDesc desc{Shape::sphere(1), {{0, 0, 2}}};
    desc.name = "rocket";
    const BodyId rocket = world.addBody(desc);
    const Snapshot good = world.save();
    world.applyForce(rocket, {0, 0, 1e15});
    CHECK_THROWS_WITH(world.step(), ContainsSubstring("rocket"));
    CHECK_THROWS_AS(world.step(), Error);
    world.restore(good);
    advance(world, 60);
    CHECK_THAT(world.pose(rocket).position.z, WithinAbs(1, 1e-5));
}
