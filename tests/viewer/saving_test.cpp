#include <catch2/matchers/catch_matchers_string.hpp>

#include "engine/recording/recording.h"
#include "tests/viewer/sandboxes.h"

using namespace jostle;
using namespace jostle::app;
using Catch::Matchers::ContainsSubstring;

namespace {

double crateMass(const Snapshot& snapshot) { return snapshot.worlds[0].model->bodies[kCrate].mass; }

/// The crate is lifted from frame 20 to frame 50, and the baseline takes over at frame 40.
void liftCrate(Sandbox& sandbox) {
    takeSteps(sandbox, 20);
    sandbox.apply(EditWorld{1, Grab{kCrate, {0.1, 0, 0}, {0, 0, 2}}});
    takeSteps(sandbox, 20);
    sandbox.apply(SetSolver{SolverKind::Baseline});
    takeSteps(sandbox, 10);
    sandbox.apply(EditWorld{1, Release{}});
    takeSteps(sandbox, 100);
}

}  // namespace

TEST_CASE_METHOD(CrateFile, "A saved history plays back as it ran, and can be forked as if it had never been saved") {
    Sandbox live(options);
    live.apply(SetWantContacts{true});
    liftCrate(live);
    live.apply(Seek{3});
    CHECK_THAT(after(live, Save{SaveKind::Recording, path("lift.jrec")}).notice.value().text,
               ContainsSubstring("151 frames"));
    std::filesystem::remove(options.scene);

    Sandbox played(optionsFor(path("lift.jrec")));
    played.apply(SetWantContacts{true});
    CHECK(played.snapshot().timeline.playback);
    CHECK(played.snapshot().worlds[0].changes.size() == live.snapshot().worlds[0].changes.size());
    for (const int step : {150, 10, 45, 46}) {
        const Snapshot was = after(live, Seek{step}), is = after(played, Seek{step});
        CHECK(is.worlds[0].hash == was.worlds[0].hash);
        CHECK(is.settings.params == was.settings.params);
        CHECK(norm(is.worlds[0].poses[kCrate].position - was.worlds[0].poses[kCrate].position) < 1e-5);
    }
    double weight = 0;
    const Snapshot resting = after(played, Seek{10});
    for (const ContactRecord& contact : resting.worlds[0].contacts) weight += std::abs(contact.force.z);
    CHECK(std::abs(weight - 2 * 9.81) < 0.01);

    for (Sandbox* sandbox : {&live, &played}) {
        sandbox->apply(Fork{45, {param("baseline_sweeps", 2)}});
        sandbox->apply(Seek{150});
        sandbox->finishWork();
    }
    CHECK_FALSE(played.snapshot().timeline.playback);
    CHECK_FALSE(played.snapshot().notice);
    for (const int branch : {0, 1})
        CHECK(played.snapshot().worlds.at(branch).hash == live.snapshot().worlds.at(branch).hash);
    CHECK(after(played, Restart{}).scene->run == 2);
}

TEST_CASE_METHOD(CrateFile,
                 "A recording that this build cannot repeat still plays, and says so when it is taken over") {
    const Scene scene = loadScene(options.scene);
    RecordingWriter writer(path("other.jrec"), scene, "cpu");
    Sandbox other(options);
    for (int step = 0; step <= 30; ++step, other.step()) {
        if (step == 10) other.apply(EditWorld{1, Grab{kCrate, {}, {0, 0, 3}}});
        writer.add(other.snapshot().worlds[0]);  // Without the grab.
    }
    writer.finish();

    Sandbox played(optionsFor(path("other.jrec")));
    played.runTo(1);
    CHECK(played.snapshot().worlds[0].poses[kCrate].position.z > 0.6);
    const Snapshot taken = after(played, TakeOver{});
    CHECK(taken.steps == 30);
    CHECK_THAT(taken.notice.value().text, ContainsSubstring("0.183 s"));
}

TEST_CASE_METHOD(CrateFile, "A save that fails says why, and the run goes on") {
    Sandbox sandbox(options);
    takeSteps(sandbox, 5);
    for (const SaveKind kind : {SaveKind::Recording, SaveKind::Scene, SaveKind::Frame}) {
        const Snapshot failed = after(sandbox, Save{kind, path("missing/out")});
        CHECK(failed.notice.value().error);
        CHECK_THAT(failed.notice.value().text, ContainsSubstring("missing"));
        CHECK(failed.scene->source == options.scene);
    }
}

TEST_CASE_METHOD(CrateFile, "Edits are undone and redone, go back with time, and outlast a restart from any frame") {
    Sandbox sandbox(options);
    takeSteps(sandbox, 10);
    sandbox.apply(EditWorld{1, SetMass{kCrate, 5}, EditRole::New});
    takeSteps(sandbox, 10);
    CHECK(crateMass(after(sandbox, Undo{})) == 2);
    CHECK_FALSE(sandbox.snapshot().unsavedEdits);
    CHECK(crateMass(after(sandbox, Redo{})) == 5);
    BodySpec ball{"ball", Shape::sphere(0.1), 1, 0, {{5, 0, 5}, {}}, {}, {}};
    ball.thrown = true;
    sandbox.apply(EditWorld{1, AddBody{ball}});

    CHECK(crateMass(after(sandbox, Seek{5})) == 2);
    const Snapshot restarted = after(sandbox, Restart{});
    CHECK(restarted.steps == 0);
    CHECK(crateMass(restarted) == 5);
    CHECK(restarted.unsavedEdits);
    CHECK(restarted.worlds[0].model->info.back().removed);
    CHECK(crateMass(after(sandbox, Undo{})) == 2);
}

TEST_CASE_METHOD(CrateFile, "A changed file is read again, but never over unsaved edits, nor after a save of our own") {
    Sandbox sandbox(options);
    write(R"("mass": 3)");
    CHECK(crateMass(after(sandbox, Reload{})) == 3);
    takeSteps(sandbox, 5);
    write(R"("mass": )");
    CHECK(after(sandbox, Reload{}).notice.value().error);
    CHECK(sandbox.snapshot().steps == 5);

    sandbox.apply(EditWorld{2, SetMass{kCrate, 5}, EditRole::New});
    write(R"("mass": 4)");
    CHECK(after(sandbox, Reload{}).notice.value().offersReload);
    CHECK(after(sandbox, LoadScene{"bounce"}).scene->source == options.scene);
    CHECK_FALSE(after(sandbox, Save{SaveKind::Scene, options.scene}).unsavedEdits);
    CHECK(after(sandbox, Reload{}).steps == 5);
    CHECK(crateMass(after(sandbox, Restart{})) == 5);

    sandbox.apply(EditWorld{3, SetMass{kCrate, 6}, EditRole::New});
    CHECK(after(sandbox, Save{SaveKind::Scene, path("copy.json")}).scene->files == std::vector{path("copy.json")});
    CHECK(crateMass(after(sandbox, Restart{})) == 6);
    CHECK(loadScene(options.scene).model.bodies[kCrate].mass == 5);
    sandbox.apply(EditWorld{4, SetMass{kCrate, 7}, EditRole::New});
    CHECK(crateMass(after(sandbox, Reload{true})) == 6);
}
