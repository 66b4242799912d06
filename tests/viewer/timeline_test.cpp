#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "engine/base/shared_log.h"
#include "tests/viewer/sandboxes.h"

using namespace jostle;
using namespace jostle::app;
using Catch::Matchers::ContainsSubstring;
using Keeping = TimelineInfo::Keeping;

namespace {

/// Something that a user might do to the last body that moves, or to the settings.
Command meddling(const Snapshot& snapshot, std::mt19937& random) {
    const WorldSnapshot& world = snapshot.worlds[0];
    auto body = static_cast<BodyIndex>(snapshot.scene->bodies - 1);
    while (!snapshot.scene->model->bodies[body].moves()) --body;
    const Vec3 above = world.poses[body].position + Vec3{0.05, 0, 0.3};
    const int run = snapshot.scene->run;
    switch (random() % 9) {
        case 0: return EditWorld{run, Grab{body, {}, above}};
        case 1: return EditWorld{run, Release{}};
        case 2: return param("sweeps", 3 + static_cast<double>(random() % 30));
        case 3: return param("substeps", 1 + static_cast<double>(random() % 2));
        case 4: return SetSolver{otherSolver(world.solver)};
        case 5: return EditWorld{run, SetGravity{{0.1, 0, -8 - static_cast<double>(random() % 3)}}};
        case 6:
            return EditWorld{run, AddBody{{"ball" + std::to_string(world.poses.size()),
                                           Shape::sphere(0.04),
                                           0.2,
                                           0,
                                           {above + Vec3{0, 0, 1}, {}},
                                           {},
                                           {}}}};
        case 7: return EditWorld{run, SetTimeStep{random() % 2 == 0 ? 1.0 / 60 : 1.0 / 50}};
        default: return param("sleeping", static_cast<double>(random() % 2));
    }
}

/// Runs with a user's meddling, and returns each frame as it was first seen.
std::vector<std::vector<double>> runMeddling(Sandbox& sandbox, int steps, std::mt19937& random) {
    std::vector<std::vector<double>> seen;
    sandbox.apply(SetWantContacts{true});
    for (int step = 0; step <= steps; ++step) {
        if (step > 0) sandbox.step();
        if (step == steps) sandbox.apply(EditWorld{sandbox.snapshot().scene->run, Release{}});
        while (step < steps && random() % 8 == 0) sandbox.apply(meddling(sandbox.snapshot(), random));
        seen.push_back(fingerprint(sandbox.snapshot().worlds[0]));
    }
    return seen;
}

}  // namespace

TEST_CASE("A shared log behaves as a list, and its copies never change") {
    std::mt19937 random(1);
    SharedLog<int> log, copy;
    std::vector<int> plain, plainCopy;
    for (int i = 0; i < 3000; ++i) {
        if (random() % 100 == 0) {
            const std::size_t count = std::min(plain.size(), random() % 2 == 0 ? random() % 300 : 64 * (random() % 4));
            copy = log;
            plainCopy = plain;
            log.truncate(count);
            plain.resize(count);
        } else {
            log.add(i);
            plain.push_back(i);
        }
        REQUIRE((std::ranges::equal(log.items(), plain) && std::ranges::equal(copy.items(), plainCopy)));
        REQUIRE(log.empty() == plain.empty());
    }
}

TEST_CASE("Rewinding and resuming reproduce every frame, across grabs, parameter changes and solver switches") {
    const std::string scene = GENERATE("heavy_100", "card_house", "machines", "arm", "crowd");
    CAPTURE(scene);
    std::mt19937 random(scene.size());
    Sandbox sandbox(optionsFor(scene));
    if (scene == "crowd") {
        CrowdSettings few = *sandbox.settings().crowd;
        few.count = 12;
        sandbox.apply(LayOutCrowd{few});
    }
    constexpr int kSteps = 280;
    const auto seen = runMeddling(sandbox, kSteps, random);
    const Snapshot end = sandbox.snapshot();
    REQUIRE(end.timeline.checkpoints >= 3);
    REQUIRE(end.worlds[0].changes.size() > 10);

    for (const int step : {150, 149, 0, 1, 279, 121, 120, 37}) {
        CAPTURE(step);
        const Snapshot past = after(sandbox, Seek{step});
        REQUIRE(fingerprint(past.worlds[0]) == seen[step]);
        CHECK(past.settings.params == past.worlds[0].params);
        CHECK(past.settings.gravity == past.worlds[0].model->gravity);
    }
    for (int step = 38; step <= kSteps; ++step) {
        sandbox.step();
        REQUIRE(fingerprint(sandbox.snapshot().worlds[0]) == seen[step]);
    }
    const Snapshot again = sandbox.snapshot();
    CHECK(again.worlds[0].run.energyDrift == end.worlds[0].run.energyDrift);
    CHECK(again.worlds[0].eventLog.size() == end.worlds[0].eventLog.size());
    CHECK(again.worlds[0].changes.size() == end.worlds[0].changes.size());
    CHECK_FALSE(again.notice);
}

TEST_CASE_METHOD(CrateFile,
                 "A change in the past replaces what followed, says so, and lets go of a body that was held") {
    Sandbox sandbox(options);
    takeSteps(sandbox, 10);
    sandbox.apply(EditWorld{1, Grab{kCrate, {}, {0, 0, 3}}});
    takeSteps(sandbox, 50);
    sandbox.apply(EditWorld{1, Release{}});
    takeSteps(sandbox, 10);

    const double lifted = after(sandbox, Seek{40}).worlds[0].poses[kCrate].position.z;
    REQUIRE(lifted > 0.8);
    CHECK(after(sandbox, param("sweeps", Params{}.sweeps)).timeline.lastStep == 70);
    const Snapshot changed = after(sandbox, param("sweeps", 7));
    CHECK(changed.timeline.lastStep == 40);
    CHECK(changed.worlds[0].history.samples().size() == 40);
    CHECK_THAT(changed.notice.value().text, ContainsSubstring("0.67 s") && ContainsSubstring("1.17 s"));
    takeSteps(sandbox, 150);
    CHECK(sandbox.snapshot().worlds[0].poses[kCrate].position.z < 0.51);
    CHECK(after(sandbox, Seek{39}).settings.params.sweeps == Params{}.sweeps);
}

TEST_CASE_METHOD(CrateFile, "Stepping goes both ways, and simulates past the end") {
    Sandbox sandbox(options);
    CHECK(after(sandbox, SeekBy{-1}).steps == 0);
    CHECK(after(sandbox, SeekBy{10}).steps == 10);
    CHECK(after(sandbox, Seek{999}).steps == 10);
    CHECK(after(sandbox, SeekTime{0.07}).steps == 4);
    for (int i = 0; i < 3; ++i) sandbox.apply(SeekBy{-1});
    CHECK(after(sandbox, StepOnce{}).steps == 2);
    CHECK(after(sandbox, SeekBy{12}).steps == 14);
    CHECK(sandbox.settings().paused);
}

TEST_CASE_METHOD(CrateFile, "A command that comes during a seek acts at the frame that was sought") {
    Sandbox sandbox(options);
    takeSteps(sandbox, 200);
    sandbox.apply(Seek{170});
    REQUIRE(sandbox.seeking());
    CHECK(sandbox.snapshot().worlds[0].poses.size() == 2);
    const Snapshot changed = after(sandbox, param("sweeps", 7));
    CHECK(changed.worlds[0].changes.back().step == 170);
}

TEST_CASE("Past its budget the history thins out and stays exact, and then turns off and says so") {
    Sandbox sandbox(optionsFor("card_house"));
    sandbox.apply(SetWantContacts{true});
    sandbox.apply(EditWorld{1, SetTimeStep{0.05}});
    takeSteps(sandbox, 333);
    const auto early = fingerprint(sandbox.snapshot().worlds[0]);
    takeSteps(sandbox, 600);
    const TimelineInfo whole = sandbox.snapshot().timeline;
    REQUIRE(whole.keeping == Keeping::Whole);

    const std::size_t budget = whole.bytes / 2;
    sandbox.apply(SetHistoryBudget{budget});
    takeSteps(sandbox, 200);
    const TimelineInfo thinned = sandbox.snapshot().timeline;
    CHECK(thinned.keeping == Keeping::Thinned);
    CHECK(thinned.bytes <= budget);
    CHECK(thinned.checkpoints < whole.checkpoints);
    CHECK(fingerprint(after(sandbox, Seek{333}).worlds[0]) == early);

    CHECK(after(sandbox, SetHistoryBudget{1000}).timeline.keeping == Keeping::Off);
    takeSteps(sandbox, 7);
    const Snapshot refused = after(sandbox, SeekBy{-1});
    CHECK(refused.steps == 340);
    CHECK_THAT(refused.notice.value().title, ContainsSubstring("off"));

    sandbox.apply(SetHistoryBudget{kDefaultHistoryBudget});
    sandbox.apply(param("sweeps", 5));
    takeSteps(sandbox, 5);
    const auto later = fingerprint(sandbox.snapshot().worlds[0]);
    CHECK(after(sandbox, Seek{0}).steps == 340);
    CHECK(fingerprint(after(sandbox, Seek{345}).worlds[0]) == later);
}

TEST_CASE_METHOD(CrateFile, "One can go back from a blow-up, and on without its cause") {
    Sandbox sandbox(options);
    takeSteps(sandbox, 20);
    sandbox.apply(EditWorld{1, SetGravity{{0, 0, 1e12}}});
    sandbox.runTo(1);
    REQUIRE(sandbox.snapshot().stop.value().event.kind == EventKind::NonFinite);
    CHECK_FALSE(after(sandbox, SeekBy{-1}).notice);
    sandbox.apply(EditWorld{1, SetGravity{{0, 0, -9.81}}});
    sandbox.apply(SetPaused{false});
    sandbox.runTo(1);
    CHECK(sandbox.snapshot().steps == 60);
    CHECK(sandbox.snapshot().worlds[0].eventLog.empty());
}

TEST_CASE("An event pauses the run only if its kind is chosen") {
    Sandbox sandbox(optionsFor("thin_wall"));
    sandbox.apply(param("continuous", 0));
    sandbox.runTo(0.5);
    REQUIRE_FALSE(sandbox.settings().paused);
    sandbox.apply(SetPauseOn{EventKind::Tunnelling, true});
    CHECK_FALSE(after(sandbox, Seek{0}).stop);
    sandbox.apply(SetPaused{false});
    sandbox.runTo(0.5);
    const Snapshot stopped = sandbox.snapshot();
    CHECK(stopped.stop.value().event.kind == EventKind::Tunnelling);
    CHECK(stopped.stop.value().event.step == stopped.steps);
}

TEST_CASE("A trace that is filled in afterwards is the one that would have been kept all along") {
    Sandbox early(optionsFor("heavy_100")), late(optionsFor("heavy_100"));
    early.apply(Follow{BodyIndex{2}});
    for (Sandbox* sandbox : {&early, &late}) {
        takeSteps(*sandbox, 150);
        sandbox->apply(EditWorld{1, Grab{2, {}, {1, 0, 1}}});
        takeSteps(*sandbox, 50);
    }
    const auto kept = early.snapshot().worlds[0].trace, filled = after(late, Follow{BodyIndex{2}}).worlds[0].trace;
    REQUIRE(kept.size() == 200);
    const auto same = [](float a, float b) { return a == b || (std::isnan(a) && std::isnan(b)); };
    CHECK(std::ranges::equal(kept.items(), filled.items(), [&](const FollowedSample& a, const FollowedSample& b) {
        return a.step == b.step && std::ranges::equal(a.values, b.values, same);
    }));
    CHECK_FALSE(std::ranges::equal(kept[100].values, kept[190].values, same));
}
