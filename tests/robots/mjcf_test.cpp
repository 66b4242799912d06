#include <fmt/ranges.h>
#include <mujoco/mujoco.h>

#include <catch2/generators/catch_generators.hpp>
#include <random>

#include "engine/model/mass_properties.h"
#include "engine/model/mobility.h"
#include "engine/tree/robot_dynamics.h"
#include "tests/robots/robots.h"

using namespace jostle;
using namespace jostle::test;

namespace {

constexpr double kG = 9.81;
const std::string kBall = R"(<geom size="0.05" mass="2"/>)";

/// Its world begins on line 3.
std::string mjcf(const std::string& world, const std::string& rest = "") {
    return "<mujoco>\n<worldbody>\n" + world + "\n</worldbody>\n" + rest + "\n</mujoco>\n";
}

Scene openMjcf(const std::string& world, const std::string& rest = "", std::optional<bool> floating = {}) {
    return openText(mjcf(world, rest), floating, "r.xml");
}

/// A ball of 2 kg on an upright slider, both called `name`.
std::string lift(const std::string& name, const std::string& attributes = "", double x = 0) {
    return fmt::format(R"(<body name="{0}" pos="{2} 0 10"><joint name="{0}" type="slide" {1}/>{3}</body>)", name,
                       attributes, x, kBall);
}

double dropOf(const Scene& scene, const std::string& name, double seconds) {
    return 10 - poseOf(ran(scene, seconds), name).position.z;
}

}  // namespace

TEST_CASE("MJCF's classes, frames, copies, degrees and half sizes are expanded, and masses come from shapes") {
    const Scene scene = openMjcf(
        R"(<frame pos="0 0 1"><replicate count="2" offset="1 0 0"><body name="b" euler="0 0 90"><freejoint/>
        <geom class="brick"/></body></replicate></frame>
        <body name="rod"><freejoint/><geom type="capsule" size="0.1" fromto="0 5 1 2 5 1"/></body>)",
        R"(<default><default class="brick"><geom type="box" size="0.1 0.2 0.3" density="500" rgba="1 0 0 1"/></default></default>)");
    CHECK(scene.warnings.empty());
    CHECK_THAT(bodyOf(scene, "b1").mass, WithinRel(500 * 0.2 * 0.4 * 0.6, 1e-12));
    CHECK(norm(toWorld(startOf(scene, "b1"), {1, 0, 0}) - Vec3{1, 1, 1}) < 1e-12);
    CHECK(scene.model.info[bodyNamed(scene.model, "b1")].color == Vec3f{1, 0, 0});
    const MassProperties rod = massPropertiesOf(bodyOf(scene, "rod").shape);
    CHECK_THAT(1000 * rod.volume, WithinRel(bodyOf(scene, "rod").mass, 1e-12));
    CHECK(norm(rod.centerOfMass - Vec3{1, 5, 1}) < 1e-12);
}

TEST_CASE("an MJCF pendulum is limp, and swings clear of its floor with the period that its armature gives") {
    const Scene scene = openMjcf(
        R"(<body name="bob" euler="0 3 0"><joint axis="0 1 0" armature="0.5"/><geom pos="0 0 -1" size="0.05" mass="2"/></body>)");
    const double period = 2 * kPi * std::sqrt((2 + 0.002 + 0.5) / (2 * kG));
    const double start = toWorld(startOf(scene, "bob"), {0, 0, -1}).x;
    const Simulation later = ran(scene, 0.75 * period);
    CHECK_THAT(toWorld(poseOf(later, "bob"), {0, 0, -1}).x / start,
               WithinAbs(std::cos(2 * kPi * later.time() / period), 0.02));
    CHECK(startOf(scene, "floor").position.z < -1.05);
}

TEST_CASE("several joints on one body act in their order, from their references") {
    const Scene scene = openMjcf(
        R"(<body name="base"><geom size="0.1"/><body name="b"><joint name="yaw" ref="10"/><joint name="reach" type="slide" axis="1 0 0"/>
        <joint name="tilt" pos="0 0 1" axis="0 1 0"/><geom size="0.1"/></body></body>)",
        fmt::format(R"(<keyframe><key name="home" qpos="{} 2 {}"/></keyframe>)", kPi * 100 / 180, -kPi / 2));
    CHECK(norm(startOf(scene, "b").position - Vec3{0, 3, 1}) < 1e-9);
    CHECK(std::ranges::count(scene.model.info, true, &BodyInfo::carrier) == 2);
    CHECK((degreesOfFreedom(scene.model) == 3 && excludes(scene, "base", "b")));
}

TEST_CASE("a random MJCF chain needs the efforts that MuJoCo's inverse dynamics gives") {
    std::mt19937 random(GENERATE(1, 2, 3));
    const auto draw = [&] { return std::uniform_real_distribution(-1.0, 1.0)(random); };
    const auto three = [&] { return fmt::format("{}", fmt::join(std::array{draw(), draw(), draw()}, " ")); };
    std::string world, ends;
    for (const int joints : {1, 3, 0, 2}) {
        world += "<body pos=\"" + three() + "\" zaxis=\"";
        world += three() + "\">";
        for (int i = 0; i < joints; ++i) {
            world += fmt::format(R"(<joint type="{}" armature="0.3" ref="0.2" pos="{}")", i == 1 ? "slide" : "hinge",
                                 three());
            world += " axis=\"" + three() + "\"/>";
        }
        world += R"(<geom type="box" size="0.05 0.1 0.2" euler="10 20 30" pos=")" + three() + "\"/>";
        ends += "</body>";
    }
    const Folder folder;
    const std::string path = folder.write("r.xml", mjcf(world + ends));
    const Simulation start(loadScene(path).model);
    RobotDynamics dynamics(start.model(), *start.model().robots[0], start.poses());

    const std::shared_ptr<mjModel> model(mj_loadXML(path.c_str(), nullptr, nullptr, 0), mj_deleteModel);
    const std::shared_ptr<mjData> data(mj_makeData(model.get()), mj_deleteData);
    model->opt.disableflags |= mjDSBL_CONTACT;
    const auto count = static_cast<std::size_t>(model->nv);
    for (double* values : {data->qpos, data->qvel, data->qacc}) std::generate_n(values, count, draw);
    mj_inverse(model.get(), data.get());
    dynamics.setPositions({data->qpos, count});
    const std::vector<double> efforts = dynamics.efforts({data->qvel, count}, {data->qacc, count});
    REQUIRE(efforts.size() == 6);
    // Each carrier weighs a microgram.
    for (std::size_t i = 0; i < count; ++i) CHECK_THAT(efforts[i], WithinAbs(data->qfrc_inverse[i], 1e-6));
}

TEST_CASE("MJCF's springs, dampers, friction, limits and gravity act") {
    CHECK_THAT(dropOf(openMjcf(lift("a", R"(stiffness="200" damping="40" springref="0.5")")), "a", 2),
               WithinAbs(2 * kG / 200 - 0.5, 1e-5));
    CHECK_THAT(dropOf(openMjcf(lift("a", R"(frictionloss="20")")), "a", 0.5), WithinAbs(0, 1e-5));
    CHECK_THAT(dropOf(openMjcf(lift("a", R"(range="-0.25 1")")), "a", 1), WithinAbs(0.25, 1e-5));
    CHECK(openMjcf(lift("a"), R"(<option gravity="1 2 3"/>)").model.gravity == Vec3{1, 2, 3});
    CHECK(openMjcf(lift("a"), R"(<option><flag gravity="disable"/></option>)").model.gravity == Vec3{});
    const Scene ball =
        openMjcf(R"(<body><joint name="j" type="ball" range="0 30"/><geom pos="0 0 -1" size="0.1"/></body>)");
    CHECK_THAT(jointOf(ball, "j").drive.swingLimit, WithinAbs(kPi / 6, 1e-12));
}

TEST_CASE("MJCF's servos become motors with their gains and limits") {
    const auto driven = [](const std::string& actuator) {
        return openMjcf(lift("a"), "<actuator>" + actuator + "</actuator>");
    };
    CHECK_THAT(dropOf(driven(R"(<position joint="a" kp="100" kv="15" gear="2"/>)"), "a", 2),
               WithinAbs(2 * kG / 400, 1e-5));
    CHECK_THAT(ran(driven(R"(<velocity joint="a" kv="100"/>)"), 1).velocities()[1].linear.z,
               WithinAbs(-2 * kG / 100, 1e-5));
    CHECK(jointOf(driven(R"(<position joint="a" forcerange="-5 5" gear="2"/>)"), "a").drive.motor.maxEffort == 10);
    const Motor limp = jointOf(driven(R"(<motor joint="a" ctrlrange="-1 1" gear="40"/>)"), "a").drive.motor;
    CHECK((limp.mode == MotorMode::Torque && limp.target == Vec3{} && limp.maxEffort == 40));
    CHECK_THAT(warningsOf(driven(R"(<damper name="d" joint="a" ctrlrange="0 1"/>)")),
               ContainsSubstring("r.xml:5: ignored: actuators that are not"));
}

TEST_CASE("joint equalities and fixed tendons couple joints") {
    const std::string two = lift("a", R"(range="-0.1 0")") + lift("b", R"(ref="3")", 1);
    CHECK_THAT(
        dropOf(openMjcf(two, R"(<equality><joint joint1="b" joint2="a" polycoef="0.5 2 0 0 0"/></equality>)"), "b", 1),
        WithinAbs(-0.3, 1e-4));
    CHECK_THAT(dropOf(openMjcf(two, R"(<equality><joint joint1="b"/></equality>)"), "b", 0.5), WithinAbs(0, 1e-4));
    // The length is 0.5 a - 2 b, which starts at -6.
    const std::string tendon =
        R"(<tendon><fixed range="-7 -5"><joint joint="a" coef="0.5"/><joint joint="b" coef="-2"/></fixed></tendon>)";
    CHECK_THAT(dropOf(openMjcf(two, tendon), "b", 1), WithinAbs(0.525, 1e-4));
    CHECK_THAT(warningsOf(openMjcf(two, R"(<equality><joint joint1="b" joint2="a" polycoef="0 1 1 0 0"/></equality>)")),
               ContainsSubstring("not linear"));
}

TEST_CASE("connect and weld equalities close loops") {
    const Scene linkage =
        openMjcf(R"(<body name="left" pos="0 0 2" euler="0 40 0"><joint axis="0 1 0"/><geom pos="0 0 -0.5" size="0.05"/>
        <body name="bar" pos="0 0 -1" euler="0 -40 0"><joint axis="0 1 0"/><geom pos="0.5 0 0" size="0.05"/></body></body>
        <body name="right" pos="1 0 2" euler="0 40 0"><joint axis="0 1 0"/><geom pos="0 0 -0.5" size="0.05"/></body>)",
                 R"(<equality><connect body1="right" body2="bar" anchor="0 0 -1"/></equality>)");
    CHECK(degreesOfFreedom(linkage.model) == 1);
    const Simulation swung = ran(linkage, 0.7);
    CHECK(farthestMove(swung) > 0.5);
    CHECK(norm(toWorld(poseOf(swung, "bar"), {1, 0, 0}) - toWorld(poseOf(swung, "right"), {0, 0, -1})) < 1e-4);

    const std::string weld =
        GENERATE(R"(body1="hand" body2="load" anchor="0.1 0.2 0")", R"(body1="load")", R"(site1="here" site2="there")");
    const Scene held = openMjcf(
        R"(<body name="hand" mocap="true" pos="0 0 2" euler="0 0 90"><site name="here" pos="0 -1 0" euler="0 0 -90"/></body>
        <body name="load" pos="1 0 2" euler="30 0 0"><freejoint/><geom pos="0 0.1 0" size="0.1"/><site name="there" euler="-30 0 0"/></body>)",
        "<equality><weld " + weld + "/></equality>");
    CHECK(bodyOf(held, "hand").kinematic);
    CHECK(farthestMove(ran(held, 1)) < 1e-4);
}

TEST_CASE("MJCF's types, affinities, exclusions and pairs decide what collides") {
    const auto ball = [](const char* name, int x, const char* attributes) {
        return fmt::format(R"(<body name="{0}" pos="{1} 0 1"><freejoint/><geom name="{0}" size="0.1" {2}/></body>)",
                           name, x, attributes);
    };
    const Scene scene =
        openMjcf(R"(<geom name="ground" type="plane" size="1 1 1"/>)" + ball("plain", 0, "") +
                     ball("shy", 1, R"(conaffinity="0")") + ball("coy", 2, R"(conaffinity="0")") +
                     ball("ghost", 3, R"(contype="0" conaffinity="0")") +
                     ball("foot", 4, R"(contype="0" conaffinity="0")") + ball("foe", 5, ""),
                 R"(<contact><exclude body1="plain" body2="foe"/><pair geom1="foot" geom2="ground"/></contact>)");
    CHECK((excludes(scene, "shy", "coy") && !excludes(scene, "shy", "plain") && excludes(scene, "plain", "foe")));
    CHECK((excludes(scene, "foot", "plain") && bodyOf(scene, "ghost").filter.groups == 0));
    const Simulation fallen = ran(scene, 1);
    CHECK_THAT(poseOf(fallen, "foot").position.z, WithinAbs(0.1, 1e-4));
    CHECK(poseOf(fallen, "ghost").position.z < -1);
}

TEST_CASE("an MJCF pair takes the larger friction, unless condim or priority says otherwise") {
    const auto frictionOf = [](const char* one, const char* other) {
        const Scene scene = openMjcf(fmt::format(
            R"(<geom name="a" type="plane" size="1 1 1" {}/><body name="b"><freejoint/><geom size="0.1" {}/></body>)",
            one, other));
        return scene.model.surfaceOf(bodyOf(scene, "a").material, bodyOf(scene, "b").material);
    };
    CHECK(frictionOf(R"(friction="0.2")", R"(friction="0.8")").friction == 0.8);
    CHECK(frictionOf(R"(friction="0.2")", R"(friction="0.8" condim="1")").friction == 0.8);
    CHECK(frictionOf(R"(condim="1")", R"(condim="1")").friction == 0);
    CHECK(frictionOf(R"(friction="0.2" priority="1")", R"(friction="0.8")").friction == 0.2);
    CHECK(frictionOf("", "").rollingResistance == 0);
    CHECK(frictionOf("", R"(friction="1 0.02 0.01" condim="6")").rollingResistance == 0.01);
}

TEST_CASE("meshes, ellipsoids and height fields keep their places and sizes") {
    const Scene scene =
        openMjcf(R"(<geom type="hfield" hfield="hill"/>
        <body name="egg" pos="0 0 3"><freejoint/><geom type="ellipsoid" size="0.1 0.2 0.3"/></body>
        <body name="wedge" pos="1 0 3"><freejoint/><geom type="mesh" mesh="wedge"/></body>)",
                 R"(<asset><hfield name="hill" nrow="2" ncol="3" size="3 2 0.5 0.1" elevation="0 0 1  0 0 1"/>
        <mesh name="wedge" vertex="0 0 0  1 0 0  0 2 0  0 0 3"/></asset>)");
    CHECK_THAT(massPropertiesOf(bodyOf(scene, "egg").shape).volume, WithinRel(4 * kPi / 3 * 0.006, 0.015));
    CHECK(norm(massPropertiesOf(bodyOf(scene, "wedge").shape).centerOfMass - Vec3{0.25, 0.5, 0.75}) < 1e-6);
    CHECK(scene.model.robots[0]->visuals.size() == 2);
    const Shape& hill = scene.model.bodies.back().shape;
    CHECK((hill.type == ShapeType::HeightField && hill.halfExtents == Vec3{3, 2, 0.25}));
}

TEST_CASE("an MJCF file's timestep is reported and left, and its sleep flag is followed") {
    const Scene scene =
        openMjcf(lift("a"), R"(<option timestep="0.002" sleep_tolerance="0.001"><flag sleep="enable"/></option>)");
    CHECK((scene.model.dt == Model{}.dt && scene.params.sleeping && scene.params.sleepSpeed == 0.001));
    CHECK_THAT(warningsOf(scene), ContainsSubstring("r.xml:5: ignored: the timestep of 0.002 s"));
    CHECK(!openMjcf(lift("a")).params.sleeping);
}

TEST_CASE("an MJCF robot's base can be chosen") {
    const std::string limb = kBall + R"(<body pos="0 0 1"><joint/>)" + kBall + "</body></body>";
    CHECK(degreesOfFreedom(openMjcf("<body><freejoint/>" + limb, "", false).model) == 1);
    CHECK(degreesOfFreedom(openMjcf("<body>" + limb, "", true).model) == 7);
}

TEST_CASE("missing textures and visual meshes do not stop an MJCF file, in whichever file they are") {
    const Folder folder;
    std::ignore = folder.write("part.xml",
                               R"(<mujoco><asset><texture file="t.png" gridsize="3 4"/><material name="m" texture="t"/>
        <mesh file="gone.stl"/></asset><worldbody><body name="b"><freejoint/><geom size="0.1" material="m"/>
        <geom type="mesh" mesh="gone" contype="0" conaffinity="0"/></body></worldbody></mujoco>)");
    const std::string main = GENERATE(
        R"(<mujoco><include file="part.xml"/></mujoco>)",
        R"(<mujoco><asset><model name="p" file="part.xml"/></asset><worldbody><attach model="p" body="b" prefix="p_"/></worldbody></mujoco>)");
    const Scene scene = loadScene(folder.write("main.txt", "\xFF\xFE" + encode(main, 2, false)));
    CHECK(scene.model.bodies[0].moves());
    CHECK_THAT(warningsOf(scene), ContainsSubstring("part.xml:2: repaired: a visual mesh was not found") &&
                                      ContainsSubstring("part.xml:1: ignored"));
}

TEST_CASE("a broken or old MJCF file is refused with its line, and leaves no log") {
    const auto refuses = [](const std::string& world, const std::string& rest, const char* place, const char* cause) {
        CHECK_THROWS_WITH(openMjcf(world, rest),
                          ContainsSubstring(std::string("r.xml") + place) && ContainsSubstring(cause));
    };
    refuses(lift("a"), R"(<compiler coordinate="global"/>)", ":5:", "old MJCF");
    refuses(lift("a"), R"(<option collision="predefined"/>)", ":5:", "old MJCF");
    refuses(R"(<geom type="mesh" mesh="gone"/>)", R"(<asset><mesh file="gone.stl"/></asset>)",
            ":5:", "gone.stl was not found");
    refuses(R"(<body><joint/></body>)", "", ":3:", "mass and inertia");
    refuses(lift("a"), R"(<actuator><motor joint="b"/></actuator>)", ":5:", "unknown transmission target");
    refuses(lift("a"), R"(<include file="gone.xml"/>)", ":5:", "was not found");
    refuses(lift("a"), R"(<include file="r.xml"/>)", ":5:", "already included");
    refuses("", "", ":1:", "no bodies");
    CHECK(!std::filesystem::exists("MUJOCO_LOG.TXT"));
}
