#define JOSTLE_QUALIFIED_NAMES
#include <jostle/recorder.h>
#include <jostle/world.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "engine/recording/recording.h"
#include "engine/simulation.h"
#include "tests/io/folder.h"

namespace api = jostle::v1;
using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::WithinAbs;
using jostle::ContactState;
using jostle::FrameRecord;
using jostle::Recording;

namespace {

constexpr double kDt = 0.01;

/// A host with a crate of 2 kg on a floor.
struct Host {
    jostle::test::Folder folder;
    std::string path = folder / "host.jrec";
    api::Recorder recorder{path, "Toy 1.0", kDt, {0, 0, -10}};
    api::BodyId floor = recorder.addBody({api::Shape::plane(), {}, api::BodyKind::Static});
    api::BodyId crate = recorder.addBody({api::Shape::box({1, 1, 1}), {{0, 0, 0.5}}, api::BodyKind::Dynamic, 2});
    api::Vec3 position{0, 0, 0.5};

    /// `drag` is the friction on the crate [N]. The contact is given from the crate to the floor.
    void step(const api::Vec3& velocity, double drag = 0) {
        const double gap = position.z - 0.5;
        recorder.addContact({crate, floor, 1000, {position.x, 0, gap / 2}, {0, 0, -1}, gap, {drag, 0, -20}, 0.5});
        position = {position.x + kDt * velocity.x, 0, position.z + kDt * velocity.z};
        recorder.moveBody(crate, {position, {}}, {velocity, {}});
        recorder.endStep();
    }

    Recording finish() {
        recorder.finish();
        return Recording(path);
    }
};

}  // namespace

TEST_CASE("A host's contacts come back with their forces, their ages and the debugger's verdicts") {
    Host host;
    host.step({});
    host.step({1, 0, 0}, 10);
    host.step({1, 0, 0}, 3);
    Recording recording = host.finish();
    REQUIRE(recording.figures().size() == 4);
    CHECK(recording.scene().name == "Toy 1.0");
    CHECK_THAT(recording.whyIncomparable("cpu"), ContainsSubstring("another engine"));
    CHECK(recording.frame(0).contacts.empty());
    const std::array states{ContactState::Stick, ContactState::Slip, ContactState::Unconverged};
    for (int step = 1; step <= 3; ++step) {
        const FrameRecord frame = recording.frame(step);
        REQUIRE(frame.contacts.size() == 1);
        CHECK(frame.contacts[0].state == states[step - 1]);
        CHECK(frame.contacts[0].age == step - 1);
        CHECK(frame.contacts[0].normal.z == 1);
        CHECK(frame.contacts[0].force.z == 20);
        CHECK_THAT(frame.poses[1].position.x, WithinAbs(kDt * (step - 1), 1e-12));
        CHECK_THAT(frame.time, WithinAbs(kDt * step, 1e-12));
    }
}

TEST_CASE("A host's body that sinks is measured, and raises an event that blames none of jostle's settings") {
    Host host;
    for (int i = 0; i < 100; ++i) host.step({0, 0, -0.1});
    const Recording recording = host.finish();
    CHECK_THAT(recording.figures().back().metrics.penetrationMax, WithinAbs(0.1, 1e-6));
    const auto events = recording.events();
    const auto sinking = std::ranges::find(events, jostle::EventKind::DeepPenetration, &jostle::Event::kind);
    REQUIRE(sinking != events.end());
    CHECK(sinking->cause == "host_engine");
    CHECK(sinking->remedies.empty());
}

TEST_CASE("Bodies come and go in a host's recording, also for a fork that simulates it") {
    Host host;
    host.step({});
    const api::BodyId ball =
        host.recorder.addBody({api::Shape::sphere(0.1), {{3, 0, 1}}, api::BodyKind::Dynamic, 1, {}, 0.9});
    host.step({});
    host.recorder.moveBody(ball, {{3, 0, 0.5}}, {});
    host.recorder.removeBody(ball);
    host.step({});
    CHECK_THROWS_WITH(host.recorder.moveBody(ball, {}, {}), ContainsSubstring("removed"));
    Recording recording = host.finish();
    CHECK(recording.frame(0).poses.size() == 2);
    CHECK(recording.frame(1).model->info[2].shown());
    CHECK(recording.frame(3).model->info[2].removed);

    jostle::Simulation fork(recording.scene().model, recording.scene().params);
    for (const jostle::TimedInput& timed : recording.inputs()) fork.take(timed.input);
    CHECK(fork.model().materials[fork.model().bodies[2].material].friction == 0.9);
}

TEST_CASE("A pair's points that share a number are all kept") {
    Host host;
    for (int i = 0; i < 300; ++i) host.recorder.addContact({host.floor, host.crate, 7, {}, {0, 0, 1}});
    host.recorder.endStep();
    const FrameRecord frame = host.finish().frame(1);
    REQUIRE(frame.contacts.size() == 256);
    for (int i = 0; i < 256; ++i) CHECK(frame.contacts[i].point == i);
}

TEST_CASE("A host that blows up leaves a recording that ends there, with an event") {
    Host host;
    host.step({});
    for (int i = 0; i < 3; ++i) host.step({NAN, 0, 0});
    Recording recording = host.finish();
    REQUIRE(recording.figures().size() == 3);
    CHECK(recording.events().back().kind == jostle::EventKind::NonFinite);
    CHECK(recording.frame(2).poses[1].position.z == 0.5);
}

TEST_CASE("A recorder finishes its file by itself, and says when it cannot write") {
    const jostle::test::Folder folder;
    {
        api::Recorder recorder(folder / "short.jrec", "Toy", kDt, {});
        recorder.addBody({api::Shape::sphere(1)});
    }
    CHECK_FALSE(Recording(folder / "short.jrec").facts().cutShort);

    api::Recorder nowhere(folder / "missing/a.jrec", "Toy", kDt, {});
    CHECK_THROWS_AS(nowhere.endStep(), api::Error);
    CHECK_THROWS_WITH(nowhere.finish(), ContainsSubstring("missing/a.jrec: cannot write"));
    CHECK_THROWS_WITH(nowhere.endStep(), ContainsSubstring("finished"));
}
