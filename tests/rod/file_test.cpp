// Rods in scenes, curve files and recordings.
#include <catch2/matchers/catch_matchers_string.hpp>

#include "engine/diagnosis/observer.h"
#include "engine/io/scene_reader.h"
#include "engine/io/scene_writer.h"
#include "engine/recording/verify.h"
#include "tests/io/folder.h"
#include "tests/rod/rods.h"

using namespace jostle;
using namespace jostle::test;
using Catch::Matchers::ContainsSubstring;

namespace {

const std::string kScene = R"({"version": 1, "materials": {"wood": {"friction": 0.4}},
"bodies": [{"name": "floor", "static": true, "shape": {"type": "plane"}},
 {"name": "post", "position": [1, 0, 0.05], "orientation": [0.6, 0, 0, 0.8], "shape": {"type": "box", "size": [0.1, 0.1, 0.1]}}],
"rods": [{"name": "hair", "material": "wood", "length": 0.3, "radius": 0.0005, "density": 1300, "young": 4e8, "poisson": 0.3,
 "elements": 10, "natural_curvature": [0, 0, 0], "damping": 0.01,
 "clamp": {"body": "post", "position": [1, 0, 0.11], "orientation": [1, 0, 0, 0]}}],
"expect": [{"body": "hair.tip", "field": "z", "at": "min", "low": 0.0004, "high": 0.0006}]})";

std::string changed(std::string text, const std::string& from, const std::string& to) {
    REQUIRE(text.find(from) != std::string::npos);
    return text.replace(text.find(from), from.size(), to);
}

std::string withCurve(const std::string& curve, const std::string& young) {
    return R"({"bodies": [], "rods": [{"name": "hook", "radius": 0.001, "density": 1300, "young": )" + young +
           R"(, "poisson": 0.3, "elements": 6, "damping": 0.01, "clamp": {"body": "world"}, "curve": )" + curve + "}]}";
}

}  // namespace

TEST_CASE("A scene's rod starts at its clamp, in the world frame, and its tip can be checked") {
    const Scene scene = readSceneJson("scene.json", kScene);
    CHECK(scene.warnings.empty());
    Simulation world(scene.model);
    CHECK(norm(tipOf(world) - Vec3{1.3, 0, 0.11}) < 1e-12);
    Checker checker(scene.expectations, world);
    runFor(world, 1, [&] { checker.observe(world); });
    checker.finish();
    CHECK(checker.count(Verdict::Passed) == 1);
}

TEST_CASE("A bad rod is refused, with its key and the cause") {
    const std::array<std::array<std::string, 3>, 12> slips{{
        {"0.0005", "0", "radius: must be positive"},
        {R"("elements": 10)", R"("elements": 2.5)", "elements: must be a whole number"},
        {R"("elements": 10)", R"("elements": 1e9)", "elements: must be"},
        {R"("young": 4e8,)", "", "young"},
        {R"("poisson": 0.3)", R"("poisson": 0.7)", "poisson: must be"},
        {R"("damping": 0.01)", R"("damping": -1)", "damping: must not be negative"},
        {"[0, 0, 0], \"d", "[[0, 0, 0]], \"d", "one curvature for each element"},
        {"[0, 0, 0], \"d", "[0, 1e5, 0], \"d", "use more elements"},
        {"[0, 0, 0], \"d", "[1, 0, 0], \"planar\": true, \"d", "a planar rod bends about y only"},
        {R"("body": "post")", R"("body": "ghost")", "unknown body \"ghost\""},
        {"[1, 0, 0, 0]", "[0, 0, 0, 0]", "orientation"},
        {R"("name": "floor")", R"("name": "hair.tip")", "duplicate name"},
    }};
    for (const auto& [from, to, message] : slips) {
        CHECK_THROWS_WITH(readSceneJson("scene.json", changed(kScene, from, to)),
                          ContainsSubstring("scene.json:") && ContainsSubstring(message));
    }
}

TEST_CASE("A curve is read from any plain table, and an unstable one says what would hold it") {
    const Folder folder;
    const auto load = [&](const std::string& table, const std::string& young) {
        std::ofstream(folder / "hook.csv", std::ios::binary) << table;
        return readSceneJson(folder / "scene.json", withCurve(R"({"file": "hook.csv"})", young));
    };
    const std::string bare = "# a hook\n0 0 0\n0 0 0.1\n0.01, 0, 0.2\n\n0.03 0 0.3\n";
    const Scene plain = load(bare, "2e9");
    CHECK(plain.warnings.empty());
    CHECK(norm(plain.model.info[0].initialPose.position - Vec3{0.03, 0, 0.3}) < 0.002);
    const Scene table = load("\xEF\xBB\xBFZ;X;Y\r\n0;0;0\r\n0,1;0;0\r\n0,2;0,01;0\r\n0,3;0,03;0\r\n", "2e9");
    CHECK(table.model.rods->all[0].filament == plain.model.rods->all[0].filament);
    CHECK_THAT(load(bare, "1e7").warnings.at(0),
               ContainsSubstring("unstable") && ContainsSubstring("\"young\" of over 1.7"));
    CHECK_THROWS_WITH(load("0 0 0\n1 2\n", "2e9"), ContainsSubstring("hook.csv:2"));
    for (const std::string first : {"0,0,0\n", "x,y,z\n"}) {
        CHECK_THROWS_WITH(load(first + "#DIV/0!,0,1\n0,0,2\n0,0,3\n", "2e9"), ContainsSubstring("hook.csv:2"));
    }
    CHECK_THROWS_WITH(load("", "2e9"), ContainsSubstring("two points"));
    CHECK_THROWS_WITH(readSceneJson("scene.json", withCurve(R"({"file": "none.csv"})", "2e9")),
                      ContainsSubstring("none.csv"));
}

TEST_CASE("Rods are saved as they were written, as they were edited, and as a frame has them") {
    const Folder folder;
    Scene scene = readSceneJson("scene.json", kScene);
    writeScene(folder / "same.json", scene);
    CHECK_THAT(readFile(folder / "same.json"), ContainsSubstring(R"("young": 4e8)"));

    Simulation world(scene.model);
    auto rods = std::make_shared<RodSet>(*scene.model.rods);
    rods->all[0].filament.young = 5e8;
    rods->all.push_back(rodIn(scene.model, wire(0.2, 0.001, 1e9, 0.01, 3, Element::Clothoid), {{0, 1, 1}, {}}));
    rods->all[1].initial[2].z = 3;
    rods->all[1].pin = pinAtTip(rods->all[1], scene.model, kWorld);
    world.apply(SetRods{rods});
    scene.model = world.model();
    writeScene(folder / "edited.json", scene);
    const Scene edited = loadScene(folder / "edited.json");
    for (int i = 0; i < 2; ++i) {
        CHECK(edited.model.rods->all[i].filament == rods->all[i].filament);
        CHECK(edited.model.rods->all[i].initial == rods->all[i].initial);
    }

    Observer observer(world);
    for (int i = 0; i < 20; ++i) observer.observe(world, world.step());
    CHECK(writeFrameAsScene(folder / "frame.json", scene, observer.frame()).size() == 1);
    CHECK(norm(tipOf(Simulation(loadScene(folder / "frame.json").model)) - tipOf(world)) < 1e-9);
}

TEST_CASE("A recording holds the rods' shapes, their contacts and their edits") {
    const Folder folder;
    const Scene scene = readSceneJson("scene.json", kScene);
    Simulation world(scene.model);
    Observer observer(world);
    RecordingWriter writer(folder / "run.jrec", scene, "cpu");
    writer.add(observer.frame());
    for (int step = 1; step <= 40; ++step) {
        observer.observe(world, world.step());
        std::vector<Input> inputs;
        if (step == 5) {
            auto rods = std::make_shared<RodSet>(*scene.model.rods);
            rods->all.push_back(rodIn(scene.model, wire(0.2, 0.001, 1e9, 0.01, 3), {{0, 1, 1}, {}}));
            world.take(inputs.emplace_back(Edit{SetRods{rods}}));
            observer.refresh(world);
        }
        writer.add(observer.frame(), inputs);
    }
    writer.finish();

    Recording recording(folder / "run.jrec");
    const FrameRecord last = recording.frame(40);
    CHECK(last.curvatures == world.rods().curvatures);
    CHECK(last.curvaturesBefore == world.startRods().curvatures);
    CHECK(std::ranges::count_if(last.contacts, &ContactRecord::onRod) == std::ssize(world.rods().contacts));
    CHECK_FALSE(world.rods().contacts.empty());
    CHECK_FALSE(verifyRecording(recording));
}
