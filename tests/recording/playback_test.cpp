#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <numeric>
#include <random>

#include "engine/crowd/crowd.h"
#include "engine/io/text_file.h"
#include "engine/model/robot.h"
#include "engine/recording/verify.h"
#include "tests/io/same_model.h"
#include "tests/recording/recordings.h"

using namespace jostle;
using namespace jostle::test;
using Catch::Matchers::ContainsSubstring;

namespace {

bool sameState(const FrameRecord& a, const FrameRecord& b) {
    const auto pose = [](const Pose& p) { return std::tie(p.position, p.orientation.w, p.orientation.v); };
    const auto twist = [](const Twist& t) { return std::tie(t.linear, t.angular); };
    return std::ranges::equal(a.poses, b.poses, {}, pose, pose) &&
           std::ranges::equal(a.before, b.before, {}, pose, pose) &&
           std::ranges::equal(a.velocities, b.velocities, {}, twist, twist) &&
           std::ranges::equal(a.velocitiesBefore, b.velocitiesBefore, {}, twist, twist);
}

bool sameLoads(const FrameRecord& a, const FrameRecord& b) {
    const auto contact = [](const ContactRecord& c) {
        return std::tie(c.a, c.b, c.point, c.position, c.normal, c.tangent1, c.tangent2, c.force, c.gap, c.friction,
                        c.cluster, c.feature, c.predicted, c.slip, c.residual, c.age, c.state);
    };
    const auto joint = [](const JointState& j) {
        return std::tie(j.angle, j.force, j.torque, j.motorEffort, j.saturated);
    };
    return std::ranges::equal(a.contacts, b.contacts, {}, contact, contact) &&
           std::ranges::equal(a.joints, b.joints, {}, joint, joint);
}

std::vector<int> shuffledSteps(std::size_t count) {
    std::vector<int> steps(count);
    std::iota(steps.begin(), steps.end(), 0);
    std::ranges::shuffle(steps, std::mt19937(1));
    return steps;
}

}  // namespace

TEST_CASE("A small scene's frames come back bit for bit, in any order, across every kind of input") {
    const Folder folder;
    const Scene scene = sceneOfEverything();
    const Script script = scriptOfEverything(scene);
    const std::vector<FrameRecord> frames = record(folder / "all.jrec", scene, 70, script);
    Recording recording(folder / "all.jrec");
    CHECK(sameModel(recording.scene().model, scene.model));
    CHECK(recording.scene().description == scene.description);
    CHECK(recording.scene().warnings.empty());
    CHECK_FALSE(recording.facts().rounded);
    REQUIRE(recording.figures().size() == frames.size());
    const auto told = [&](const Input& input) { return describe(input, *frames.back().model); };
    CHECK(std::ranges::equal(recording.inputs(), script, [&](const TimedInput& is, const auto& was) {
        return is.step == was.first && told(is.input) == told(was.second);
    }));
    CHECK(told(SetVelocity{1, {{}, {0, 0, 3}}}).ends_with("spin 3 rad/s"));
    CHECK_FALSE(recording.events().empty());

    for (const int step : shuffledSteps(frames.size())) {
        CAPTURE(step);
        const FrameRecord is = recording.frame(step), &was = frames[step];
        CHECK(std::tie(is.step, is.time, is.hash, is.params, is.asleep) ==
              std::tie(was.step, was.time, was.hash, was.params, was.asleep));
        CHECK(sameModel(*is.model, *was.model));
        CHECK(sameState(is, was));
        CHECK(sameLoads(is, was));
        CHECK(is.solve.islandOf == was.solve.islandOf);
        CHECK(std::ranges::equal(is.solve.curves, was.solve.curves, {}, &Convergence::sweeps, &Convergence::sweeps));
        CHECK(std::ranges::equal(is.events, was.events, {}, &Event::explanation, &Event::explanation));
        CHECK(is.arms.at(0).phase == was.arms[0].phase);
        CHECK(is.report.stageMs == was.report.stageMs);
        CHECK(is.metrics.ledger.frictionLoss == was.metrics.ledger.frictionLoss);
        // A viewer uploads a mesh again if its address changes.
        CHECK(is.model->robots[0]->visuals[0].mesh == recording.scene().model.robots[0]->visuals[0].mesh);
    }
    CHECK_FALSE(verifyRecording(recording));
    CHECK_THROWS_WITH(recording.frame(71), ContainsSubstring("no frame 71"));
}

TEST_CASE("A crowd is rounded no more than the manual says, and takes a fraction of its size in memory") {
    const Folder folder;
    const Scene scene = smallCrowd();
    CrowdSettings changed = scene.model.crowd->settings;
    changed.doorWidth = 2;
    changed.roughness = 0.05;
    const std::vector<FrameRecord> frames = record(folder / "crowd.jrec", scene, 60, {{20, SetCrowd{changed}}});
    Recording recording(folder / "crowd.jrec");
    REQUIRE(recording.facts().rounded);

    std::size_t inMemory = 0;
    double position = 0, velocity = 0, force = 0, normal = 0;
    for (const int step : shuffledSteps(frames.size())) {
        const FrameRecord is = recording.frame(step), &was = frames[step];
        REQUIRE(std::ranges::equal(is.contacts, was.contacts, {}, keyOf, keyOf));
        for (std::size_t i = 0; i < was.poses.size(); ++i) {
            position = std::max({position, norm(is.poses[i].position - was.poses[i].position),
                                 norm(is.before[i].position - was.before[i].position)});
            velocity = std::max(velocity, norm(is.velocities[i].linear - was.velocities[i].linear));
        }
        for (std::size_t i = 0; i < was.contacts.size(); ++i) {
            const ContactRecord &read = is.contacts[i], &solved = was.contacts[i];
            if (solved.force != read.force)
                force = std::max(force, norm(read.force - solved.force) / norm(solved.force));
            normal = std::max(normal, norm(read.normal - solved.normal));
        }
        inMemory += was.poses.size() * (sizeof(Pose) + sizeof(Twist)) + was.contacts.size() * sizeof(ContactRecord);
    }
    // Half a step of each grid, along three axes.
    CHECK(position <= std::sqrt(3) * 0x1p-25);
    CHECK(velocity <= std::sqrt(3) * 0x1p-21);
    CHECK(normal <= std::sqrt(3) * 0x1p-15);
    CHECK(force <= 0x1p-14);
    CHECK(recording.facts().bytes < inMemory / 3);
    CHECK(recording.frame(20).model->crowd->settings == changed);
    CHECK_FALSE(verifyRecording(recording));
}

TEST_CASE("Every built-in scene comes back as one that runs the same") {
    const Folder folder;
    for (const BuiltinScene& builtin : builtinScenes()) {
        if (builtin.huge) continue;
        CAPTURE(builtin.name);
        const Scene scene = loadScene(std::string(builtin.name));
        if (scene.model.bodies.size() > 500) continue;
        record(folder / "scene.jrec", scene, 2);
        Recording recording(folder / "scene.jrec");
        CHECK(recording.scene().expectations.size() == scene.expectations.size());
        CHECK_THAT(verifyRecording(recording).value_or(Mismatch{}).field, Catch::Matchers::Equals(""));
    }
}

TEST_CASE("Tangents that do not follow from the normal are kept") {
    const Folder folder;
    std::vector<FrameRecord> frames = record(folder / "crate.jrec", crateScene(), 1);
    ContactRecord& contact = frames[1].contacts.at(2);
    std::tie(contact.tangent1, contact.tangent2) = std::pair(contact.tangent2, -contact.tangent1);
    RecordingWriter writer(folder / "turned.jrec", crateScene(), "cpu");
    for (const FrameRecord& frame : frames) writer.add(frame);
    writer.finish();
    CHECK(sameLoads(Recording(folder / "turned.jrec").frame(1), frames[1]));
}

TEST_CASE("A run that blows up is recorded to its last frame, and so is an empty scene") {
    const Folder folder;
    Scene scene = crateScene();
    scene.model.info[1].initialVelocity.linear.x = GENERATE(2e9, 1e300, 9.9999999e8);
    scene.model.gravity.x = 1e3;
    const std::vector<FrameRecord> frames = record(folder / "blown.jrec", scene, 5);
    Recording recording(folder / "blown.jrec");
    REQUIRE(recording.figures().size() == frames.size());
    CHECK(recording.frame(std::ssize(frames) - 1).report.blownUp == 1);
    CHECK_FALSE(verifyRecording(recording));

    record(folder / "empty.jrec", {}, 2);
    CHECK(Recording(folder / "empty.jrec").frame(2).poses.empty());
}

TEST_CASE("Only a finished recording replaces a file, and one that is not finished still opens") {
    const Folder folder;
    const std::vector<FrameRecord> frames = record(folder / "old.jrec", crateScene(), 3);
    const std::string old = readFile(folder / "old.jrec");
    for (const std::string name : {"old.jrec", "new.jrec"}) {
        RecordingWriter writer(folder / name, crateScene(), "cpu");
        writer.add(frames[0]);
        writer.abandon();
    }
    CHECK(std::distance(std::filesystem::directory_iterator(folder / ""), {}) == 1);

    for (const auto& [name, left] : {std::pair("old.jrec", "old.jrec.partial"), std::pair("new.jrec", "new.jrec")}) {
        RecordingWriter writer(folder / name, crateScene(), "cpu");
        for (int step = 0; step < 3; ++step) {
            writer.add(frames[step]);
            CHECK(std::ssize(Recording(folder / left).figures()) == step + 1);
        }
        CHECK(isRecordingFile(folder / left));
    }
    CHECK(readFile(folder / "old.jrec") == old);
    CHECK_THROWS_WITH(RecordingWriter(folder / "missing/a.jrec", crateScene(), "cpu"),
                      ContainsSubstring("missing/a.jrec"));
}
