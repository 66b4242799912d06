#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "app/viewer/physics/sandbox.h"
#include "app/viewer/ui/robot_panel.h"
#include "engine/crowd/crowd.h"
#include "tests/viewer/sandboxes.h"

using namespace jostle;
using namespace jostle::app;
using Catch::Approx;
using Catch::Matchers::ContainsSubstring;

namespace {

constexpr std::size_t kMast = 4;

Sandbox floatingCart() {
    ViewerOptions options = optionsFor(VIEWER_TEST_FOLDER "/cart.urdf");
    options.floating = true;
    return Sandbox(options);
}

}  // namespace

TEST_CASE("A robot's wheels are found, and take it forward and to the left") {
    Sandbox sandbox = floatingCart();
    const auto scene = sandbox.snapshot().scene;
    const RobotFacts& facts = scene->robots.at(0);
    CHECK(facts.mass == Approx(14.5));
    CHECK(facts.degreesOfFreedom == 11);
    REQUIRE(facts.wheels.size() == 4);
    for (std::size_t i = 0; i < 4; ++i) {
        // The radius is 0.1 m and the track 0.5 m. The left wheels turn about +y, and the right ones about -y.
        CHECK(facts.wheels[i].perSpeed == Approx(i % 2 == 0 ? 10 : -10));
        CHECK(facts.wheels[i].perTurn == Approx(-2.5));
        JointDrive drive = scene->model->joints[facts.wheels[i].joint].drive;
        drive.motor.target.x = 0.5 * facts.wheels[i].perSpeed + 0.4 * facts.wheels[i].perTurn;
        sandbox.apply(EditWorld{1, SetJointDrive{facts.wheels[i].joint, drive}});
    }
    sandbox.runTo(1.5);
    const Twist base = sandbox.snapshot().worlds[0].velocities[scene->model->robots[0]->firstBody];
    CHECK(base.linear.x > 0.35);
    CHECK(base.angular.z > 0.1);  // Less than asked, as it skids.
}

TEST_CASE("A robot's base outlasts a restart but not another scene, and its notes raise no notice") {
    Sandbox sandbox = floatingCart();
    const auto robot = [&] { return sandbox.snapshot().scene->model->robots.at(0); };
    CHECK(sandbox.snapshot().scene->robotAlone());
    CHECK_FALSE(robot()->notes.empty());
    CHECK_FALSE(sandbox.snapshot().notice);
    for (const bool floating : {false, true}) {
        sandbox.apply(SetFloating{floating});
        sandbox.apply(Restart{});
        CHECK(robot()->floating == floating);
        CHECK(sandbox.snapshot().scene->robots[0].degreesOfFreedom == (floating ? 11 : 5));
        CHECK(sandbox.snapshot().scene->robots[0].mass == Approx(14.5));
    }
    sandbox.apply(LoadScene{"bounce"});
    CHECK_FALSE(sandbox.settings().floating);
}

TEST_CASE("The plot of a motor's effort has the torque that holds its link, as a share of the limit") {
    Sandbox sandbox = floatingCart();
    sandbox.runTo(2);
    const Snapshot snapshot = sandbox.snapshot();
    // 0.5 kg, 2 cm off the axis, against a limit of 5 N m. The motor's gain lets the mast lean a little further.
    CHECK(snapshot.worlds[0].history.recent(0.1).efforts.at(kMast) == Approx(-0.5 * 9.81 * 0.02 / 5).epsilon(0.1));
    CHECK(shortJointNames(*snapshot.scene->model, *snapshot.scene->model->robots[0]) ==
          std::vector<std::string>{"front_left", "front_right", "rear_left", "rear_right", "mast"});
}

TEST_CASE("A readout over several steps keeps each motor's largest effort, with its sign") {
    const float none = std::numeric_limits<float>::quiet_NaN();
    History history;
    history.add(0, 0.001, {.metrics = {}, .efforts = {0.2F, none, none}});
    history.add(0.001, 0.002, {.metrics = {}, .efforts = {-0.9F, 0.1F, none}});
    history.add(0.002, 0.003, {.metrics = {}, .efforts = {0.5F, none, none}});
    const std::vector<float> efforts = history.recent(1).efforts;
    CHECK((efforts.at(0) == -0.9F && efforts.at(1) == 0.1F && std::isnan(efforts.at(2))));
}

TEST_CASE("Joints through carriers are shown between the bodies at their ends") {
    Model model;
    const BodyIndex hip = model.addBody({"hip", Shape::sphere(0.1), 1, 0, {}, {}, {}});
    const BodyIndex first = model.addCarrier("first", {}), second = model.addCarrier("second", {});
    const BodyIndex thigh = model.addBody({"thigh", Shape::sphere(0.1), 1, 0, {}, {}, {}});
    for (const auto& [a, b] : {std::pair{hip, first}, std::pair{first, second}, std::pair{second, thigh}}) {
        model.addJoint({.type = JointType::Hinge, .a = a, .b = b, .axis = kIdentity.column[b % 3], .reduced = true});
    }
    for (const Joint& joint : model.joints) CHECK(shownEnds(model, joint) == std::pair{hip, thigh});
    CHECK(shownBody(model, first) == thigh);
    CHECK(movingBodyCount(model) == 2);
}

TEST_CASE("An arm's command reaches both solvers, and outlasts a restart and a change of solver") {
    Sandbox sandbox(optionsFor("arm", true));
    ArmCommand command = sandbox.settings().arms.at(0);
    REQUIRE(command.mode == ArmMode::Task);
    command.mode = ArmMode::Target;
    command.target.position.z += 0.05;
    sandbox.apply(EditWorld{1, SetArm{0, command}});
    sandbox.apply(Restart{});
    sandbox.runTo(1.5);
    const Snapshot split = sandbox.snapshot();
    REQUIRE(split.worlds.size() == 2);
    for (const WorldSnapshot& world : split.worlds) {
        CHECK(norm(toolPose(*world.model, 0, world.poses).position - command.target.position) < 1e-3);
    }
    CHECK_THAT(split.interference, ContainsSubstring("arm"));
    sandbox.apply(SetSolver{SolverKind::Baseline});
    CHECK(sandbox.snapshot().worlds[0].arms[0].command.mode == ArmMode::Target);
    sandbox.apply(LoadScene{"arm"});
    CHECK(sandbox.snapshot().worlds[0].arms[0].command.mode == ArmMode::Task);
}

TEST_CASE("A new layout keeps the user's other settings, and a bad one changes nothing") {
    Sandbox sandbox(optionsFor("crowd", true));
    CrowdSettings settings = *sandbox.settings().crowd;
    settings.speed = 0.7;
    sandbox.apply(EditWorld{1, SetCrowd{settings}});
    sandbox.apply(EditWorld{1, SetGravity{{0, 0, -5}}});
    settings.layout = CrowdLayout::Crossing;
    settings.count = 12;
    sandbox.apply(LayOutCrowd{settings});
    sandbox.apply(Restart{});
    sandbox.runTo(0.5);

    CrowdSettings bad = settings;
    bad.count = -1;
    sandbox.apply(LayOutCrowd{bad});
    const Snapshot snapshot = sandbox.snapshot();
    CHECK_THAT(snapshot.notice.value().text, ContainsSubstring("count"));
    CHECK(snapshot.settings.crowd == settings);
    CHECK(snapshot.scene->initial.crowd == CrowdSettings{});
    REQUIRE(snapshot.worlds.size() == 2);
    for (const WorldSnapshot& world : snapshot.worlds) {
        CHECK(world.model->crowd->settings == settings);
        CHECK(world.model->gravity.z == -5);
        CHECK(world.crowd.walkers.size() == 12);
        CHECK(world.history.samples().back()[Plot::WalkingSpeed] == Approx(world.crowd.reading.meanSpeed));
        CHECK(world.crowd.reading.meanSpeed > 0.1);
    }
}
