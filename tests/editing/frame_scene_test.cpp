#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "engine/io/scene_writer.h"
#include "tests/editing/same_scene.h"
#include "tests/engine/worlds.h"
#include "tests/io/folder.h"

using namespace jostle;
using namespace jostle::test;

namespace {

FrameRecord frameOf(const Simulation& simulation) {
    FrameRecord frame;
    frame.step = simulation.steps();
    frame.time = simulation.time();
    frame.model = simulation.sharedModel();
    frame.params = simulation.params();
    frame.poses.assign(simulation.poses().begin(), simulation.poses().end());
    frame.velocities.assign(simulation.velocities().begin(), simulation.velocities().end());
    frame.joints.assign(simulation.jointStates().begin(), simulation.jointStates().end());
    for (int i = 0; i < std::ssize(frame.model->arms); ++i) frame.arms.push_back(simulation.arm(i));
    return frame;
}

Scene saveFrame(const Scene& scene, const Simulation& simulation, const std::string& path) {
    writeFrameAsScene(path, scene, frameOf(simulation));
    return loadScene(path);
}

/// How far apart the run and its saved frame are after `more` steps, as a share of how far the run has gone by then.
/// A scene has no warm starts, so they do not agree to the bit.
double laterError(const Scene& scene, int steps, int more) {
    const Folder folder;
    Simulation first(scene.model, scene.params);
    run(first, steps);
    const Scene read = saveFrame(scene, first, folder / "frame.json");
    CHECK(read.expectations.empty());
    Simulation second(read.model, read.params);
    checkSameWorld(first, second);
    const Simulation before = first;
    run(first, more);
    run(second, more);
    return separation(first, second) / separation(first, before);
}

}  // namespace

TEST_CASE("a saved frame goes on as the run did") {
    const std::string name = GENERATE("machines", "rolling", "car", "off_centre_spin", "pendulum_energy", "wheel_roll");
    INFO(name);
    CHECK(laterError(loadScene(name), 45, 20) < 1e-3);
}

TEST_CASE("a saved frame's bodies go on along their paths") {
    Scene scene;
    const auto addLift = [&](const std::string& name, double x, const Path& path) {
        BodySpec lift{name, cube(0.2), 0, 0, {{x, 0, 0}, {}}, {}, {}};
        lift.kinematic = true;
        lift.path = path;
        scene.model.addBody(lift);
    };
    const Pose up{{0, 0, 1}, fromRotationVector({0, 0, 1})};
    addLift("looping", 0, {{{0.5, up}, {1.25, {}}}, true});
    addLift("once", 5, {{{1, up}}, false, false});
    const int steps = GENERATE(0, 10, 30, 75, 100);
    CHECK(laterError(scene, steps, 100) < 1e-12);

    // And so does a frame of that.
    const Folder folder;
    Simulation simulation(scene.model);
    run(simulation, steps);
    CHECK(laterError(saveFrame(scene, simulation, folder / "frame.json"), 40, 100) < 1e-12);
}

TEST_CASE("a saved frame has its thrown bodies, and a hinge its whole turns") {
    Scene scene;
    scene.model = emptySpace();
    scene.model.materials[0].name = "default";
    scene.model.addBody({"wheel", cube(0.2), 1, 0, {}, {{}, {0, 0, 20}}, {}});
    scene.model.addJoint({JointType::Hinge, kWorld, 0, {}, {}, {0, 0, 1}, {{}, HUGE_VAL, {0.001, 0, 0}, 0, {}}});
    Simulation simulation(scene.model);
    BodySpec ball{"ball", Shape::sphere(0.1), 1, 0, {{5, 0, 0}, {}}, {{1, 0, 0}, {}}, {}};
    ball.thrown = true;
    simulation.apply(AddBody{ball});
    run(simulation, 60);
    REQUIRE(simulation.jointStates()[0].angle > 4 * kPi);
    const Folder folder;
    checkSameWorld(simulation, Simulation(saveFrame(scene, simulation, folder / "frame.json").model));
}

TEST_CASE("a robot in a saved frame goes on as it did") {
    const std::string name = GENERATE("", "humanoid/humanoid.xml");
    INFO(name);
    Scene scene = loadScene(name.empty() ? (kSource / "tests/viewer/cart.urdf").string() : realRobot(name));
    if (name.empty()) {
        JointDrive drive = scene.model.joints[0].drive;
        drive.motor.target.x = 10;
        scene.model.setDrive(0, drive);
    }
    CHECK(laterError(scene, 30, 10) < 1e-2);
}

TEST_CASE("a saved frame has its arm and its crowd where they were") {
    const Folder folder;
    const std::string crowd = folder.write("crowd.json", R"({"crowd": {"count": 12}})");
    const Scene scene = loadScene(GENERATE(true, false) ? "arm" : crowd);
    Simulation simulation(scene.model, scene.params);
    run(simulation, 40);
    const Scene read = saveFrame(scene, simulation, folder / "frame.json");
    checkSameWorld(simulation, Simulation(read.model, read.params));
}
