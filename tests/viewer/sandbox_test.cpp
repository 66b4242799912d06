#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "app/viewer/physics/physics_thread.h"
#include "app/viewer/ui/checks_panel.h"
#include "engine/simulation.h"
#include "engine/solver/sweep/device.h"
#include "gpu/choice.h"
#include "tests/gpu/faults.h"
#include "tests/viewer/sandboxes.h"

using namespace jostle;
using namespace jostle::app;
using Catch::Matchers::ContainsSubstring;

namespace {

const ParamInfo& firstNumber() {
    return *std::ranges::find_if(paramTable(), [](const ParamInfo& param) { return param.max > 1; });
}

bool samePositions(std::span<const Pose> a, std::span<const Pose> b) {
    return std::ranges::equal(a, b, {}, &Pose::position, &Pose::position);
}

/// The first snapshot for which `done` holds.
template <class Done>
std::shared_ptr<const Snapshot> waitFor(const PhysicsThread& physics, Done done) {
    const auto giveUp = Clock::now() + std::chrono::minutes(2);
    for (;;) {
        if (auto snapshot = physics.latest(); done(*snapshot)) return snapshot;
        if (Clock::now() > giveUp) FAIL("The physics thread never got there.");
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
}

}  // namespace

TEST_CASE("Each half of a split view goes on exactly as that solver would alone") {
    ViewerOptions options;
    options.scene = "heavy_100";
    Sandbox sandbox(options);
    const Scene scene = loadScene(options.scene);
    Simulation alone(scene.model, scene.params);
    for (int i = 0; i < 10; ++i) {
        sandbox.step();
        alone.step();
    }
    sandbox.apply(SetSplit{true});
    for (int i = 0; i < 20; ++i) sandbox.step();

    const Snapshot split = sandbox.snapshot();
    REQUIRE(split.worlds.size() == 2);
    for (std::size_t i = 0; i < 2; ++i) {
        Simulation fork = alone;
        Params params = scene.params;
        params.solver = kSolvers[i];
        fork.setParams(params);
        for (int step = 0; step < 20; ++step) fork.step();
        CHECK(split.worlds[i].solver == kSolvers[i]);
        CHECK(samePositions(split.worlds[i].poses, fork.poses()));
    }
    CHECK_FALSE(samePositions(split.worlds[0].poses, split.worlds[1].poses));
    for (const WorldSnapshot& world : split.worlds) {
        CHECK(world.history.samples().size() == 30);
        CHECK(world.measuredSteps == 20);
    }

    sandbox.apply(SetSolver{SolverKind::Baseline});
    REQUIRE(sandbox.snapshot().worlds.size() == 1);
    CHECK(samePositions(sandbox.snapshot().worlds[0].poses, split.worlds[0].poses));
}

TEST_CASE_METHOD(CrateFile, "Edits reach both solvers, unless they were meant for an earlier run") {
    options.compare = true;
    Sandbox sandbox(options);
    sandbox.apply(Restart{});
    sandbox.apply(EditWorld{1, Grab{99, {}, {}}});
    sandbox.apply(EditWorld{2, AddBody{{"ball", Shape::sphere(0.1), 1, 0, {{5, 0, 5}, {}}, {}, {}}}});
    sandbox.apply(EditWorld{2, Grab{kCrate, {}, {0, 0, 3}}});
    sandbox.runTo(1);
    const Snapshot snapshot = sandbox.snapshot();
    REQUIRE(snapshot.worlds.size() == 2);
    for (const WorldSnapshot& world : snapshot.worlds) {
        CHECK(world.poses.size() == 3);
        CHECK(world.poses[kCrate].position.z > 1);
    }
}

TEST_CASE_METHOD(CrateFile, "A restart reads the file again and keeps the user's changes") {
    Sandbox sandbox(options);
    sandbox.apply(SetParam{&firstNumber(), 1e9});
    sandbox.apply(EditWorld{1, SetGravity{{0, 0, -1}}});
    sandbox.runTo(0.1);
    write(R"("mass": 7)");
    sandbox.apply(Restart{});

    const Snapshot again = sandbox.snapshot();
    CHECK(again.steps == 0);
    CHECK(again.worlds[0].model->bodies[kCrate].mass == 7);
    CHECK(again.worlds[0].model->gravity.z == -1);
    CHECK(firstNumber().get(again.settings.params) == firstNumber().max);
    CHECK(again.scene->initial.params == Params{});

    sandbox.apply(ShiftScene{1});
    CHECK(sandbox.snapshot().scene->source == builtinScenes().front().name);
    CHECK(sandbox.settings().gravity.z == -9.81);
    sandbox.apply(ShiftScene{-1});
    CHECK(sandbox.snapshot().scene->source == builtinScenes().back().name);
}

TEST_CASE_METHOD(CrateFile, "A bad scene leaves a notice, and the running one carries on") {
    Sandbox sandbox(options);
    sandbox.runTo(0.5);
    write(R"("mass": -2)");
    sandbox.apply(Restart{});
    CHECK_THAT(sandbox.snapshot().notice.value().text, ContainsSubstring(options.scene) && ContainsSubstring("mass"));
    sandbox.apply(LoadScene{options.scene + ".missing"});
    CHECK_THAT(sandbox.snapshot().notice.value().text, ContainsSubstring(".missing"));
    sandbox.runTo(1);
    CHECK(sandbox.snapshot().steps == 60);

    write(R"("mass": 2)");
    sandbox.apply(Restart{});
    CHECK_FALSE(sandbox.snapshot().notice);
}

TEST_CASE_METHOD(CrateFile, "A blow-up pauses, names the body, and lasts until a restart") {
    options.compare = true;
    Sandbox sandbox(options);
    sandbox.apply(EditWorld{1, SetGravity{{0, 0, 1e12}}});
    sandbox.runTo(1);
    sandbox.apply(SetPaused{false});
    sandbox.apply(StepOnce{});

    const Snapshot stopped = sandbox.snapshot();
    CHECK(stopped.settings.paused);
    CHECK(stopped.steps == 1);
    CHECK(stopped.notice.value().body == kCrate);
    CHECK_THAT(stopped.notice.value().text, ContainsSubstring("\"crate\""));
    CHECK(stopped.worlds[0].poses[kCrate].position.z == 0.5);

    sandbox.apply(EditWorld{1, SetGravity{{0, 0, -9.81}}});
    sandbox.apply(Restart{});
    sandbox.runTo(1);
    CHECK(sandbox.snapshot().steps == 60);
}

TEST_CASE_METHOD(CrateFile, "Contacts can be seen before the first step, which they do not disturb") {
    Sandbox sandbox(options);
    sandbox.apply(SetWantContacts{true});
    CHECK(sandbox.snapshot().worlds[0].contacts.size() == 4);
    CHECK(sandbox.snapshot().steps == 0);
}

TEST_CASE_METHOD(CrateFile, "The time limit pauses once") {
    options.seconds = 0.5;
    Sandbox sandbox(options);
    sandbox.runTo(1);
    CHECK(sandbox.snapshot().steps == 30);
    sandbox.apply(SetPaused{false});
    sandbox.runTo(1);
    CHECK(sandbox.snapshot().steps == 60);
}

TEST_CASE_METHOD(CrateFile, "A card that cannot be opened leaves the CPU running, and says why") {
    Sandbox sandbox(options, []() -> std::shared_ptr<const Device> { throw DeviceError("CUDA: out of memory"); });
    sandbox.apply(SetCuda{true});
    sandbox.runTo(0.5);
    const Snapshot snapshot = sandbox.snapshot();
    CHECK_FALSE(snapshot.settings.cuda);
    CHECK(snapshot.deviceFailure == "CUDA: out of memory");
    CHECK(snapshot.steps == 30);
}

TEST_CASE_METHOD(CrateFile, "A card that fails in a step hands that step to the CPU") {
    Sandbox plain(options);
    options.device = gpu::DeviceWish::Cuda;
    Sandbox failing(options, [] { return test::deviceThatFails(test::Fault::Lost, 0); });
    CHECK(failing.settings().cuda);
    plain.runTo(0.5);
    failing.runTo(0.5);
    const Snapshot snapshot = failing.snapshot();
    CHECK_FALSE(snapshot.settings.cuda);
    CHECK_THAT(snapshot.notice.value().text, ContainsSubstring("fell off the bus"));
    CHECK(snapshot.steps == 30);
    CHECK(samePositions(snapshot.worlds[0].poses, plain.snapshot().worlds[0].poses));
}

TEST_CASE_METHOD(CrateFile, "On a device, a seek gives the frames that were kept, and the CPU can take over") {
    options.device = gpu::DeviceWish::Emulated;
    Sandbox sandbox(options);
    sandbox.runTo(3);
    const Snapshot end = sandbox.snapshot();
    CHECK(end.deviceName == gpu::emulatedDevice()->name());
    for (const std::int64_t step : {150, 20, 180}) {
        sandbox.apply(Seek{step});
        sandbox.finishWork();
    }
    CHECK_FALSE(sandbox.snapshot().notice);
    CHECK(samePositions(sandbox.snapshot().worlds[0].poses, end.worlds[0].poses));

    sandbox.apply(SetCuda{false});
    sandbox.runTo(3.5);
    CHECK(sandbox.snapshot().deviceName.empty());
    CHECK(norm(sandbox.snapshot().worlds[0].poses.back().position - end.worlds[0].poses.back().position) < 1e-5);
}

TEST_CASE_METHOD(CrateFile, "A senseless edit is refused and changes nothing") {
    Sandbox sandbox(options);
    sandbox.apply(EditWorld{1, SetTimeStep{-1}});
    CHECK(sandbox.snapshot().notice);
    CHECK(sandbox.settings().dt == sandbox.snapshot().scene->initial.dt);
}

TEST_CASE_METHOD(CrateFile, "The physics thread steps by itself and takes commands in order") {
    PhysicsThread physics{Sandbox(options)};
    physics.start(1);
    const auto early = waitFor(physics, [](const Snapshot& s) { return s.steps >= 3; });
    const std::int64_t earlySteps = early->steps;

    physics.send(SetPaused{true});
    const auto paused = waitFor(physics, [](const Snapshot& s) { return s.commandsApplied == 1; });
    physics.send(SetSolver{SolverKind::Baseline});
    physics.send(SetWantContacts{true});
    for (int i = 0; i < 30; ++i) physics.send(StepOnce{});
    const auto last = waitFor(physics, [](const Snapshot& s) { return s.commandsApplied == 33; });

    CHECK(last->steps == paused->steps + 30);
    CHECK(last->worlds[0].solver == SolverKind::Baseline);
    CHECK(last->worlds[0].measuredSteps == 30);
    double support = 0;
    for (const ContactRecord& contact : last->worlds[0].contacts) support += std::abs(contact.force.z);
    CHECK(std::abs(support - 2 * 9.81) < 0.02);  // The crate's weight, to the baseline's 0.1%.
    CHECK(early->steps == earlySteps);
    CHECK(early->worlds[0].solver == SolverKind::Optimizer);
}

TEST_CASE_METHOD(CrateFile,
                 "A joint's edit reaches both solvers and outlasts a restart, and a refused one changes nothing") {
    const auto* const hinge =
        R"(, "joints": [{"type": "hinge", "bodies": ["world", "crate"], "anchor": [0, 0, 0.5], "axis": [0, 0, 1]}])";
    write(R"("mass": 2)", hinge);
    options.compare = true;
    Sandbox sandbox(options);
    JointDrive drive;
    drive.motor.mode = MotorMode::Velocity;
    drive.motor.target.x = 2;
    sandbox.apply(EditWorld{1, SetJointDrive{0, drive}});

    JointDrive crossed = drive;
    crossed.limits = {1, -1};
    sandbox.apply(EditWorld{1, SetJointDrive{0, crossed}});
    CHECK_THAT(sandbox.snapshot().notice.value().text, ContainsSubstring("lower limit"));
    CHECK(sandbox.settings().drives.at(0) == drive);
    CHECK(sandbox.snapshot().worlds[0].model->joints[0].drive == drive);
    sandbox.apply(EditWorld{1, SetJointDrive{0, drive}});
    CHECK_FALSE(sandbox.snapshot().notice);

    sandbox.apply(Restart{});
    sandbox.runTo(0.2);
    const Snapshot turning = sandbox.snapshot();
    for (const WorldSnapshot& world : turning.worlds) CHECK(std::abs(world.velocities[kCrate].angular.z - 2) < 1e-2);
    CHECK_FALSE(turning.scene->model->joints[0].drive.any());

    write(R"("mass": 2)", R"(, "joints": [{"type": "fixed", "bodies": ["world", "crate"]}])");
    sandbox.apply(Restart{});
    CHECK(sandbox.snapshot().scene->run == 3);
    CHECK(sandbox.settings().drives.empty());
}

TEST_CASE("The spheres of a joint can be changed while paused, and their trace goes on across a split") {
    ViewerOptions options;
    options.scene = "rolling";
    Sandbox sandbox(options);
    sandbox.runTo(0.5);
    const std::size_t points = sandbox.snapshot().worlds[0].record.spheres.at(0).trace.points().size();
    CHECK(points > 10);
    sandbox.apply(SetSplit{true});
    SpherePair spheres = sandbox.snapshot().scene->model->spheresOf(0);
    spheres.radiusB += 0.1;
    sandbox.apply(EditWorld{1, SetSpheres{0, spheres}});
    const Snapshot snapshot = sandbox.snapshot();
    for (const WorldSnapshot& world : snapshot.worlds) {
        CHECK(world.record.spheres.at(0).trace.points().size() >= points);
        CHECK(std::abs(world.record.spheres[0].report.contact.positionError + 0.1) < 1e-3);
    }
}

TEST_CASE_METHOD(CrateFile, "Checks settle at the scene's duration, restart with it, and tell of interference") {
    write(R"("mass": 2)",
          R"(, "duration": 0.5, "expect": [{"body": "crate", "field": "moved", "at": "max", "high": 0.05}])");
    options.compare = true;
    Sandbox sandbox(options);
    const auto all = [&](Verdict verdict) {
        return std::ranges::all_of(sandbox.snapshot().worlds,
                                   [&](const WorldSnapshot& world) { return world.record.checks.count(verdict) == 1; });
    };
    const auto doubt = [&] { return doubtAboutChecks(sandbox.snapshot()); };
    sandbox.runTo(0.4);
    CHECK(all(Verdict::Passing));
    sandbox.runTo(0.5);
    sandbox.apply(EditWorld{1, Grab{kCrate, {}, {0, 0, 3}}});
    sandbox.runTo(1);
    CHECK(all(Verdict::Passed));
    CHECK(doubt().empty());

    sandbox.apply(Restart{});
    sandbox.apply(EditWorld{2, SetGravity{{0, 0, 9}}});
    sandbox.runTo(0.3);
    CHECK(all(Verdict::Failed));
    CHECK_THAT(doubt(), ContainsSubstring("You changed the world at 0.00 s"));
    sandbox.apply(Restart{});
    CHECK(all(Verdict::Passing));
    CHECK_THAT(doubt(), ContainsSubstring("World tab"));

    sandbox.apply(LoadScene{options.scene});
    CHECK(doubt().empty());
    sandbox.apply(SetSolver{SolverKind::Optimizer});
    sandbox.runTo(0.25);
    sandbox.apply(SetSolver{SolverKind::Baseline});
    CHECK_THAT(doubt(), ContainsSubstring("baseline took over at 250 ms"));
}

TEST_CASE_METHOD(CrateFile, "Each kind of projectile flies to where it is aimed") {
    const Model model = loadScene(options.scene).model;
    const Vec3 aim{0, 0, 0.5};
    for (std::size_t kind = 0; kind < kProjectileNames.size(); ++kind) {
        CAPTURE(kProjectileNames[kind]);
        Sandbox sandbox(options);
        sandbox.apply(
            EditWorld{1, AddBody{projectileFor(static_cast<Projectile>(kind), model, 2, 1, 8, {0, -8, 3}, aim)}});
        sandbox.runTo(0.8);
        CHECK(sandbox.snapshot().worlds[0].poses[kCrate].position.y > 0.5);
    }
}

TEST_CASE_METHOD(CrateFile, "A snapshot tells which bodies sleep") {
    options.applyFlags = [](Scene& scene, bool) { scene.params.sleeping = true; };
    Sandbox sandbox(options);
    CHECK(sandbox.snapshot().worlds[0].asleep == std::vector{false, false});
    sandbox.runTo(1);
    CHECK(sandbox.snapshot().worlds[0].asleep == std::vector{false, true});
}
