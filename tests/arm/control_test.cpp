#include <catch2/catch_template_test_macros.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <format>

#include "tests/arm/cell.h"
#include "tests/engine/worlds.h"

namespace jostle::test {
namespace {

using Catch::Matchers::WithinAbs;
using Catch::Matchers::WithinRel;

const std::string kNoTask = R"([{"op": "remove", "path": "/arms/0/task"}])";

double farthest(const JointValues& a, const JointValues& b) {
    double most = 0;
    for (int i = 0; i < sizeOf(a); ++i) most = std::max(most, std::fabs(a[i] - b[i]));
    return most;
}

void aimAt(Watcher& watcher, const Pose& target) {
    watcher.command([&](ArmCommand& command) {
        command.mode = ArmMode::Target;
        command.target = target;
    });
}

/// Hinges, continuous joints and sliders in a random tree, with and without limits, damping and springs.
std::string randomRobot(int joints, Random& random) {
    std::string links;
    for (int i = 0; i < joints; ++i) {
        const int above = random.between(0, 1) < 0.8 ? i - 1 : static_cast<int>(random.between(0, i + 1)) - 1;
        const double kind = random.between(0, 1);
        const Vec3 axis = random.vector(1);
        const std::string type = kind < 0.2 ? "prismatic" : kind < 0.5 ? "continuous" : "revolute";
        const std::string extra =
            std::format(R"(<limit lower="-{0}" upper="{0}" effort="{1}" velocity="{2}"/><dynamics damping="{3}"/>)",
                        kind < 0.2 ? 0.05 : 2, i % 3 == 0 ? 0 : 20 * joints * joints, i % 2 * 2, i % 4);
        links += link(std::format("l{}", i), above < 0 ? "base" : std::format("l{}", above), type, "0.04 0 0.1",
                      std::format("{} {} {}", axis.x, axis.y, axis.z), extra);
    }
    return links;
}

}  // namespace

TEMPLATE_TEST_CASE("the gripper and the tool frame are found from the model", "", BuiltIn, Panda) {
    const bool panda = std::is_same_v<TestType, Panda>;
    const Scene scene = panda ? pandaCell() : cell();
    const Arm& arm = *scene.model.arms[0];
    REQUIRE(arm.hasGripper);
    CHECK(arm.tool.name == (panda ? "panda_hand_tcp" : "tool"));
    CHECK(arm.gripper.drives.size() == 1);
    CHECK_THAT(arm.gripper.widest, WithinAbs(panda ? 0.08 : 0.09, 1e-4));
    CHECK(norm(arm.gripper.pinch.position) < 1e-6);
    CHECK(norm(rotate(arm.gripper.pinch.orientation, {0, 0, 1}) - Vec3{0, 0, 1}) < 1e-9);
}

TEST_CASE("an arm holds its pose, and sags by weight over stiffness without gravity compensation") {
    Watcher watcher(robotScene(link("a", "base", "continuous", "0 0 0", "0 1 0")));
    watcher.command([](ArmCommand& command) { command.positions = {kPi / 2}; });
    watcher.run(3);
    const double weight = 1 * 9.81 * 0.05;
    CHECK_THAT(watcher.positions()[0], WithinAbs(kPi / 2, 1e-6));
    CHECK_THAT(watcher.simulation.jointStates()[0].motorEffort.x, WithinRel(-weight, 1e-4));

    watcher.command([](ArmCommand& command) { command.compensateGravity = false; });
    watcher.run(2);
    const double stiffness = watcher.model().joints[0].drive.motor.stiffness;
    CHECK_THAT(watcher.positions()[0] - kPi / 2, WithinRel(weight / stiffness, 1e-3));
}

TEST_CASE("any tree of hinges and sliders holds still, and goes where it is told") {
    const int joints = GENERATE(1, 2, 3, 5, 9, 16, 30);
    CAPTURE(joints);
    Random random(joints);
    Scene scene = robotScene(randomRobot(joints, random));
    for (Body& body : scene.model.bodies) body.filter.mask = 0;
    Watcher watcher(scene);
    const JointValues start = watcher.positions();
    watcher.run(0.5);
    CHECK(farthest(watcher.positions(), start) < 1e-5);

    JointValues goal;
    for (const int joint : watcher.robot().joints) {
        goal.push_back(random.between(-1, 1) * std::min(5.0, 0.9 * watcher.model().joints[joint].drive.limits.high));
    }
    watcher.command([&](ArmCommand& command) { command.positions = goal; });
    CHECK(watcher.runUntil([&] { return farthest(watcher.positions(), goal) < 1e-5; }, 10));
    CHECK(watcher.saturatedSteps == 0);
    CHECK(watcher.speedShare <= 1);
}

TEST_CASE("a weak, sticky joint moves as slowly as it must, and does not overshoot") {
    Watcher watcher(robotScene(link("a", "base", "revolute", "0 0 0", "0 0 1",
                                    R"(<limit lower="-2" upper="2" effort="0.05" velocity="3"/>
                                       <dynamics damping="0.02" friction="0.01"/>)") +
                               link("b", "a", "fixed", "0.3 0 0", "0 0 1")));
    watcher.command([](ArmCommand& command) { command.positions = {1}; });
    CHECK_FALSE(watcher.runUntil([&] { return watcher.positions()[0] > 1.0001; }, 10));
    CHECK_THAT(watcher.positions()[0], WithinAbs(1, 1e-4));
    CHECK(watcher.saturatedSteps == 0);
}

TEST_CASE("the tool follows a dragged target, out of reach and back") {
    Watcher watcher(cell(kNoTask));
    const Pose start = watcher.tool();
    for (int i = 0; i <= 360; ++i) {
        const double out = std::sin(kPi * i / 360);
        aimAt(watcher, {start.position + out * Vec3{0.9, 0.5, 0.3}, start.orientation});
        watcher.step();
        if (i == 180) CHECK_FALSE(watcher.state().targetInReach);
    }
    watcher.run(2);
    CHECK(watcher.state().targetInReach);
    CHECK(norm(watcher.tool().position - start.position) < 1e-4);
    CHECK(norm(toRotationVector(watcher.tool().orientation * conjugate(start.orientation))) < 1e-3);
    CHECK(watcher.saturatedSteps == 0);
    CHECK(watcher.speedShare <= 1);
}

TEST_CASE("an arm that starts straight can be pushed in along itself") {
    Watcher watcher(
        cell(R"([{"op": "remove", "path": "/arms/0/task"}, {"op": "remove", "path": "/robots/0/positions"}])"));
    watcher.command([](ArmCommand& command) { command.positions.assign(9, 0); });
    watcher.run(3);
    const Pose target = Pose{{0, 0, -0.15}, {}} * watcher.tool();
    aimAt(watcher, target);
    watcher.run(3);
    CHECK(norm(watcher.tool().position - target.position) < 1e-4);
}

TEST_CASE("an arm of three joints gets to a point, whatever the target's orientation") {
    Watcher watcher(robotScene(
        link("a", "base", "continuous", "0 0 0", "0 0 1") + link("b", "a", "continuous", "0 0 0.1", "0 1 0") +
        link("c", "b", "continuous", "0 0 0.2", "0 1 0") + link("end", "c", "fixed", "0 0 0.2", "0 0 1")));
    CHECK(watcher.arm().tool.name == "end");

    aimAt(watcher, {{0.2, 0.15, 0.25}, {0, {1, 0, 0}}});
    watcher.run(4);
    CHECK(watcher.state().targetInReach);
    CHECK(norm(watcher.tool().position - Vec3{0.2, 0.15, 0.25}) < 1e-4);
}

TEST_CASE("changing modes at any time causes no jump") {
    Watcher watcher(cell());
    Random random(3);
    for (int i = 0; i < 24; ++i) {
        watcher.run(i % 2 == 0 ? random.between(0.3, 3) : random.between(0, 0.3));
        const ArmMode other = i % 4 == 0 ? ArmMode::Joints : ArmMode::Target;
        watcher.command([&](ArmCommand& command) { command.mode = i % 2 == 0 ? other : ArmMode::Task; });
    }
    // Stopping from cruising speed in one step would be 100.
    CHECK(watcher.acceleration < 15);
    CHECK(watcher.saturatedSteps == 0);
    CHECK(watcher.runUntilCycles(watcher.state().cycles + 1));
    CHECK(watcher.state().drops == 0);
}

TEST_CASE("an arm that was pulled away, or limp, comes back within its speed limits") {
    Watcher watcher(cell(kNoTask));
    const JointValues start = watcher.positions();
    if (GENERATE(true, false)) {
        watcher.simulation.apply(Grab{bodyNamed(watcher.model(), "forearm"), {}, {0, 1, 1.4}});
        watcher.simulation.apply(SetGravity{{0, 60, 0}});
        watcher.run(1);
        CHECK(watcher.effortShare < 1 + 1e-5);
        watcher.simulation.apply(Release{});
    } else {
        const int pan = watcher.robot().joints[0];
        const JointDrive drive = watcher.model().joints[pan].drive;
        JointDrive limp = drive;
        limp.motor.mode = MotorMode::Off;
        watcher.simulation.apply(SetJointDrive{pan, limp});
        watcher.simulation.apply(SetGravity{{0, 3, -9}});
        watcher.run(1);
        watcher.simulation.apply(SetJointDrive{pan, drive});
    }
    watcher.simulation.apply(SetGravity{{0, 0, -9.81}});
    REQUIRE(farthest(watcher.positions(), start) > 0.3);
    watcher.run(0.2);
    watcher.speedShare = 0;
    watcher.run(3);
    CHECK(watcher.speedShare <= 1);
    CHECK(farthest(watcher.positions(), start) < 1e-3);
}

TEMPLATE_TEST_CASE("a 1 kg block slips under 0.1 mm in a minute of swinging", "", BuiltIn, Panda) {
    const bool panda = std::is_same_v<TestType, Panda>;
    Watcher watcher(panda ? pandaCell() : cell());
    REQUIRE(watcher.runUntil([&] { return watcher.poseOf("steel").position.z > 0.95; }, 10));
    REQUIRE(watcher.model().bodies[watcher.state().held].mass == 1);
    const auto inHand = [&] { return inverse(watcher.tool()) * watcher.poseOf("steel"); };
    const Pose start = inHand();
    const std::vector<JointValues> ends =
        panda ? std::vector<JointValues>{{1.2, -0.6, 0.4, -1.2, 0.8, 2.6, 1}, {-1.2, 0.2, -0.4, -1.2, -0.8, 1.8, -1}}
              : std::vector<JointValues>{{1.2, -0.4, 0.4, 1.2, 0.8, -0.6, 1}, {-1.2, 0.3, -0.4, 0.9, -0.8, 1.4, -1}};
    watcher.command([](ArmCommand& command) { command.mode = ArmMode::Joints; });
    double slip = 0, fastest = 0;
    for (int step = 0; step < 3600; ++step) {
        watcher.command([&](ArmCommand& command) {
            std::ranges::copy(ends[step / 120 % 2], command.positions.begin());
            command.pace = step < 120 ? 1 : 1.5;
        });
        watcher.step();
        // No corner is farther than 45 mm from the centre.
        const Pose moved = inverse(start) * inHand();
        slip = std::max(slip, norm(moved.position) + 0.045 * norm(toRotationVector(moved.orientation)));
        fastest = std::max(fastest, norm(watcher.simulation.velocities()[bodyNamed(watcher.model(), "steel")].linear));
    }
    CAPTURE(panda, watcher.effortShare, watcher.trackingError);
    CHECK(slip < 1e-4);
    CHECK(fastest > 1);
    CHECK(watcher.saturatedSteps == 0);
}

TEST_CASE("a senseless command is refused, and changes nothing") {
    Watcher watcher(cell(kNoTask));
    watcher.run(0.1);
    Simulation untouched = watcher.simulation;
    const std::vector<std::function<void(ArmCommand&)>> changes{
        [](ArmCommand& command) { command.mode = ArmMode::Task; },
        [](ArmCommand& command) { command.positions.pop_back(); },
        [](ArmCommand& command) { command.positions[1] = NAN; },
        [](ArmCommand& command) { command.pace = 0; },
        [](ArmCommand& command) { command.pace = NAN; },
        [](ArmCommand& command) { command = {ArmMode::Target, {{HUGE_VAL, 0, 0}, {}}, {}}; },
        [](ArmCommand& command) { command = {ArmMode::Target, {{}, {0, {}}}, {}}; }};
    for (const auto& change : changes) CHECK_THROWS_AS(watcher.command(change), std::invalid_argument);
    CHECK_THROWS_AS(watcher.simulation.apply(SetArm{1, watcher.state().command}), std::invalid_argument);
    watcher.step();
    untouched.step();
    CHECK(watcher.simulation.stateHash() == untouched.stateHash());
}

TEST_CASE("a target at an absurd distance is only out of reach") {
    Watcher watcher(cell(kNoTask));
    aimAt(watcher, {{1e300, 0, 1e300}, {}});
    watcher.run(1);
    CHECK_FALSE(watcher.state().targetInReach);
}

}  // namespace jostle::test
