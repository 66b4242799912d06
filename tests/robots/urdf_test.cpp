#include <catch2/generators/catch_generators.hpp>

#include "engine/model/composite.h"
#include "engine/model/mobility.h"
#include "tests/robots/robots.h"

using namespace jostle;
using namespace jostle::test;

namespace {

const std::string kAboutY = R"(<axis xyz="0 1 0"/>)";

/// A base, and on line 3 a link that hangs from it by the joint on line 4.
Scene twoLinks(const std::string& inLink, const std::string& type = "continuous", const std::string& inJoint = "") {
    return openText(urdf(urdfLink("base") + urdfLink("arm", inLink) + joint(type, "base", "arm", "0 0 0.2", inJoint)));
}

Scene withJoint(const std::string& type, const std::string& inside) {
    return twoLinks(inertial(1) + cube(), type, inside);
}

std::string withTensor(const std::string& entries, const std::string& origin = "") {
    return fmt::format(R"(<inertial>{}<mass value="2"/><inertia {}/></inertial>)", origin, entries);
}

/// About an axis through its centre of mass, in the body frame.
double momentAbout(const Body& body, const Vec3& axis) {
    const Vec3 inMassFrame = rotate(body.frame.orientation, normalized(axis));
    return dot(inMassFrame, scaled(body.inertia, inMassFrame));
}

Vec3 centerOf(const Body& body) { return inverse(body.frame).position; }

/// Four limbs of two links under a trunk, with no telling names.
std::string walker(const std::string& lowerLimit = limit(-2, 2)) {
    std::string text = urdfLink("trunk", inertial(5, 0.05) + shaped("collision", R"(<box size="0.5 0.2 0.1"/>)"));
    const std::string rod =
        inertial(0.3, 0.001, "0 0 -0.1") + shaped("collision", R"(<capsule radius="0.02" length="0.2"/>)", "0 0 -0.1");
    for (int i = 0; i < 4; ++i) {
        const std::string upper = fmt::format("u{}", i), lower = fmt::format("l{}", i);
        text += urdfLink(upper, rod) + urdfLink(lower, rod) +
                joint("revolute", upper, lower, "0 0 -0.2", kAboutY + lowerLimit) +
                joint("revolute", "trunk", upper, fmt::format("{} {} 0", i < 2 ? 0.2 : -0.2, i % 2 == 0 ? 0.15 : -0.15),
                      kAboutY + limit(-2, 2));
    }
    return urdf(text);
}

}  // namespace

TEST_CASE("a clean URDF file loads without a note, on a floor, and holds its pose") {
    const Scene scene = twoLinks(inertial(1, 0.001, "0.3 0 0") + cube("0.3 0 0"), "revolute",
                                 kAboutY + limit(-1, 2, 40) + R"(<dynamics damping="0.5" friction="0.25"/>)");
    CHECK(warningsOf(scene).empty());
    const Robot& robot = *scene.model.robots.at(0);
    CHECK((!robot.floating && robot.fixedMass == 1 && robot.speedLimits == std::vector{2.0}));
    const Joint hinge = jointOf(scene, "to_arm");
    CHECK((hinge.reduced && hinge.drive.limits == Limits{-1, 2} && hinge.drive.motor.maxEffort == 40));
    CHECK((hinge.drive.spring.damping == 0.5 && hinge.drive.friction == 0.25));
    CHECK_THAT(startOf(scene, "floor").position.z, WithinAbs(-0.05, 1e-12));
    CHECK(farthestMove(ran(scene, 1)) < 1e-5);
}

TEST_CASE("a motor that is too weak for the starting pose is reported") {
    const Scene scene =
        twoLinks(inertial(1, 0.001, "0.3 0 0") + cube("0.3 0 0"), "revolute", kAboutY + limit(-1, 1, 2));
    CHECK_THAT(warningsOf(scene), ContainsSubstring(R"("to_arm" needs 2.94)"));
    CHECK(farthestMove(ran(scene, 1)) > 0.1);
}

TEST_CASE("roll, pitch and yaw turn about fixed axes, in that order") {
    const Scene scene = openText(
        urdf(urdfLink("a") + urdfLink("b") + R"(<joint name="j" type="continuous"><parent link="a"/><child link="b"/>
        <origin xyz="1 2 3" rpy="1.5707963267948966 0 1.5707963267948966"/></joint>)"));
    CHECK(norm(toWorld(startOf(scene, "b"), {0.1, 0.2, 0.3}) - Vec3{1.3, 2.1, 3.2}) < 1e-12);
}

TEST_CASE("an inertial frame turns the tensor, and a missing one is the identity") {
    const std::string entries = R"(ixx="2" iyy="3" izz="4" ixy="0" ixz="0" iyz="0")";
    const Body turned = bodyOf(twoLinks(withTensor(entries, R"(<origin xyz="1 0 0" rpy="0 0 0.5"/>)")), "arm");
    CHECK_THAT(momentAbout(turned, {std::cos(0.5), std::sin(0.5), 0}), WithinAbs(2, 1e-12));
    CHECK_THAT(momentAbout(turned, {-std::sin(0.5), std::cos(0.5), 0}), WithinAbs(3, 1e-12));
    CHECK(norm(centerOf(turned) - Vec3{1, 0, 0}) < 1e-12);

    const Body plain = bodyOf(twoLinks(withTensor(entries) + cube("1 1 1")), "arm");
    CHECK((centerOf(plain) == Vec3{} && plain.inertia == Vec3{2, 3, 4}));

    const Scene sparse = twoLinks(withTensor(R"(ixx="2" iyy="3" izz="4" ixz="0.5")"));
    CHECK_THAT(momentAbout(bodyOf(sparse, "arm"), {1, 0, 1}), WithinAbs(3.5, 1e-12));
    CHECK_THAT(warningsOf(sparse), ContainsSubstring("r.urdf:3: repaired: missing entries"));
}

TEST_CASE("fixed links merge by the parallel axis theorem, and keep their frames") {
    const std::string impossible =
        R"(<inertial><mass value="3"/><inertia ixx="0.01" iyy="0.001" izz="0.001" ixy="0" ixz="0" iyz="0"/></inertial>)";
    const Scene scene = openText(urdf(urdfLink("frame", "") + urdfLink("a") + urdfLink("tip", inertial(0, 0)) +
                                      urdfLink("b", impossible + cube()) + joint("fixed", "frame", "a", "0 0 0") +
                                      joint("fixed", "a", "tip", "0.3 0 0") + joint("fixed", "tip", "b", "0.1 0 0")));
    CHECK(warningsOf(scene).empty());
    REQUIRE(scene.model.robots[0]->bodyCount == 1);
    const Body body = bodyOf(scene, "frame");
    CHECK((body.mass == 4 && body.shape.compound().partCount == 2));
    CHECK_THAT(centerOf(body).x, WithinAbs(0.3, 1e-12));
    CHECK_THAT(momentAbout(body, {0, 0, 1}), WithinAbs(0.002 + 1 * 0.3 * 0.3 + 3 * 0.1 * 0.1, 1e-12));
    const LinkFrame& last = scene.model.robots[0]->frames.at(3);
    CHECK((last.name == "b" && std::abs(last.pose.position.x - 0.4) < 1e-12));
}

TEST_CASE("a moving link's mass and inertia are repaired") {
    SECTION("no mass") {
        const Scene scene = twoLinks(GENERATE(std::string(), inertial(0, 0)) + cube("0 0 0.1"));
        CHECK_THAT(bodyOf(scene, "arm").mass, WithinRel(1, 1e-12));
        CHECK_THAT(centerOf(bodyOf(scene, "arm")).z, WithinAbs(0.1, 1e-12));
        CHECK_THAT(warningsOf(scene), ContainsSubstring("r.urdf:3: repaired: a moving link has no mass"));
    }
    SECTION("no inertia") {
        const Scene scene =
            twoLinks(inertial(6, 0) + shaped(GENERATE("collision", "visual"), R"(<box size="0.1 0.1 0.1"/>)"));
        CHECK_THAT(bodyOf(scene, "arm").inertia.x, WithinRel(0.01, 1e-12));
        CHECK_THAT(warningsOf(scene), ContainsSubstring("has no inertia"));
    }
    SECTION("an impossible inertia") {
        const Scene scene = twoLinks(
            withTensor(fmt::format(R"(ixx="{}" iyy="1" izz="4" ixy="0" ixz="0" iyz="0")", GENERATE(1, 0, -1))));
        const Vec3 moments = bodyOf(scene, "arm").inertia;
        CHECK((moments.z == 4 && moments.x > 0 && std::abs(moments.x + moments.y - 4) < 1e-9));
        CHECK_THAT(warningsOf(scene), ContainsSubstring("no real body has this inertia"));
    }
    SECTION("a placeholder stays") {
        const Scene scene = twoLinks(inertial(1, 1) + cube());
        CHECK(bodyOf(scene, "arm").inertia == Vec3{1, 1, 1});
        CHECK_THAT(warningsOf(scene), ContainsSubstring("doubtful: an inertia is far too large"));
    }
    SECTION("nothing at all") {
        const Scene scene = twoLinks("");
        CHECK((bodyOf(scene, "arm").mass == 1e-3 && bodyOf(scene, "arm").filter.groups == 0));
    }
}

TEST_CASE("a massless link between two joints is a carrier, across which the real links do not collide") {
    const Scene scene = openText(urdf(urdfLink("base") + urdfLink("cross", "") + urdfLink("arm") +
                                      joint("continuous", "base", "cross", "0 0 0.05") +
                                      joint("continuous", "cross", "arm", "0 0 0", kAboutY)));
    CHECK(scene.model.info[bodyNamed(scene.model, "cross")].carrier);
    CHECK(excludes(scene, "base", "arm"));
    CHECK_THAT(warningsOf(scene), !ContainsSubstring("overlap"));
    CHECK(farthestMove(ran(scene, 0.5)) < 1e-5);
}

TEST_CASE("a file with no shapes is drawn by its inertias") {
    const Scene scene =
        openText(urdf(urdfLink("base", "") + urdfLink("arm", inertial(6, 0.01)) + joint("continuous", "base", "arm")));
    CHECK(norm(scene.model.robots[0]->visuals.at(0).shape.halfExtents - Vec3{0.05, 0.05, 0.05}) < 1e-12);
}

TEST_CASE("the base is fixed for arms, and floats for what has legs or wheels") {
    const auto floats = [](const std::string& text, std::optional<bool> choice = {}) {
        return openText(text, choice).model.robots[0]->floating;
    };
    const std::string arm = urdfLink("upper") + urdfLink("fore") + joint("continuous", "base", "upper") +
                            joint("continuous", "upper", "fore");
    CHECK(!floats(urdf(urdfLink("base") + arm)));
    CHECK(floats(urdf(urdfLink("base") + arm), true));
    CHECK(floats(walker()));
    CHECK(!floats(walker(), false));
    CHECK(floats(urdf(urdfLink("brick"))));
    CHECK(!floats(urdf(urdfLink("table", inertial(0) + cube()))));
    CHECK(floats(urdf(urdfLink("frame", inertial(0, 0)) + urdfLink("brick") + joint("fixed", "frame", "brick"))));
    CHECK(!floats(urdf(urdfLink("world", "") + urdfLink("brick") + joint("fixed", "world", "brick"))));
    CHECK(!floats(urdf(urdfLink("brick") + joint("fixed", "world", "brick"))));
    CHECK(floats(urdf(urdfLink("world", "") + urdfLink("brick") + joint("floating", "world", "brick"))));
    const auto pair = [](const std::string& name, const std::string& z) {
        return urdf(urdfLink("base") + urdfLink(name + "1") + urdfLink(name + "2") +
                    joint("continuous", "base", name + "1", "0 0.2 " + z) +
                    joint("continuous", "base", name + "2", "0 -0.2 " + z));
    };
    CHECK(floats(pair("disc", "-0.1")));
    CHECK(!floats(pair("disc", "0.3")));
    CHECK(floats(pair("rightWheel", "0.3")));
}

TEST_CASE("a floating robot starts on its floor and stands, with its feet under knees that must bend") {
    const bool bends = GENERATE(false, true);
    const Scene scene = openText(walker(bends ? limit(-2.8, -0.8) : limit(-2, 2)));
    const Vec3 foot = toWorld(startOf(scene, "l0"), {0, 0, -0.2});
    CHECK(norm(foot - Vec3{0.2, 0.15, 0.02}) < 1e-9);
    CHECK((jointOf(scene, "to_l0").startPosition < -0.8) == bends);
    CHECK(farthestMove(ran(scene, 1)) < 1e-4);
}

TEST_CASE("limits that were not filled in are no limits") {
    for (const auto& [type, inside, note] : {std::tuple("revolute", limit(0, 0), "both limits are 0"),
                                             std::tuple("prismatic", limit(1, -1), "is above the upper"),
                                             std::tuple("revolute", std::string(), "has no <limit>"),
                                             std::tuple("continuous", limit(-1, 1), "ignored: the position limits")}) {
        const Scene scene = withJoint(type, inside);
        CHECK(!jointOf(scene, "to_arm").drive.limits.any());
        CHECK_THAT(warningsOf(scene), ContainsSubstring("r.urdf:4: ") && ContainsSubstring(note));
    }
    const Scene scene = withJoint("revolute", limit(-1, 1, 0));
    CHECK(jointOf(scene, "to_arm").drive.motor.maxEffort == HUGE_VAL);
    CHECK_THAT(warningsOf(scene), ContainsSubstring("the effort limit is not positive"));
}

TEST_CASE("a joint starts inside its limits, along an axis of length 1 that is x by default") {
    CHECK(norm(startOf(withJoint("prismatic", limit(1, 2)), "arm").position - Vec3{1.5, 0, 0.2}) < 1e-12);
    const Scene scene = withJoint("prismatic", limit(1, 2) + R"(<axis xyz="0 3 4"/>)");
    CHECK(norm(startOf(scene, "arm").position - Vec3{0, 0.9, 1.4}) < 1e-12);
    CHECK(jointOf(scene, "to_arm").startPosition == 1.5);
    CHECK_THAT(warningsOf(scene), ContainsSubstring("scaled to length 1") && ContainsSubstring(R"("to_arm" at 1.5)"));
    CHECK(farthestMove(ran(scene, 0.5)) < 1e-5);
}

TEST_CASE("links that overlap are moved apart, or else never collide") {
    const auto chain = [](const std::string& xyz, const std::string& type, const std::string& inside) {
        return openText(urdf(urdfLink("base") + urdfLink("middle") + urdfLink("tip") +
                             joint("continuous", "base", "middle", "0 0 0.08") +
                             joint(type, "middle", "tip", xyz, inside)));
    };
    const Scene apart = chain("0 0 0.08", "continuous", "");
    CHECK((apart.model.excludedPairs.empty() && apart.warnings.empty()));

    const Scene moved = chain("0 0 0", "prismatic", limit(0, 1));
    CHECK((jointOf(moved, "to_tip").startPosition == 0.5 && moved.model.excludedPairs.empty()));

    const Scene stuck = chain("0 0 0", "revolute", limit(-1, 1));
    CHECK(excludes(stuck, "base", "tip"));
    CHECK_THAT(warningsOf(stuck), ContainsSubstring(R"("base" and "tip")"));
    CHECK(farthestMove(ran(stuck, 0.5)) < 1e-5);
}

TEST_CASE("a mimic joint follows its leader") {
    const auto fingers = [](const std::string& mimic, const std::string& limits = "") {
        return openText(urdf(urdfLink("base") + urdfLink("a") + urdfLink("b") +
                             joint("prismatic", "base", "b", "0 0.2 0.2", mimic + limits) +
                             joint("prismatic", "base", "a", "0 -0.2 0.2", limit(0.1, 0.3))));
    };
    const Scene scene = fingers(R"(<mimic joint="to_a" multiplier="-2" offset="0.1"/>)", limit(0.1, 0.3));
    CHECK_THAT(startOf(scene, "b").position.x, WithinAbs(-0.3, 1e-12));
    CHECK(degreesOfFreedom(scene.model) == 1);
    CHECK_THAT(warningsOf(scene), ContainsSubstring("a mimic joint's limits"));
    CHECK(farthestMove(ran(scene, 0.5)) < 1e-5);

    const Coupling plain = jointOf(fingers(R"(<mimic joint="to_a"/>)"), "to_b").coupling;
    CHECK((plain.leader >= 0 && plain.ratio == 1 && plain.range == Limits{0, 0}));
    CHECK_THAT(warningsOf(fingers(R"(<mimic joint="gone"/>)")), ContainsSubstring(R"("to_b" of "gone")"));
    CHECK_THAT(warningsOf(fingers(R"(<mimic joint="to_b"/>)")), ContainsSubstring("leads back"));
}

TEST_CASE("planar, floating and spherical joints leave their freedoms") {
    CHECK(degreesOfFreedom(withJoint("spherical", "").model) == 3);
    CHECK(degreesOfFreedom(withJoint("floating", "").model) == 12);  // Two loose bodies.

    const Folder folder;
    Scene scene;
    RobotOptions limp;
    limp.holdsPose = false;
    addRobotFile(scene,
                 folder.write("r.urdf", urdf(urdfLink("base") + urdfLink("puck") +
                                             joint("planar", "base", "puck", "1 0 0", R"(<axis xyz="1 0 1"/>)"))),
                 limp);
    CHECK(degreesOfFreedom(scene.model) == 3);
    // It slides down a slope of 45 degrees. The tolerance is the integrator's, of first order.
    const Vec3 moved = poseOf(ran(scene, 1), "puck").position - Vec3{1, 0, 0};
    CHECK_THAT(moved.z, WithinRel(-9.81 / 4, 0.02));
    CHECK_THAT(moved.x, WithinAbs(-moved.z, 1e-9));
}

TEST_CASE("Bullet's capsules, planes and contacts are read") {
    const Scene scene = twoLinks(
        inertial(1) + shaped("collision", R"(<capsule radius="0.02" length="0.2"/>)") +
        R"(<contact><lateral_friction value="0.9"/><rolling_friction value="0.01"/><restitution value="0.3"/></contact>)");
    const Body body = bodyOf(scene, "arm");
    const Material& material = scene.model.materials[body.material];
    CHECK((body.shape.type == ShapeType::Capsule && body.shape.halfExtents.z == 0.1));
    CHECK((material.friction == 0.9 && material.rollingResistance == 0.01 && material.restitution == 0.3));

    const Scene ground =
        openText(urdf(urdfLink("ground", inertial(1) + shaped("collision", R"(<plane normal="0 1 0"/>)"))));
    REQUIRE(ground.model.bodies.back().shape.type == ShapeType::Plane);
    CHECK(norm(rotate(ground.model.info.back().initialPose.orientation, {0, 0, 1}) - Vec3{0, 1, 0}) < 1e-12);
}

TEST_CASE("what has no effect is listed once, and what is inside it is not read") {
    const Scene scene = openText(
        urdf(urdfLink("base") +
             "<gazebo><link name=\"x\"/></gazebo>\n<transmission><joint name=\"j\"/></transmission>\n<gazebo/>\n" +
             urdfLink("b", R"(<visual><origin xzy="0 0 1"/><geometry><sphere radius="1"/></geometry></visual>)") +
             joint("fixed", "base", "b")));
    CHECK(warningsOf(scene) ==
          "r.urdf:3: ignored: elements that have no effect here: <gazebo> (2 times), <transmission> (line 4).\n"
          "r.urdf:6: ignored: attributes that have no effect here: <origin xzy> (did you mean \"xyz\"?).\n");
}

TEST_CASE("sloppy numbers that can mean only one thing are read, with a note") {
    const std::string xyz = GENERATE("0.5, 0 -1.5", "0.5,0,-1.5", "0.5 0 -1.5.", "0.5 0 -1.5 1", "0,5 0 -1,5",
                                     "0.5f 0 -1.5f", "$(optenv XYZ 0.5 0 -1.5)");
    const Scene scene = openText(urdf(urdfLink("base") + urdfLink("arm") + joint("continuous", "base", "arm", xyz)));
    CHECK(startOf(scene, "arm").position == Vec3{0.5, 0, -1.5});
    CHECK_THAT(warningsOf(scene), ContainsSubstring("r.urdf:4: repaired: "));
}

TEST_CASE("a URDF file loads however it was saved") {
    const std::string clean = urdf(urdfLink("base") + urdfLink("arm", inertial(2.5) + cube()) +
                                   joint("continuous", "base", "arm", " +0\t0\n2e-1 "));
    std::string crlf, upper = clean;
    for (const char c : clean) crlf += c == '\n' ? std::string("\r\n") : std::string(1, c);
    for (const std::string tag : {"<robot", "</robot", "<mass value", "continuous"}) {
        std::ranges::transform(tag, upper.begin() + upper.rfind(tag),
                               [](char c) { return static_cast<char>(std::toupper(c)); });
    }
    for (const std::string& text :
         {crlf, upper, "\xEF\xBB\xBF" + clean, "\xFF\xFE" + encode(clean, 2, false), "<?xml version=\"0.0\" ?>" + clean,
          "<!-- first -->\n<?xml version=\"1.0\"?>" + clean, "stray\n<?xml version=\"1.0\"?>" + clean,
          "<robot xmlns:xacro=\"x\"><xacro:property name=\"a\" value=\"1\"/>" + clean.substr(clean.find('\n'))}) {
        const Scene scene = openText(text);
        CHECK((bodyOf(scene, "arm").mass == 2.5 && startOf(scene, "arm").position.z == 0.2));
    }
    for (const char* name : {"r.xml", "R.URDF", "r.txt", "r"})
        CHECK(openText(clean, {}, name).model.robots.size() == 1);
}

TEST_CASE("a broken URDF file is refused with its line and what to do") {
    const auto refuses = [](const std::string& text, const char* place, const char* cause) {
        CHECK_THROWS_WITH(openText(text), ContainsSubstring(std::string("r.urdf") + place) && ContainsSubstring(cause));
    };
    const std::string two = urdfLink("base") + urdfLink("arm"), joined = two + joint("fixed", "base", "arm");
    refuses("", ":", "empty");
    refuses(urdf(""), ":1:", "no <link>");
    refuses(urdf(two + joint("fixed", "base", "arn")), ":4:", R"(unknown child link "arn". Did you mean "arm"?)");
    refuses(urdf(joined + joint("fixed", "arm", "base")),
            ":5:", R"(closes a loop of links: "base", "arm". URDF describes a tree)");
    refuses(urdf(joined + urdfLink("c") + joint("fixed", "base", "c") +
                 R"(<joint name="j" type="fixed"><parent link="c"/><child link="arm"/></joint>)"),
            ":7:", "closes a loop");
    refuses(urdf(two + joint("fixed", "arm", "arm")), ":4:", "closes a loop");
    refuses(urdf(two), ":3:", "no joint connects");
    refuses(urdf(two + urdfLink("arm")), ":4:", "line 3 is called \"arm\" too");
    refuses(urdf(two + joint("revolut", "base", "arm")), ":4:", R"(Did you mean "revolute"?)");
    refuses(urdf(two + joint("revolute", "base", "arm", "0 0 0", R"(<axis xyz="0 0 0"/>)")), ":4:", "no direction");
    refuses(urdf(two + joint("fixed", "base", "arm", "0 0")), ":4:", "must be 3 numbers, not 2");
    for (const char* xyz : {"0 0 1m", "0 0 nan", "0 0 1,000", "0 0 1e999"})
        refuses(urdf(two + joint("fixed", "base", "arm", xyz)), ":4:", "is not a number");
    refuses(urdf(two + joint("fixed", "base", "arm", "0 0 inf")), ":4:", "must be within");
    refuses(urdf(urdfLink("a", inertial(-1))), ":2:", "cannot be negative");
    refuses(urdf(urdfLink("a", shaped("collision", "<cone/>"))), ":2:", "<cone> is no shape");
    refuses(urdf(two + joint("fixed", "base", "arm", "0 0 ${height}")), ":4:", "Run xacro first");
    refuses(urdf(two + joint("fixed", "base", "arm", "$(arg xyz)")), ":4:", "Run xacro first");
    refuses(urdf(urdfLink("base") + R"(<xacro:wheel side="left"/>)"), ":3:", "Run xacro first");
    refuses(urdf(R"(<xacro:include filename="a.xacro"/>)"), ":2:", "Run xacro first");
    refuses("<robot>\n<link name=\"a\">\n</robot>", ":2:", "broken XML");
    refuses("<sdf/>", ":1:", "SDFormat is not read");
}

TEST_CASE("a URDF file that is cut short or damaged anywhere loads or is refused") {
    const std::string text =
        urdf(urdfLink("base") + urdfLink("arm") + joint("revolute", "base", "arm", "0 0 1", limit(1, 2)));
    RobotOptions options;
    int refusals = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        for (const char* patch : {"", "-", "0", "e9", "\""}) {
            options.files = [&](const std::string&) {
                return text.substr(0, at) + (*patch == 0 ? "" : patch + text.substr(at + 1));
            };
            try {
                Scene scene;
                addRobotFile(scene, "r.urdf", options);
            } catch (const InputError& error) {
                REQUIRE(std::string_view(error.what()).starts_with("r.urdf:"));
                ++refusals;
            }
        }
    }
    CHECK(refusals > std::ssize(text));
}
