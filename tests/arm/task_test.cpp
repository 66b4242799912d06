#include <algorithm>
#include <catch2/catch_template_test_macros.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>
#include <catch2/matchers/catch_matchers_container_properties.hpp>
#include <format>

#include "engine/metrics/metrics.h"
#include "tests/arm/cell.h"
#include "tests/engine/worlds.h"

namespace jostle::test {
namespace {

/// The pairs that touched, but for objects with what they stand on or with the fingers.
std::set<std::string> collisions(const Watcher& watcher) {
    const auto [left, right] = watcher.arm().gripper.fingers;
    const std::vector<std::string> objects{"steel", "brick", "nut", "can"};
    std::vector<std::string> partners{"tray", "plate", "stand", watcher.model().info[left].name,
                                      watcher.model().info[right].name};
    std::set<std::string> rest = watcher.touched;
    for (const std::string& object : objects) {
        for (const std::string& partner : partners) {
            rest.erase(object + ' ' + partner);
            rest.erase(partner + ' ' + object);
        }
    }
    for (const char* stacked : {"steel brick", "brick nut"}) rest.erase(stacked);
    return rest;
}

double offPlace(const Watcher& watcher, const Transfer& transfer) {
    const Vec3 offset = watcher.simulation.poses()[transfer.object].position - transfer.to;
    return std::hypot(offset.x, offset.y);
}

std::string withTask(const std::string& task, const std::string& more = {}) {
    return R"([{"op": "replace", "path": "/arms/0/task", "value": )" + task + "}" + more + "]";
}

const std::string kSteelToPlate = R"([{"object": "steel", "to": [0.5, -0.3, 0.76]}])";

void runUntilStage(Watcher& watcher, TaskStage stage) {
    REQUIRE(watcher.runUntil([&] { return watcher.state().task.stage == stage; }, 10));
}

}  // namespace

TEMPLATE_TEST_CASE("twenty cycles in twenty, with no drop, no collision and no motor at its limit", "", BuiltIn,
                   Panda) {
    const bool panda = std::is_same_v<TestType, Panda>;
    CAPTURE(panda);
    Watcher watcher(panda ? pandaCell() : loadScene("arm"));
    const std::vector<Transfer> task = watcher.arm().task;
    double worst = 0;
    for (int cycle = 0; cycle < 20; ++cycle) {
        REQUIRE(watcher.runUntilCycles(cycle + 1));
        worst = std::max(worst, offPlace(watcher, task[cycle % task.size()]));
    }
    CAPTURE(worst, watcher.simulation.time(), watcher.effortShare, watcher.speedShare, watcher.trackingError);
    CHECK(worst < 0.001);
    CHECK(watcher.state().drops == 0);
    CHECK_THAT(collisions(watcher), Catch::Matchers::IsEmpty());
    CHECK(watcher.saturatedSteps == 0);
    CHECK(watcher.effortShare < 0.9);
    CHECK(watcher.speedShare <= 1);
}

TEST_CASE("the cell meets its expectations, and the optimizer overlaps far less than the baseline") {
    const Scene scene = loadScene("arm");
    const auto run = [&](SolverKind solver) {
        Simulation simulation(scene.model, paramsFor(solver));
        Meter meter(simulation);
        Checker checker(scene.expectations, simulation, 60);
        while (!checker.finished()) {
            meter.measure(simulation, simulation.step());
            checker.observe(simulation);
        }
        if (solver == SolverKind::Optimizer) CHECK(checker.count(Verdict::Passed) == sizeOf(scene.expectations));
        CHECK(simulation.arm(0).cycles >= 4);
        return meter.summary();
    };
    const RunMetrics optimizer = run(SolverKind::Optimizer), baseline = run(SolverKind::Baseline);
    CHECK(optimizer.torqueCompliance == 1.0);
    CHECK(optimizer.penetrationMean <= 9e-6);
    if (baseline.penetrationMean > 10e-6) CHECK(optimizer.penetrationMean <= 0.27 * baseline.penetrationMean);
}

TEST_CASE("a straight move would hit the wall") {
    Watcher watcher(cell(withTask(kSteelToPlate)));
    runUntilStage(watcher, TaskStage::Carrying);
    Pose target = watcher.tool();
    target.position = {0.5, -0.3, 0.85};
    watcher.command([&](ArmCommand& command) {
        command.mode = ArmMode::Target;
        command.target = target;
    });
    watcher.run(2);
    CHECK(std::ranges::any_of(watcher.touched, [](const std::string& pair) { return pair.find("wall") != pair.npos; }));
    CHECK(watcher.effortShare < 1 + 1e-5);
}

TEST_CASE("a copy goes on bit for bit from any stage of the task") {
    Watcher watcher(cell());
    std::vector<Simulation> copies;
    for (int step = 0; step < 500; ++step) {
        if (step % 83 == 40) copies.push_back(watcher.simulation);
        watcher.step();
        for (Simulation& copy : copies) copy.step();
    }
    REQUIRE(watcher.state().cycles == 1);
    for (const Simulation& copy : copies) CHECK(copy.stateHash() == watcher.simulation.stateHash());
}

TEST_CASE("it finds an object that was pushed away as it came") {
    Watcher watcher(cell(withTask(kSteelToPlate)));
    watcher.run(0.8);
    const Vec3 before = watcher.poseOf("steel").position;
    watcher.simulation.apply(SetVelocity{bodyNamed(watcher.model(), "steel"), {{-0.3, -0.35, 1.6}, {5, 3, 4}}});
    runUntilStage(watcher, TaskStage::Gripping);
    CHECK(norm(watcher.poseOf("steel").position - before) > 0.05);
    REQUIRE(watcher.runUntilCycles(1));
    CHECK(offPlace(watcher, watcher.arm().task[0]) < 0.001);
    CHECK(watcher.state().drops == 0);
}

TEST_CASE("it picks up every kind of solid, however that lies") {
    const int kind = GENERATE(range(0, 5));
    const char* shapes[] = {R"("type": "box", "size": [0.12, 0.03, 0.05])", R"("type": "sphere", "radius": 0.025)",
                            R"("type": "capsule", "radius": 0.02, "length": 0.08)",
                            R"("type": "cylinder", "radius": 0.035, "length": 0.02)",
                            R"("type": "compound", "parts": [{"shape": {"type": "box", "size": [0.1, 0.03, 0.03]}},
                               {"shape": {"type": "box", "size": [0.03, 0.03, 0.03]}, "position": [0.035, 0, 0.03]}])"};
    Random random(kind);
    const Quat turn = random.orientation();
    CAPTURE(kind);
    Watcher watcher(
        cell(withTask(R"([{"object": "thing", "to": [0.5, -0.3, 0.76]}])",
                      std::format(R"(, {{"op": "add", "path": "/material_pairs/0/spinning_resistance", "value": 0.002}},
            {{"op": "add", "path": "/bodies/-", "value": {{"name": "thing", "mass": 0.3, "material": "part",
              "position": [0, 0.5, 0.82], "orientation": [{}, {}, {}, {}], "shape": {{{}}}}}}})",
                                  turn.w, turn.v.x, turn.v.y, turn.v.z, shapes[kind]))));
    REQUIRE(watcher.runUntilCycles(1));
    // Rigid pads can hold the disc's rim at two points. It may then swivel, be set down askew, and settle.
    const bool disc = kind == 3;
    CHECK(offPlace(watcher, watcher.arm().task[0]) < (disc ? 0.1 * watcher.arm().gripper.widest : 0.002));
    CHECK(watcher.state().drops == 0);
}

TEST_CASE("it stops for an obstacle that appears in its way, and goes round") {
    Watcher watcher(cell(withTask(kSteelToPlate)));
    runUntilStage(watcher, TaskStage::Carrying);
    watcher.run(0.3);
    BodySpec screen = body(Shape::box({0.3, 0.02, 0.9}), 0, {0.6, 0, 1.2});
    screen.name = "screen";
    watcher.simulation.apply(AddBody{screen});
    REQUIRE(watcher.runUntilCycles(1));
    CHECK_THAT(collisions(watcher), Catch::Matchers::IsEmpty());
    CHECK(watcher.state().drops == 0);
    CHECK(watcher.saturatedSteps == 0);
}

TEST_CASE("it puts an object back if its place is shut off on the way") {
    Watcher watcher(cell(withTask(kSteelToPlate)));
    const Vec3 start = watcher.poseOf("steel").position;
    REQUIRE(watcher.runUntil([&] { return watcher.poseOf("steel").position.z > 0.85; }, 10));
    watcher.simulation.apply(AddBody{body(Shape::box({0.6, 0.5, 3}), 0, {0.55, -0.4, 2.26})});
    REQUIRE(watcher.runUntil([&] { return watcher.state().task.stage == TaskStage::Parking; }, 20));
    CHECK(norm(watcher.poseOf("steel").position - start) < 0.001);
    CHECK(watcher.state().cycles == 0);
    CHECK(watcher.state().drops == 0);
    CHECK_THAT(collisions(watcher), Catch::Matchers::IsEmpty());
}

TEST_CASE("only friction holds an object, and losing it counts as a drop") {
    Watcher watcher(cell(withTask(kSteelToPlate)));
    REQUIRE(watcher.runUntil([&] { return watcher.poseOf("steel").position.z > 0.82; }, 10));
    const int material = watcher.model().bodies[bodyNamed(watcher.model(), "steel")].material;
    watcher.simulation.apply(SetMaterial{material, 0, 0});
    watcher.run(0.15);
    watcher.simulation.apply(SetMaterial{material, 0.7, 0});
    watcher.run(0.5);
    CHECK(watcher.poseOf("steel").position.z < 0.8);
    CHECK(watcher.state().drops == 1);
    CHECK(watcher.state().cycles == 0);
    CHECK(watcher.runUntilCycles(1));
    CHECK(watcher.state().drops == 1);
}

TEST_CASE("an object that falls off its place is a drop, not a cycle") {
    Watcher watcher(cell(withTask(R"([{"object": "steel", "to": [0.14, -0.475, 0.9]}])")));
    REQUIRE(watcher.runUntil([&] { return watcher.state().drops + watcher.state().cycles > 0; }, 15));
    CHECK(watcher.state().cycles == 0);
}

TEST_CASE("it passes over what it cannot reach, sets down beside a ball, and parks when all is done") {
    Watcher watcher(
        cell(withTask(R"([{"object": "lost", "to": [0.5, -0.3, 0.76]}, {"object": "steel", "to": [0.1, 0.5, 0.75]}])",
                      R"(, {"op": "add", "path": "/bodies/-", "value": {"name": "lost", "position": [1.5, 0, 0.02],
                                                          "shape": {"type": "box", "size": [0.04, 0.04, 0.04]}}},
             {"op": "add", "path": "/bodies/-", "value": {"name": "ball", "position": [0.11, 0.5, 0.77],
                                                          "shape": {"type": "sphere", "radius": 0.02}}})")));
    const Pose home = watcher.tool();
    REQUIRE(watcher.runUntilCycles(1));
    watcher.run(8);
    CHECK(watcher.state().cycles == 1);
    CHECK(std::fabs(watcher.poseOf("steel").position.z - 0.776) < 1e-4);
    CHECK(norm(watcher.poseOf("ball").position - Vec3{0.11, 0.5, 0.77}) < 1e-4);
    CHECK(norm(watcher.tool().position - home.position) < 1e-3);
}

TEST_CASE("the task works at any pace and time step, and with sleeping on") {
    const auto [pace, dt, sleeping] = GENERATE(table<double, double, bool>(
        {{kFastestPace, 1.0 / 60, false}, {1, 1.0 / 20, false}, {2, 1.0 / 240, false}, {1, 1.0 / 60, true}}));
    CAPTURE(pace, dt, sleeping);
    Scene scene = cell();
    scene.model.dt = dt;
    scene.params.sleeping = sleeping;
    Watcher watcher(scene);
    watcher.command([&, pace = pace](ArmCommand& command) { command.pace = pace; });
    REQUIRE(watcher.runUntilCycles(2));
    CHECK(watcher.state().drops == 0);
    CHECK_THAT(collisions(watcher), Catch::Matchers::IsEmpty());
    CHECK(watcher.saturatedSteps == 0);
    CHECK(watcher.speedShare <= 1);
}

TEST_CASE("a gantry does a task too, with a motor for each finger or with fingers on parallelograms") {
    const auto range = [](double low, double high) {
        return std::format(R"(<limit lower="{}" upper="{}" effort="200" velocity="0.8"/>)", low, high);
    };
    const auto geared = [&](int ratio) {
        return range(-1, 1) + std::format(R"(<mimic joint="crank" multiplier="{}"/>)", ratio);
    };
    const Vec3 small{0.01, 0.01, 0.01}, pad{0.02, 0.01, 0.06};
    const bool sliding = GENERATE(true, false);
    CAPTURE(sliding);
    const std::string fingers =
        sliding ? link("left", "hand", "prismatic", "0 0.005 -0.06", "0 1 0", range(0, 0.04), pad) +
                      link("right", "hand", "prismatic", "0 -0.005 -0.06", "0 1 0", range(-0.04, 0), pad)
                : link("crank", "hand", "revolute", "0 0.015 0", "1 0 0", range(0, 0.35), small) +
                      link("other", "hand", "revolute", "0 -0.015 0", "1 0 0", geared(-1), small) +
                      link("left", "crank", "revolute", "0 -0.01 -0.11", "1 0 0", geared(-1), pad) +
                      link("right", "other", "revolute", "0 0.01 -0.11", "1 0 0", geared(1), pad);
    Scene scene = robotScene(link("x", "base", "prismatic", "0 0 0.9", "1 0 0", range(-0.4, 0.4), small) +
                             link("y", "x", "prismatic", "0 0 -0.1", "0 1 0", range(-0.4, 0.4), small) +
                             link("z", "y", "prismatic", "0 0 -0.4", "0 0 1", range(-0.4, 0.2), small) +
                             link("hand", "z", "continuous", "0 0 -0.1", "0 0 1", "", {0.03, 0.12, 0.02}) + fingers);
    Model& model = scene.model;
    model.addBody(body(Shape::plane(), 0, {}));
    model.addBody(body(Shape::box({0.02, 0.8, 0.2}), 0, {0.1, 0, 0.1}));
    const Transfer transfer{
        model.addBody(body(cube(0.04), 0.2, {0.25, 0.1, 0.02}, {}, fromRotationVector({0, 0, 0.4}))), {-0.2, -0.1, 0}};
    setUpArm(model, 0, {"", 20, {transfer}});
    Watcher watcher(scene);
    CHECK(watcher.arm().gripper.drives.size() == (sliding ? 2 : 1));
    REQUIRE(watcher.runUntilCycles(1));
    CHECK(offPlace(watcher, transfer) < 0.001);
    CHECK(watcher.saturatedSteps == 0);
}

}  // namespace jostle::test
