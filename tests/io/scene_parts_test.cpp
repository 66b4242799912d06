// Shapes, mass, kinematic bodies, filters, joints and expectations in a scene file.
#include "engine/model/composite.h"
#include "tests/io/slips.h"

using namespace jostle;
using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::StartsWith;
using test::Slip;

namespace {

const std::string kScene = R"({
  "materials": {"wood": {"rolling_resistance": 0.25, "spinning_resistance": 0.5}},
  "material_pairs": [{"materials": ["wood", "default"], "friction": 2}],
  "bodies": [
    {"name": "hill", "static": true, "shape": {"type": "height_field", "size": [4, 2], "heights": [[0, 0, 7], [0, 0, 0]]}},
    {"name": "sail", "static": true, "group": "cloth", "shape": {"type": "mesh", "scale": 2,
     "vertices": [[0, 0, 0], [1, 0, 0], [0, 1, 0]], "triangles": [[0, 1, 2]]}},
    {"name": "lift", "kinematic": true, "group": "rigs", "shape": {"type": "cylinder", "radius": 1, "length": 4},
     "path": {"loop": true, "smooth": false, "keyframes": [{"time": 0}, {"time": 1, "position": [0, 0, 5]},
       {"time": 2, "orientation": [0, 1, 0, 0]}, {"time": 3, "position": [0, 0, 0], "orientation": [1, 0, 0, 0]}]}},
    {"name": "rock", "density": 12, "collides_with": ["rigs"], "center_of_mass": [0, 0, 0], "inertia": [3, 4, 5],
     "shape": {"type": "hull", "points": [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]}},
    {"name": "mallet", "density": 10, "passes_through": ["cloth"], "position": [0, 0, 3],
     "inertia": [[3, 1, 0], [1, 3, 0], [0, 0, 5]], "shape": {"type": "compound", "parts": [
       {"shape": {"type": "box", "size": [1, 1, 1]}},
       {"shape": {"type": "box", "size": [1, 1, 1]}, "position": [4, 0, 0], "relative_density": 3}]}}
  ],
  "excluded_pairs": [["rock", "hill"]],
  "joints": [
    {"type": "hinge", "name": "elbow", "bodies": ["world", "rock"], "anchor": [0, 0, 1], "axis": [0, 2, 0],
     "limits": [-1, null], "friction": 6, "spring": {"stiffness": 7, "damping": 8, "rest": 0.5},
     "motor": {"type": "position", "target": 0.25, "max_effort": 9, "max_speed": 10, "stiffness": 11, "damping": 12}},
    {"type": "slider", "bodies": ["lift", "rock"], "axis": [1, 0, 0], "motor": {"type": "force", "target": -4}},
    {"type": "fixed", "bodies": ["rock", "mallet"]},
    {"type": "distance", "bodies": ["rock", "world"], "anchors": [[0, 0, 0], [3, 4, 0]], "spring": {"stiffness": 1}},
    {"type": "ball", "bodies": ["world", "rock"], "anchor": [0, 0, 0], "axis": [0, 0, 1], "swing_limit": 0.75,
     "limits": [-3.1416, 3.1416], "motor": {"type": "velocity", "target": [0, 0, 2]}},
    {"type": "sphere_on_sphere", "bodies": ["rock", "mallet"], "centers": [[0, 0, 0.5], [0, 0, -1]], "radii": [1, 0.5]}
  ],
  "expect": [{"what": "Why.", "body": "mallet", "field": "wy", "at": "min", "low": -2, "high": 3}]
})";

Scene read(const std::string& from = "", const std::string& to = "") {
    return readSceneJson("s.json", test::replaced(kScene, from, to));
}

}  // namespace

TEST_CASE("shapes, masses and paths reach the model") {
    const Scene scene = read();
    const Model& model = scene.model;
    CHECK(scene.warnings.empty());
    const Body &hill = model.bodies[0], &sail = model.bodies[1], &lift = model.bodies[2], &rock = model.bodies[3],
               &mallet = model.bodies[4];
    CHECK(hill.shape.heightField().surface.vertices[2] == Vec3{2, -1, 7});
    CHECK(sail.shape.halfExtents == Vec3{1, 1, 0});
    CHECK((lift.kinematic && lift.shape.type == ShapeType::Cylinder && lift.shape.halfExtents == Vec3{1, 1, 2}));
    CHECK(std::abs(rock.mass - 2) < 1e-12);
    CHECK((rock.inertia == Vec3{3, 4, 5} && !rock.framesDiffer));
    CHECK(mallet.mass == 40);
    CHECK(norm(model.info[4].initialPose.position - Vec3{3, 0, 3}) < 1e-12);
    CHECK(std::abs(mallet.inertia.x * mallet.inertia.y * mallet.inertia.z - 2 * 4 * 5) < 1e-9);

    const Path& path = model.paths.at(0).second;
    REQUIRE(path.keyframes.size() == 3);
    CHECK((path.loop && !path.smooth && path.keyframes[1].time == 2));
    CHECK((path.keyframes[1].pose.position == Vec3{0, 0, 5} && path.keyframes[1].pose.orientation.v == Vec3{1, 0, 0}));
}

TEST_CASE("filters, surfaces and expectations reach the scene") {
    const Scene scene = read();
    const Model& model = scene.model;
    const auto collide = [&](int a, int b) { return model.bodies[a].filter.accepts(model.bodies[b].filter); };
    CHECK((collide(0, 1) && collide(3, 2) && collide(4, 0) && collide(4, 2)));
    CHECK_FALSE((collide(3, 0) || collide(3, 1) || collide(4, 1)));
    CHECK(model.excludedPairs == std::vector<std::pair<BodyIndex, BodyIndex>>{{3, 0}});
    const Surface surface = model.surfaceOf(0, 1);
    CHECK((surface.friction == 2 && surface.rollingResistance == 0.25 && surface.spinningResistance == 0.5));

    const auto& [what, body, field, at, low, high, linkName, point] = scene.expectations.at(0);
    CHECK((what == "Why." && body == 4 && field == Quantity::Wy && at == Moment::Min && low == -2 && high == 3));
}

TEST_CASE("every joint reaches the model") {
    const Model model = read().model;
    const std::vector<Joint>& joints = model.joints;
    using enum JointType;
    CHECK(
        std::ranges::equal(joints, std::array{Hinge, Slider, Fixed, Distance, Ball, SphereOnSphere}, {}, &Joint::type));
    CHECK(model.jointNames[0] == "elbow");
    CHECK(norm(rotate(joints[0].frameA, {1, 0, 0}) - Vec3{0, 1, 0}) < 1e-12);
    CHECK(joints[0].drive ==
          JointDrive{{-1, HUGE_VAL}, HUGE_VAL, {7, 8, 0.5}, 6, {MotorMode::Position, {0.25, 0, 0}, 9, 10, 11, 12}});
    CHECK(joints[1].drive.motor == Motor{MotorMode::Torque, {-4, 0, 0}});
    CHECK((joints[3].anchorB == Vec3{3, 4, 0} && joints[3].drive.spring.rest == 5));
    CHECK(joints[4].drive == JointDrive{{-kPi, kPi}, 0.75, {}, 0, {MotorMode::Velocity, {2, 0, 0}}});
    const SpherePair spheres = model.spheresOf(5);
    CHECK(norm(spheres.centerB - Vec3{0, 0, -1}) < 1e-12);
    CHECK((spheres.radiusA == 1 && spheres.radiusB == 0.5 && spheres.rolling));
}

TEST_CASE("degenerate input is refused with the body and the cause") {
    struct Fault {
        std::string from, to, place, cause;
    };
    const std::string elbow = R"(joints[0] ("elbow", "world", "rock"))";
    const std::vector<Fault> faults{
        {"[0, 0, 1]]", "[1, 1, 0]]", R"(("rock").shape.points)", "flat"},
        {"[[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]", "[]", R"(("rock").shape.points)", "4"},
        {R"("points")", R"("file": "a.obj", "points")", R"(("rock").shape.points)", "not both"},
        {"[0, 0, 7]", "[0, 7]", R"(("hill").shape.heights[1])", "has 3 heights, but the first has 2"},
        {"[[0, 0, 7], [0, 0, 0]]", "[]", R"(("hill").shape.heights)", "at least 2 rows"},
        {"[[0, 1, 2]]", "[]", R"(("sail").shape)", "no triangles"},
        {"[[0, 1, 2]]", "[[0, 1, 1]]", R"(("sail").shape)", "area"},
        {"[[0, 1, 2]]", "[[1, 2, 3]]", R"(("sail").shape.triangles[0][2])", "no vertex 3"},
        {R"("scale": 2)", R"("scale": [1, 0, 1])", R"(("sail").shape.scale)", "scale of 0"},
        {R"("sail", "static": true)", R"("sail")", R"(("sail"))", "has no volume"},
        {R"("box", "size": [1, 1, 1])", R"("plane")", R"(("mallet").shape.parts[0].shape)", "must be a solid"},
        {R"("length": 4)", R"("length": 0)", R"(("lift").shape.length)", "positive"},
        {"[3, 4, 5]", "[3, 0, 5]", R"(("rock").inertia[1])", "positive"},
        {"[3, 4, 5]", "[1, 1, 5]", R"(("rock"))", "exceeds the sum"},
        {"[1, 3, 0]", "[2, 3, 0]", R"(("mallet"))", "symmetric"},
        {R"("density": 12)", R"("density": 12, "mass": 1)", R"(("rock").density)", "not both"},
        {R"("kinematic")", R"("static": true, "kinematic")", R"(("lift").kinematic)", "both static and kinematic"},
        {R"("kinematic")", R"("static")", R"(("lift").path)", "only a kinematic body"},
        {R"("time": 2)", R"("time": 1)", R"(("lift").path.keyframes[2].time)", "later"},
        {R"("time": 0)", R"("time": 0, "position": [1, 0, 0])", R"(("lift").path.keyframes[0])", "differs"},
        {R"(3, "position": [0, 0, 0])", "3", R"(("lift"))", "loops must end"},
        {R"(["rigs"])", R"(["rig"])", R"(("rock").collides_with[0])", R"(unknown group "rig". Did you mean "rigs"?)"},
        {R"("hill"]])", R"("world"]])", "excluded_pairs[0][1]", "fixed frame"},
        {R"(2}],)", R"(2}, {"materials": ["default", "wood"]}],)", "material_pairs[1].materials", "duplicate pair"},
        {"[0, 2, 0]", "[0, 0, 0]", elbow + ".axis", "zero axis"},
        {R"(, "axis": [0, 2, 0])", "", elbow, R"("axis" is missing)"},
        {R"(, "axis": [0, 0, 1])", "", R"(joints[4] ("world", "rock"))", R"("axis" is missing)"},
        {"[-1, null]", "[1, -1]", elbow + ".limits", "lower limit is above"},
        {R"("type": "position")", R"("type": "postion")", elbow + ".motor.type", R"(Did you mean "position"?)"},
        {R"(["lift", "rock"])", R"(["lift", "rick"])", R"(("lift", "rick").bodies[1])", R"(unknown body "rick")"},
        {R"("fixed")", R"("fixed", "friction": 1)", R"(joints[2] ("rock", "mallet"))", "no limits, spring, friction"},
        {R"([3, 4, 0]], "spring": {"stiffness": 1})", "[0, 0, 0]]", R"(joints[3] ("rock", "world"))", "coincide"},
        {"[1, 0.5]", "[0, 0]", R"(joints[5] ("rock", "mallet"))", "both radii are zero"},
        {R"("body": "mallet")", R"("body": "nail")", R"(expect[0] ("nail").body)", "unknown body"},
        {R"("wy")", R"("height")", R"(expect[0] ("mallet").field)", "speed, spin, moved"},
        {R"("low": -2)", R"("low": 4)", R"(expect[0] ("mallet").low)", "could not pass"},
        {R"(, "low": -2, "high": 3)", "", R"(expect[0] ("mallet"))", "could not fail"},
    };
    for (const Fault& fault : faults) {
        CHECK_THROWS_WITH(read(fault.from, fault.to), StartsWith("s.json:") && ContainsSubstring(fault.place + ": ") &&
                                                          ContainsSubstring(fault.cause));
    }
}

TEST_CASE("a scene may have 32 collision groups, and no more") {
    const auto withMore = [](int count) {
        std::string bodies = R"("bodies": [)";
        for (int i = 0; i < count; ++i) {
            bodies += R"({"shape": {"type": "sphere", "radius": 1}, "group": "g)" + std::to_string(i) + "\"},";
        }
        return read(R"("bodies": [)", bodies);
    };
    CHECK(withMore(29).model.bodies[29 + 3].filter.mask == 1U << 31);
    CHECK_THROWS_WITH(withMore(30), ContainsSubstring("may have 32 groups"));
}

TEST_CASE("a likely mistake gives one warning") {
    const std::vector<Slip> slips{
        {"[-1, null]", "[0.5, 1]", "starts at 0, outside these limits"},
        {R"("spring": {"stiffness": 1})", R"("limits": [0, 4])", "starts at 5, outside these limits"},
        {"[-1, null]", "[-45, 45]", "look like degrees"},
        {"[1, 0.5]", "[1, 0.4]", "1.5 m apart, and their radii add up to 1.4 m"},
        {R"({"stiffness": 1})", R"({"rest": 1})", "neither stiffness nor damping"},
        {R"("target": -4)", R"("target": -4, "max_speed": 1)", "ignored by a motor of this type"},
        {R"("kinematic")", R"("mass": 2, "kinematic")", "because the body is kinematic"},
        {R"("kinematic")", R"("velocity": [1, 0, 0], "kinematic")", "because the body follows a path"},
    };
    for (const Slip& slip : slips) {
        const Scene scene = read(slip.from, slip.to);
        REQUIRE(scene.warnings.size() == 1);
        CHECK_THAT(scene.warnings[0], ContainsSubstring(slip.message));
    }
}

TEST_CASE("a scene with every part, damaged at random, loads or is refused with a place") {
    test::checkRandomDamage(kScene);
}
