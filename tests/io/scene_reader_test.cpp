#include "engine/io/scene_reader.h"

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "engine/io/param_settings.h"
#include "tests/io/same_model.h"
#include "tests/io/slips.h"

using namespace jostle;
using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::StartsWith;
using test::Slip;

namespace {

const std::string kScene = R"({
  "version": 1, "description": "Watch.", "gravity": [0, 1, -3], "dt": 0.01, "duration": 2,
  "camera": {"eye": [1, 2, 3], "target": [0, 0, 1]}, "params": {"solver": "baseline", "substeps": 3},
  "materials": {"wood": {"friction": 0.25, "restitution": 0.75}},
  "bodies": [
    {"name": "floor", "static": true, "shape": {"type": "plane"}},
    {"name": "crate", "mass": 12, "material": "wood", "position": [0, 0, 0.5], "orientation": [0, 0, 0, 1],
     "velocity": [1, 2, 3], "angular_velocity": [4, 5, 6], "color": "#ff0033",
     "shape": {"type": "box", "size": [1, 2, 3]}},
    {"name": "pill", "color": [0, 0.5, 1], "shape": {"type": "capsule", "radius": 0.125, "length": 4}}
  ],
  "joints": [{"type": "ball", "bodies": ["world", "crate"], "anchor": [1, 0, 1]}],
  "expect": [{"what": "Anything.", "body": "crate", "field": "z", "at": "end", "low": 0, "high": 1}]
})";

Scene read(const std::string& text) { return readSceneJson("s.json", text); }

std::string replaced(const std::string& from, const std::string& to, std::string text = kScene) {
    return test::replaced(std::move(text), from, to);
}

}  // namespace

TEST_CASE("every field of a scene reaches the model") {
    const Scene scene = read(kScene);
    const Model& model = scene.model;
    CHECK(scene.warnings.empty());
    CHECK((scene.description == "Watch." && scene.duration == 2 && model.dt == 0.01));
    CHECK(model.gravity == Vec3{0, 1, -3});
    CHECK((scene.camera.value().eye == Vec3{1, 2, 3} && scene.camera.value().target == Vec3{0, 0, 1}));
    CHECK((scene.params.solver == SolverKind::Baseline && scene.params.substeps == 3));

    REQUIRE(model.bodies.size() == 3);
    CHECK((model.bodies[0].shape.type == ShapeType::Plane && !model.bodies[0].moves()));
    const Body& crate = model.bodies[1];
    CHECK((crate.mass == 12 && crate.shape.halfExtents == Vec3{0.5, 1, 1.5}));
    CHECK((model.materials[crate.material].friction == 0.25 && model.materials[crate.material].restitution == 0.75));
    CHECK(model.info[1].initialVelocity.linear == Vec3{1, 2, 3});
    CHECK(model.info[1].initialVelocity.angular == Vec3{4, 5, 6});
    CHECK(model.info[1].color == Vec3f{1, 0, 0.2F});
    CHECK(model.info[2].color == Vec3f{0, 0.5, 1});
    CHECK((model.bodies[2].shape.radius == 0.125 && model.bodies[2].shape.halfExtents.z == 2));

    // The crate is half a turn about z, so its own x axis points the other way.
    REQUIRE(model.joints.size() == 1);
    CHECK((model.joints[0].a == kWorld && model.joints[0].b == 1));
    CHECK((model.joints[0].anchorA == Vec3{1, 0, 1} && model.joints[0].anchorB == Vec3{-1, 0, 0.5}));
}

TEST_CASE("what a scene leaves out has its default") {
    const Scene scene = read(R"({"bodies": [{"shape": {"type": "sphere", "radius": 1}},
        {"name": "body0", "shape": {"type": "capsule", "radius": 1, "length": 0}}]})");
    const Model& model = scene.model;
    CHECK((model.gravity == Vec3{0, 0, -9.81} && model.dt == 1.0 / 60 && scene.duration == 10));
    const Material& material = model.materials[model.bodies[0].material];
    CHECK((model.bodies[0].mass == 1 && material.friction == 0.5 && material.restitution == 0));
    CHECK((model.info[0].name == "body0_" && model.info[1].name == "body0"));
    CHECK(model.bodies[1].shape.type == ShapeType::Sphere);
    CHECK(read(R"({"bodies": [], "rods": []})").model.bodies.empty());
}

TEST_CASE("letter case does not matter in keys, types and references") {
    std::string text = kScene;
    for (const auto& [from, to] :
         std::vector<std::pair<std::string, std::string>>{{"bodies", "Bodies"},
                                                          {"angular_velocity", "angularVelocity"},
                                                          {"mass", "MASS"},
                                                          {"box", "Box"},
                                                          {"wood", "Wood"},
                                                          {"world", "World"},
                                                          {"baseline", "Baseline"}}) {
        text = replaced(from, to, text);
    }
    CHECK(read(text).warnings.empty());
    CHECK(test::sameModel(read(text).model, read(kScene).model));
    CHECK(read(text).params == read(kScene).params);
}

TEST_CASE("a bad value is refused with its line, column, path and cause") {
    const std::string mass = R"(7:31: bodies[1] ("crate").mass: )";
    const std::vector<Slip> slips{
        {"12", "-2", mass + "must be positive, not -2."},
        {"12", "0", mass + "must be positive, not 0."},
        {"12", "1e300", mass + "must be between"},
        {"12", "NaN", mass + "NaN is not a finite number."},
        {"12", "-Infinity", mass + "-Infinity is not a finite number."},
        {"12", "1e999", mass + "1e999 is not a finite number."},
        {"12", "null", mass + "must be a number, not null."},
        {"12", R"("12")", mass + R"(must be a number, not the string "12".)"},
        {"12", R"(12, "mass": 3)", R"(7:35: bodies[1] ("crate").mass: duplicate key "mass".)"},
        {"12", R"(12, "Mass": 3)", R"(7:43: bodies[1] ("crate").Mass: duplicate key)"},
        {"0, 0.5]", "nan, 0.5]", R"(7:71: bodies[1] ("crate").position[1]: nan is not a finite number.)"},
        {"[0, 0, 0.5]", "[0, 0]", R"(7:67: bodies[1] ("crate").position: must be an array of 3)"},
        {"[0, 0, 0, 1]", "[0, 0, 0, 0]", R"(7:95: bodies[1] ("crate").orientation: a zero quaternion)"},
        {"[1, 2, 3]}}", "[1,0,3]}}", R"(9:42: bodies[1] ("crate").shape.size[1]: must be positive)"},
        {"box", "bax", R"(9:24: bodies[1] ("crate").shape.type: unknown shape "bax". Did you mean "box"?)"},
        {"radius", "raduis", R"(10:83: bodies[2] ("pill").shape.raduis: unknown key. Did you mean "radius"?)"},
        {R"(, "length": 4)", "", R"(10:53: bodies[2] ("pill").shape: "length" is missing.)"},
        {"#ff0033", "red", R"(8:69: bodies[1] ("crate").color: must be "#rrggbb")"},
        {"pill", "crate", R"(10:14: bodies[2] ("crate").name: duplicate name "crate": bodies[1])"},
        {"pill", "world", R"(10:14: bodies[2] ("world").name: "world" names the fixed frame.)"},
        {"true", "false", R"(6:5: bodies[0] ("floor"): a plane cannot move.)"},
        {"wood", "woods", R"(7:47: bodies[1] ("crate").material: unknown material "wood". Did you mean "woods"?)"},
        {"0.25", "-1", "4:38: materials.wood.friction: must not be negative"},
        {"0.75", "1.5", "4:59: materials.wood.restitution: must be between 0 and 1"},
        {"0.01", "0", "2:71: dt: must be positive"},
        {"1,", "2,", "2:14: version: 2 is newer"},
        {"world", "ghost", R"(12:42: joints[0] ("ghost", "crate").bodies[0]: unknown body "ghost".)"},
        {"world", "crate", R"(12:51: joints[0] ("crate", "crate").bodies[1]: the joint joins "crate" to itself.)"},
        {": 3}", ": 2.5}", "3:99: params.substeps: substeps must be a whole number"},
        {"[1, 2, 3]", "[0, 0, 1]", "3:13: camera: the eye and the target are the same point."},
    };
    for (const Slip& slip : slips) {
        CHECK_THROWS_WITH(read(replaced(slip.from, slip.to)), StartsWith("s.json:" + slip.message));
    }
}

TEST_CASE("comments may stand between any two tokens, and are text inside a string") {
    std::string text = "// \"{\r\n";
    bool inString = false;
    for (const char c : kScene) {
        inString = inString != (c == '"');
        const bool isMark = !inString && std::string_view("{}[]:,").find(c) != std::string_view::npos;
        if (isMark) text += R"(/* ", // */)";
        text += c;
        if (isMark) text += "// /* ]\n";
    }
    const Scene scene = read(replaced("Watch.", R"(a \" // b /* c */ \\)", text) + "// end");
    CHECK(scene.warnings.empty());
    CHECK(scene.description == R"(a " // b /* c */ \)");
    CHECK(scene.model.info[1].initialVelocity.angular == Vec3{4, 5, 6});
    CHECK_THROWS_WITH(read("/* only */"), ContainsSubstring("the file is empty"));
}

TEST_CASE("broken JSON is refused with its place and a hint") {
    const auto says = [](const std::string& place, const std::string& cause) {
        return Catch::Matchers::Matches(place + ".*" + cause + ".*");
    };
    CHECK_THROWS_WITH(read("{\r\n\"bodies\": [1,\r\n ]}"), says("s.json:3:2: invalid JSON", "Remove the comma"));
    CHECK_THROWS_WITH(read("{\r# note\r}"), says("s.json:2:1: invalid JSON", "begins with //"));
    CHECK_THROWS_WITH(read("{/* \xC3\xBC\n\xC3\xBC */ /* }"), says("s.json:2:6: invalid JSON", "never ends"));
    CHECK_THROWS_WITH(read("{\"\xC3\xBC\": 'x'}"), says("s.json:1:7: invalid JSON", "double quotes"));
    CHECK_THROWS_WITH(read(R"({"bodies": [)"), says("s.json:1:13: invalid JSON", "cut short"));
    CHECK_THROWS_WITH(read(R"({"bodies": [1,)"), says("s.json:1:15: invalid JSON", "cut short"));
    CHECK_THROWS_WITH(read("{\"bodies\": [,\n\n1]}"), says("s.json:1:13: invalid JSON", "unexpected ','"));
    CHECK_THROWS_WITH(read("{\"bodies\",\n[]}"), says("s.json:1:10: invalid JSON", "expected ':'"));
    CHECK_THROWS_WITH(read(R"({"dt": 1 "bodies": []})"), says("s.json:1:10: invalid JSON", "expected"));
    CHECK_THROWS_WITH(read(R"({"bodies": []} x)"), says("s.json:1:16: invalid JSON", "x"));
    CHECK_THROWS_WITH(read(std::string(R"({"bodies": []})") + '\0' + "x"), says("s.json:1:15: ", "zero byte"));
    CHECK_THROWS_WITH(read(std::string(1000000, '[')), says("s.json:1:33: ", "nested"));
    CHECK_THROWS_WITH(read("[]"), says("s.json:1:1: ", "must be a JSON object"));
    CHECK_THROWS_WITH(read("{}"), says("s.json:1:1: ", "\"bodies\" is missing"));
}

TEST_CASE("what is ignored or repaired gives one warning") {
    const std::vector<Slip> slips{
        {"mass", "mas", R"(7:23: bodies[1] ("crate").mas: unknown key, ignored. Did you mean "mass"?)"},
        {"substeps", "subteps", R"(3:87: params.subteps: unknown key, ignored. Did you mean "substeps"?)"},
        {"[0, 0, 0, 1]", "[0, 0, 0, 2]", R"(7:95: bodies[1] ("crate").orientation: the quaternion's length is 2)"},
        {"true", R"(true, "velocity": [1, 0, 0])", R"(6:51: bodies[0] ("floor").velocity: ignored)"},
        {R"("crate"])", R"("floor"])", R"(12:14: joints[0] ("world", "floor"): ignored)"},
    };
    for (const Slip& slip : slips) {
        const Scene scene = read(replaced(slip.from, slip.to));
        REQUIRE(scene.warnings.size() == 1);
        CHECK_THAT(scene.warnings[0], StartsWith("s.json:" + slip.message));
    }
}

TEST_CASE("a scene damaged at random loads or is refused with a place") { test::checkRandomDamage(kScene); }

TEST_CASE("every parameter can be set over its whole range, and not beyond") {
    for (const ParamInfo& info : paramTable()) {
        INFO(info.key);
        for (const double end : {info.min, info.max}) {
            Params wanted, params;
            info.set(wanted, end);
            setParam(params, info.key, paramText(info, wanted));
            CHECK(params == wanted);
        }
        for (const std::string& bad : {std::to_string(info.max + 1), std::to_string(info.min - 1), std::string("nan"),
                                       std::string("1x"), std::string()}) {
            Params params;
            CHECK_THROWS_WITH(setParam(params, info.key, bad), ContainsSubstring(paramRangeText(info)));
        }
    }
}
