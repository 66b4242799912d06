#include <catch2/matchers/catch_matchers_string.hpp>

#include "tests/viewer/sandboxes.h"

using namespace jostle;
using namespace jostle::app;
using Catch::Matchers::ContainsSubstring;

namespace {

const Grab kPull{4, {}, {0.5, 0, 1}};

/// The top of a stack is pulled from frame 60 to frame 80. `change` comes at frame 30.
Sandbox pulledStack(const std::optional<Command>& change = {}) {
    Sandbox sandbox(optionsFor("heavy_100"));
    takeSteps(sandbox, 30);
    if (change) sandbox.apply(*change);
    takeSteps(sandbox, 30);
    sandbox.apply(EditWorld{1, kPull});
    takeSteps(sandbox, 20);
    sandbox.apply(EditWorld{1, Release{}});
    takeSteps(sandbox, 70);
    return sandbox;
}

std::uint64_t hashOf(const Sandbox& sandbox, int branch = 0) { return sandbox.snapshot().worlds.at(branch).hash; }

}  // namespace

TEST_CASE("A fork of a past frame is the run that the change would have made, with the same later grabs") {
    Sandbox sandbox = pulledStack();
    const std::uint64_t plain = hashOf(sandbox);
    const Snapshot forked = after(sandbox, Fork{30, {UseSolver{SolverKind::Baseline}}});
    CHECK(forked.steps == 30);
    CHECK(forked.settings.reach == Reach::B);
    CHECK(forked.fork.value().differences == std::vector<std::string>{"solver: optimizer against baseline"});

    const Snapshot end = after(sandbox, Seek{150});
    CHECK(end.worlds[0].hash == plain);
    CHECK(end.worlds[1].hash == hashOf(pulledStack(SetSolver{SolverKind::Baseline})));
    CHECK(end.fork.value().first.value().step == 31);
    CHECK(end.fork.value().separation.size() == 120);
    for (const WorldSnapshot& world : end.worlds) CHECK(world.measuredSteps == 120);
    CHECK(end.worlds[1].run.penetrationMean > 10 * end.worlds[0].run.penetrationMean);

    const Divergence visible = end.fork.value().visible.value();
    const auto apart = [&](std::int64_t step) {
        const Snapshot at = after(sandbox, Seek{step});
        return norm(at.worlds[0].poses[visible.body].position - at.worlds[1].poses[visible.body].position);
    };
    CHECK(apart(visible.step - 1) < ForkInfo::kVisible);
    CHECK(apart(visible.step) > 0);
    CHECK(apart(30) == 0);
    CHECK(after(sandbox, Seek{149}).worlds[0].measuredSteps == 119);

    sandbox.apply(KeepBranch{1});
    CHECK(after(sandbox, Seek{150}).worlds.at(0).hash == end.worlds[1].hash);
    CHECK_FALSE(sandbox.snapshot().fork);
}

TEST_CASE("Branches with nothing between them never diverge") {
    Sandbox sandbox = pulledStack();
    sandbox.apply(Fork{10});
    const Snapshot end = after(sandbox, Seek{150});
    CHECK(end.worlds[0].hash == end.worlds[1].hash);
    CHECK_FALSE(end.fork.value().first);
    CHECK(end.fork.value().differences.empty());
}

TEST_CASE_METHOD(CrateFile, "Settings reach the chosen branch and outlast a restart, and hands reach both") {
    write(R"("velocity": [3, 0, 0])");
    Sandbox sandbox(options);
    sandbox.apply(Fork{});
    sandbox.apply(EditWorld{1, SetMaterial{0, 0.25, 0}});
    sandbox.apply(EditWorld{1, SetTimeStep{0.01}});
    CHECK(sandbox.settings().materials[0].friction == 0.25);
    CHECK(after(sandbox, SetReach{Reach::A}).settings.materials[0].friction == 0.5);
    sandbox.apply(Restart{});
    sandbox.runTo(2);

    // It slides v^2 / (2 mu g), less half a step's way.
    const Snapshot slid = sandbox.snapshot();
    CHECK(std::abs(slid.worlds[0].poses[kCrate].position.x - 9 / (2 * 0.5 * 9.81)) < 0.02);
    CHECK(std::abs(slid.worlds[1].poses[kCrate].position.x - 9 / (2 * 0.25 * 9.81)) < 0.02);
    REQUIRE(slid.fork.value().differences.size() == 1);
    CHECK_THAT(slid.fork.value().differences[0], ContainsSubstring("0.5 against 0.25"));
    CHECK(slid.fork.value().visible.value().body == kCrate);

    sandbox.apply(EditWorld{2, Grab{kCrate, {}, {1, 0, 3}}});
    sandbox.runTo(3);
    const Snapshot lifted = sandbox.snapshot();
    for (const WorldSnapshot& world : lifted.worlds) CHECK(world.poses[kCrate].position.z > 1);
}

TEST_CASE("A change before the fork moves the fork there, with what made the branches differ") {
    Sandbox sandbox = pulledStack();
    sandbox.apply(SetSplit{true});
    takeSteps(sandbox, 10);
    sandbox.apply(Seek{20});
    const Snapshot moved = after(sandbox, EditWorld{1, kPull});
    CHECK(moved.fork.value().step == 20);
    CHECK(moved.timeline.lastStep == 20);
    CHECK(moved.worlds[0].solver == SolverKind::Baseline);
    CHECK(moved.worlds[1].solver == SolverKind::Optimizer);
}

TEST_CASE("Any order of commands leaves each branch a run that repeats") {
    for (unsigned seed = 0; seed < 12; ++seed) {
        CAPTURE(seed);
        std::mt19937 random(seed);
        Sandbox sandbox(optionsFor("heavy_100"));
        const auto upTo = [&](int limit) { return static_cast<int>(random() % limit); };
        for (int i = 0; i < 80; ++i) {
            const Snapshot now = sandbox.snapshot();
            const int run = now.scene->run;
            const std::vector<Command> commands{
                Seek{upTo(400)},
                SeekBy{upTo(150)},
                SeekBy{upTo(150)},
                SeekBy{-upTo(5)},
                Fork{upTo(300), {param("sweeps", 2 + upTo(9))}, upTo(2)},
                KeepBranch{upTo(2)},
                SetSplit{upTo(2) == 0},
                SetReach{static_cast<Reach>(upTo(3))},
                SetSolver{kSolvers[upTo(2)]},
                SetBranchSolver{kSolvers[upTo(2)]},
                param("substeps", 1 + upTo(2)),
                EditWorld{run, kPull},
                EditWorld{run, Release{}},
                EditWorld{run, SetMass{1 + upTo(4), 1.0 + upTo(9)}, EditRole::New},
                EditWorld{run, RemoveBody{1 + upTo(4)}, EditRole::New},
                Undo{},
                Redo{},
                Follow{BodyIndex{upTo(5)}},
                SetHistoryBudget{upTo(4) == 0 ? 20000U * upTo(20) : kDefaultHistoryBudget},
                upTo(4) == 0 ? Command(Restart{}) : Command(StepOnce{})};
            sandbox.apply(commands[upTo(static_cast<int>(commands.size()))]);
            sandbox.work(std::chrono::seconds(upTo(2)));
            REQUIRE(now.worlds.front().step == now.worlds.back().step);
            REQUIRE((!now.notice || now.notice->title != "The run does not repeat here"));
        }
        const Snapshot end = after(sandbox, EditWorld{sandbox.snapshot().scene->run, Release{}});
        sandbox.apply(Seek{0});
        sandbox.finishWork();
        while (sandbox.snapshot().steps < end.steps) sandbox.step();
        for (int branch = 0; branch < std::ssize(end.worlds); ++branch)
            CHECK(hashOf(sandbox, branch) == end.worlds[branch].hash);
    }
}
