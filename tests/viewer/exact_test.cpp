#include <catch2/matchers/catch_matchers_string.hpp>

#include "engine/io/fclib/fclib.h"
#include "tests/viewer/sandboxes.h"

using namespace jostle;
using namespace jostle::app;
using Catch::Matchers::ContainsSubstring;

namespace {

/// The baseline takes over a heavy stack at frame 10.
Sandbox sinkingStack() {
    Sandbox sandbox(optionsFor("heavy_100"));
    takeSteps(sandbox, 10);
    sandbox.apply(SetSolver{SolverKind::Baseline});
    sandbox.apply(param("warm_start", 0));
    takeSteps(sandbox, 10);
    return sandbox;
}

}  // namespace

TEST_CASE("A check is of the step that made the frame, follows the playhead, and changes nothing") {
    Sandbox sandbox = sinkingStack();
    const std::uint64_t hash = sandbox.snapshot().worlds[0].hash;
    const Snapshot checked = after(sandbox, SetWantCheck{true});
    CHECK(checked.settings.paused);
    CHECK(checked.worlds[0].hash == hash);
    REQUIRE(checked.check);
    CHECK(checked.check->step == 20);
    CHECK(after(sandbox, Seek{10}).check->branches.at(0).largest() < 1e-4);
    CHECK(after(sandbox, Seek{11}).check->branches.at(0).largest() > 1e-2);
    CHECK(after(sandbox, Seek{0}).check->step == 1);

    sandbox.apply(Fork{10, {UseSolver{SolverKind::Exact}}});
    const Snapshot forked = after(sandbox, Seek{11});
    CHECK(forked.check->branches.at(0).largest() > 1e-2);
    CHECK(forked.check->branches.at(1).largest() == 0);
    CHECK_FALSE(after(sandbox, SetPaused{false}).check);
}

TEST_CASE("A check that is no longer wanted is dropped") {
    Sandbox sandbox = sinkingStack();
    sandbox.apply(SetWantCheck{true});
    sandbox.work({});
    CHECK(sandbox.snapshot().check->running());
    sandbox.apply(SetWantCheck{false});
    sandbox.work({});
    CHECK_FALSE(sandbox.snapshot().check);
    CHECK_FALSE(sandbox.busy());
}

TEST_CASE_METHOD(CrateFile, "A frame of a run or a recording is exported as a problem, or a notice says why not") {
    Sandbox sandbox = sinkingStack();
    const std::string problem = path("frame.hdf5"), recording = path("run.jrec");
    after(sandbox, Save{SaveKind::Recording, recording});
    for (const bool recorded : {false, true}) {
        if (recorded) after(sandbox, LoadScene{recording});
        const std::size_t contacts = after(sandbox, Seek{15}).worlds[0].report.solve.contacts;
        CHECK_THAT(after(sandbox, Save{SaveKind::Problem, problem}).notice.value().text, ContainsSubstring("step 15"));
        CHECK(fclib::read(problem).problem.friction.size() == contacts);
        std::filesystem::remove(problem);
    }
    CHECK(after(sandbox, SetWantCheck{true}).check->branches.at(0).largest() > 1e-2);
    CHECK(sandbox.snapshot().timeline.playback);
    CHECK(after(sandbox, Save{SaveKind::Problem, path("absent/p.hdf5")}).notice.value().error);
}

TEST_CASE("Side by side is the baseline and the optimizer, also from the exact solver") {
    Sandbox sandbox(optionsFor("heavy_100"));
    sandbox.apply(SetSolver{SolverKind::Exact});
    takeSteps(sandbox, 2);
    const Snapshot split = after(sandbox, SetSplit{true});
    CHECK(split.worlds.at(0).solver == SolverKind::Baseline);
    CHECK(split.worlds.at(1).solver == SolverKind::Optimizer);
}
