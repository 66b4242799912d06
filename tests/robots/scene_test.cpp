#include "tests/robots/robots.h"

using namespace jostle;
using namespace jostle::test;

namespace {

/// It has arm.urdf and ball.xml beside it.
Scene openScene(const std::string& json) {
    const Folder folder;
    std::ignore = folder.write(
        "arm.urdf",
        urdf(urdfLink("base") + urdfLink("arm") + urdfLink("tip", "") + joint("fixed", "arm", "tip", "1 0 0") +
             joint("revolute", "base", "arm", "0 0 0.2", R"(<axis xyz="0 0 1"/>)" + limit(-2, 2, 40))));
    std::ignore = folder.write("ball.xml", R"(<mujoco><worldbody><geom type="plane" size="1 1 1"/>
        <body name="ball" pos="0 0 1"><freejoint/><geom size="0.1"/></body></worldbody></mujoco>)");
    return loadScene(folder.write("s.json", json));
}

}  // namespace

TEST_CASE("a scene places its robots, and chooses their bases, positions and materials") {
    const Scene scene = openScene(R"({"materials": {"ice": {"friction": 0.01}}, "robots": [
        {"file": "arm.urdf", "name": "one", "position": [1, 2, 3], "orientation": [0, 1, 0, 0], "positions": {"to_arm": 0.5}},
        {"file": "arm.urdf", "name": "two", "base": "floating", "material": "ice", "motors": false}]})");
    CHECK(scene.warnings.empty());
    CHECK(norm(toWorld(startOf(scene, "one/arm"), {1, 0, 0}) - Vec3{1 + std::cos(0.5), 2 - std::sin(0.5), 2.8}) <
          1e-12);
    CHECK((bodyOf(scene, "one/base").isStatic() && bodyOf(scene, "two/base").moves()));
    CHECK(scene.model.materials[bodyOf(scene, "two/arm").material].name == "ice");
    CHECK(jointOf(scene, "one/to_arm").drive.motor.target.x == 0.5);
    CHECK(jointOf(scene, "two/to_arm").drive.motor.mode == MotorMode::Off);
}

TEST_CASE("a scene drives a robot's joints within the file's limits, and names its links") {
    const Scene scene = openScene(
        R"({"bodies": [{"name": "load", "position": [1, 0, 0.2], "shape": {"type": "sphere", "radius": 0.01}}],
        "robots": [{"file": "arm.urdf", "joints": {"to_arm": {"motor": {"type": "position", "target": 1}}}}],
        "joints": [{"type": "fixed", "bodies": ["tip", "load"]}], "excluded_pairs": [["load", "base"]],
        "expect": [{"body": "tip", "field": "y", "at": "end", "low": 0}]})");
    const JointDrive drive = jointOf(scene, "to_arm").drive;
    CHECK((drive.motor.maxEffort == 40 && drive.motor.maxSpeed == 2 && drive.limits == Limits{-2, 2}));
    const Simulation simulation = ran(scene, 2);
    CHECK_THAT(poseOf(simulation, "load").position.y, WithinAbs(std::sin(1), 1e-3));
    CHECK_THAT(Checker(scene.expectations, simulation).results()[0].value, WithinAbs(std::sin(1), 1e-4));
}

TEST_CASE("an MJCF file's ground gives way to the scene's") {
    CHECK(openScene(R"({"robots": [{"file": "ball.xml"}]})").model.bodies.size() == 2);
    const Scene scene = openScene(
        R"({"bodies": [{"static": true, "shape": {"type": "plane"}}], "robots": [{"file": "ball.xml", "position": [0, 0, 0.5]}]})");
    CHECK_THAT(poseOf(ran(scene, 1), "ball").position.z, WithinAbs(0.1, 1e-4));
    CHECK_THAT(warningsOf(scene), ContainsSubstring("ball.xml:1: ignored: the file's planes"));
}

TEST_CASE("a mistake in a scene's robots is refused at its key") {
    const auto refuses = [](const std::string& entries, const char* key, const char* cause) {
        CHECK_THROWS_WITH(openScene(R"({"robots": [)" + entries + "]}"),
                          ContainsSubstring("s.json:1:") && ContainsSubstring(key) && ContainsSubstring(cause));
    };
    refuses(R"({"file": "gone.urdf"})", ".file", "gone.urdf: no such file");
    refuses(R"({"file": "arm.urdf", "base": "loose"})", ".base", "fixed, floating");
    refuses(R"({"file": "arm.urdf", "positions": {"to_arn": 1}})", ".positions", R"(Did you mean "to_arm"?)");
    refuses(R"({"file": "arm.urdf", "positions": {"to_arm": 3}})", ".positions", "its limits are -2 and 2");
    refuses(R"({"file": "arm.urdf", "joints": {"to_tip": {}}})", ".to_tip", "no moving joint");
    refuses(R"({"file": "arm.urdf"}, {"file": "arm.urdf"})", "robots[1]", R"(Give the robot a "name")");
}
