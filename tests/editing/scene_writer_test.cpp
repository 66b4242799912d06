#include "engine/io/scene_writer.h"

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "engine/arm/arm.h"
#include "engine/crowd/crowd.h"
#include "engine/io/crowd/crowd_scene.h"
#include "engine/io/text_file.h"
#include "engine/model/revision.h"
#include "tests/editing/same_scene.h"
#include "tests/engine/worlds.h"
#include "tests/io/folder.h"

using namespace jostle;
using namespace jostle::test;
using Catch::Matchers::ContainsSubstring;
namespace fs = std::filesystem;

namespace {

/// Saves it, and checks that the file starts and goes on alike.
Scene roundTrip(const Scene& scene, const std::string& path, int steps = 5) {
    CHECK(writeScene(path, scene).size() <= scene.expectations.size());
    Scene read = loadScene(path);
    Simulation wanted(scene.model, scene.params), got(read.model, read.params);
    checkSameWorld(wanted, got);
    run(wanted, steps);
    run(got, steps);
    CHECK(separation(wanted, got) < 1e-6);
    CHECK((read.description == scene.description && read.duration == scene.duration));
    return read;
}

Scene withEdits(const Scene& scene, const std::vector<Edit>& edits) {
    Simulation simulation(scene.model, scene.params);
    for (const Edit& edit : edits) simulation.apply(edit);
    return edited(scene, simulation);
}

Scene withoutOrigin(Scene scene) {
    scene.origin.reset();
    return scene;
}

constexpr const char* kWorkshop = R"({
	"note": "not a key of the format",
	"materials": {"Wood": {"friction": 0.40, "supplier": "mill"}, "unused": {}},
	"Bodies": [
		{"name": "floor", "static": true, "shape": {"type": "plane"}},
		{"shape": {"type": "sphere", "radius": 0.1}, "position": [3, 0, 1e-1], "group": "ghosts"},
		{"name": "crate", "density": 500, "material": "wood", "Position": [0, 0, 1], "asset": 17,
		 "shape": {"type": "box", "size": [0.4, 0.4, 0.4]}, "passes_through": ["ghosts"]},
		{"shape": {"type": "hull", "file": "meshes/corner.obj", "scale": 0.2}, "position": [0, 2, 1]}
	],
	"joints": [
		{"type": "hinge", "bodies": ["world", "crate"], "anchor": [0.2, 0, 1.2], "axis": [0, 2, 0], "part": "H1"},
		{"type": "distance", "bodies": ["body1", "body3"], "anchors": [[3, 0, 0.1], [0, 2, 1]]}
	],
	"excluded_pairs": [["body1", "floor"], ["body3", "crate"]],
	"expect": [{"body": "body1", "field": "z", "at": "end", "high": 9}, {"body": "body3", "field": "z", "at": "end", "high": 9}]
}
)";

Scene workshop(const Folder& folder, const std::string& text = kWorkshop) {
    fs::create_directory(folder / "meshes");
    fs::copy(kSource / "tests/io/meshes/corner.obj", folder / "meshes");
    return loadScene(folder.write("workshop.json", text));
}

std::string replaced(std::string text, const std::string& what, const std::string& with) {
    REQUIRE(text.find(what) != std::string::npos);
    for (auto at = text.find(what); at != std::string::npos; at = text.find(what, at + with.size())) {
        text.replace(at, what.size(), with);
    }
    return text;
}

const Pose kElsewhere{{0.3, -0.2, 1.5}, fromRotationVector({0.2, -0.4, 0.9})};

}  // namespace

TEST_CASE("every built-in scene is saved as it is") {
    const Folder folder;
    for (const BuiltinScene& builtin : builtinScenes()) {
        if (builtin.huge) continue;
        INFO(builtin.name);
        const Scene scene = loadScene(std::string(builtin.name));
        const int steps = scene.model.bodies.size() > 200 ? 0 : 5;
        for (const bool fromText : {false, true}) {
            if (fromText && !scene.origin) continue;
            const Scene read = roundTrip(fromText ? scene : withoutOrigin(scene), folder / "saved.json", steps);
            CHECK(read.warnings == scene.warnings);
            const auto terms = [](const Expectation& e) { return std::tie(e.what, e.field, e.at, e.low, e.high); };
            CHECK(std::ranges::equal(read.expectations, scene.expectations, {}, terms, terms));
        }
    }
}

TEST_CASE("scene files are saved as they are, from their text or from their models") {
    const char* data = std::getenv("JOSTLE_TEST_DATA");  // NOLINT(concurrency-mt-unsafe)
    const fs::path source =
        GENERATE(true, false) ? kSource / "assets/pitfalls" : fs::path(data == nullptr ? "" : data) / "../cases";
    if (!exists(source)) SKIP("JOSTLE_TEST_DATA has no folder of cases beside it");
    const Folder folder;
    for (const auto& file : fs::directory_iterator(source)) {
        if (file.path().extension() != ".json") continue;
        INFO(file.path());
        const Scene scene = loadScene(file.path().string());
        roundTrip(withoutOrigin(scene), folder / "saved.json");
        writeScene(folder / "saved.json", scene);
        CHECK(readFile(folder / "saved.json").starts_with(readFile(file.path().string())));
    }
}

TEST_CASE("a save changes only what was edited, in a file with any line ending") {
    const std::string text = replaced(kWorkshop, "\n", GENERATE("\n", "\r\n"));
    const Folder folder;
    const Scene scene = workshop(folder, text);
    const std::string path = folder / "workshop.json";
    CHECK(scene.files == std::vector{path, folder / "meshes/corner.obj"});
    writeScene(path, scene);
    CHECK(readFile(path) == text);

    roundTrip(withEdits(scene, {MoveBody{2, {{0, 0, 2}, {}}}, SetMaterial{1, 0.25, 0}}), path);
    CHECK(
        readFile(path) ==
        replaced(replaced(replaced(text, "[0, 0, 1]", "[0, 0, 2]"), "[0.2, 0, 1.2]", "[0.2, 0, 2.2]"), "0.40", "0.25"));
}

TEST_CASE("a deleted body takes along all that names it, and the others keep their names") {
    const Folder folder;
    const Scene scene = withEdits(workshop(folder), {RemoveBody{1}, SetMass{2, 7}});
    const Scene read = roundTrip(scene, folder / "saved.json");
    CHECK(read.model.info[2].name == "body3");
    CHECK((read.model.joints.size() == 1 && read.model.excludedPairs.size() == 1 && read.expectations.size() == 1));
    CHECK(read.expectations[0].body == 2);
    CHECK_THAT(writeScene(folder / "saved.json", scene).at(0), ContainsSubstring("body1"));
    CHECK_THAT(readFile(folder / "saved.json"), ContainsSubstring(R"("asset": 17)") && !ContainsSubstring("density"));
}

TEST_CASE("a scene that is saved elsewhere still finds its meshes, and so does a copy of a body") {
    const Folder folder;
    const Scene scene = workshop(folder);
    BodySpec copy = specOf(scene.model, 3);
    copy.name = "copy \"2\"";
    copy.pose = kElsewhere;
    fs::create_directories(folder / "other/place");
    const std::string path = folder / "other/place/saved.json";
    const Material ice{"ice", 0.02, 0.1, 0.001};
    const Scene read =
        roundTrip(withEdits(scene, {AddBody{copy}, SetBodyMaterial{4, ice}, SetMaterial{0, 0.9, 0.2}}), path);
    CHECK(read.model.bodies[4].shape.geometry == read.model.bodies[3].shape.geometry);
    CHECK_THAT(readFile(path), ContainsSubstring(R"("../../meshes/corner.obj")") && !ContainsSubstring("points"));
}

TEST_CASE("thrown bodies are not saved, and two bodies never share a name") {
    const Folder folder;
    BodySpec ball = body(Shape::sphere(0.1), 1, {5, 5, 5}), twin = ball;
    ball.thrown = true;
    twin.name = "crate";
    writeScene(folder / "saved.json", withEdits(workshop(folder), {AddBody{ball}, AddBody{twin}}));
    const Model read = loadScene(folder / "saved.json").model;
    REQUIRE(read.bodies.size() == 5);
    CHECK(read.info[4].name == "crate_2");
}

TEST_CASE("a save that cannot succeed leaves the file alone") {
    const Folder folder;
    const Scene scene = withEdits(workshop(folder), {SetMass{2, 7}});
    const std::string robot = folder.write("robot.urdf", "mine");
    CHECK_THROWS_WITH(writeScene(robot, scene), ContainsSubstring("robot's file"));
    CHECK(readFile(robot) == "mine");
    CHECK_THROWS_AS(writeScene(folder / "no/such/folder.json", scene), InputError);

    fs::remove(folder / "meshes/corner.obj");
    CHECK_THROWS_WITH(writeScene(folder / "workshop.json", scene), ContainsSubstring("corner.obj"));
    CHECK(readFile(folder / "workshop.json") == kWorkshop);
}

TEST_CASE("any body of a machine can be moved and its drives changed, and the scene is saved so") {
    const Scene scene = loadScene(GENERATE("machines", "rolling", "car", "mixer"));
    const Folder folder;
    std::vector<Edit> edits{SetGravity{{0, 1, -5}}, SetTimeStep{0.01}};
    for (int i = 0; i < std::ssize(scene.model.joints); ++i) {
        const Joint& joint = scene.model.joints[i];
        if (joint.type == JointType::Fixed || joint.type == JointType::SphereOnSphere) continue;
        JointDrive drive = joint.drive;
        drive.motor =
            i % 2 == 0 ? Motor{} : Motor{MotorMode::Velocity, {0.3, joint.type == JointType::Ball ? 0.2 : 0, 0}, 5};
        drive.friction = 0.125;
        edits.emplace_back(SetJointDrive{i, drive});
    }
    for (BodyIndex i = 1; i < std::ssize(scene.model.bodies) && i < 40; i += 2) {
        edits.emplace_back(MoveBody{i, {kElsewhere.position + Vec3{0, 9.0 * i, 9}, kElsewhere.orientation}});
    }
    roundTrip(withEdits(scene, edits), folder / "saved.json");
}

TEST_CASE("a robot stays a reference to its file, with its edits") {
    const std::string name =
        GENERATE("", "panda_description/urdf/panda.urdf", "humanoid/humanoid.xml", "dominos/dominos.xml");
    INFO(name);
    const Folder folder;
    const Scene scene = loadScene(name.empty() ? (kSource / "tests/viewer/cart.urdf").string() : realRobot(name));
    CHECK(roundTrip(scene, folder / "plain.json").model.robots.size() == 1);
    CHECK_THAT(readFile(folder / "plain.json"), !ContainsSubstring("overrides"));

    const Robot& robot = *scene.model.robots[0];
    BodyIndex link = robot.firstBody + robot.bodyCount - 1;
    while (scene.model.info[link].carrier || !scene.model.bodies[link].moves()) --link;
    std::vector<Edit> edits{MoveBody{link, kElsewhere}, SetMass{link, 0.75}, SetBodyMaterial{link, {"felt", 0.9}},
                            SetMaterial{scene.model.bodies[robot.firstBody].material, 0.33, 0}};
    if (robot.joints.empty()) edits.emplace_back(RemoveBody{link - 1});
    if (!robot.joints.empty()) edits.emplace_back(SetJointDrive{robot.joints[0], {{-3, 3}, HUGE_VAL, {}, 0.5, {}}});
    const Scene changed = withEdits(scene, edits);
    const Scene read = roundTrip(changed, folder / "edited.json");
    CHECK(read.model.robots.size() == 1);

    writeScene(folder / "again.json", read);
    CHECK(readFile(folder / "again.json") == readFile(folder / "edited.json"));
}

TEST_CASE("a robot whose file is gone is saved as plain bodies and joints") {
    const Folder folder;
    fs::copy(kSource / "tests/viewer/cart.urdf", folder / "cart.urdf");
    const Scene scene = loadScene(folder / "cart.urdf");
    fs::remove(folder / "cart.urdf");
    CHECK_THAT(writeScene(folder / "saved.json", scene).at(0), ContainsSubstring("plain bodies"));
    const Scene read = loadScene(folder / "saved.json");
    Simulation wanted(scene.model), got(read.model);
    checkSameWorld(wanted, got);
    run(wanted, 30);
    run(got, 30);
    CHECK(separation(wanted, got) < 1e-6);
}

TEST_CASE("an arm is saved with its grip force, and without the transfers of a deleted object") {
    const Folder folder;
    const Scene scene = loadScene("arm");
    const Scene changed = withEdits(scene, {SetGripForce{0, 12}, RemoveBody{bodyNamed(scene.model, "can")}});
    const Arm arm = *roundTrip(changed, folder / "saved.json").model.arms.at(0);
    CHECK((arm.gripper.force == 12 && arm.task.size() == scene.model.arms[0]->task.size() - 2));
}

TEST_CASE("a crowd is saved as its settings, and the people who were edited") {
    const Folder folder;
    Scene scene = loadScene(folder.write("crowd.json", R"({"crowd": {"count": 12, "layout": "bottleneck"}})"));
    CrowdSettings faster = scene.model.crowd->settings;
    faster.speed = 2;
    const BodyIndex person = scene.model.crowd->people[3].body;
    const Pose aside{scene.model.info[person].initialPose.position + Vec3{0, 0, 0.5}, {}};
    scene = withEdits(scene, {SetCrowd{faster}, MoveBody{person, aside}, SetMass{person, 120},
                              SetMaterial{scene.model.crowd->wallMaterial, 0.3, 0}});
    CHECK(roundTrip(scene, folder / "saved.json").model.crowd->settings == faster);
    CHECK_THAT(readFile(folder / "saved.json"), ContainsSubstring("person3") && !ContainsSubstring("person4"));
}
