#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>

#include "tests/engine/solver/mechanism.h"

using namespace jostle;
using namespace jostle::test;
using Json = nlohmann::json;

namespace {

/// States and trajectories from Simbody 3.8.
Json referenceData() {
    const char* folder = std::getenv("JOSTLE_TEST_DATA");  // NOLINT(concurrency-mt-unsafe)
    std::ifstream file(std::filesystem::path(folder != nullptr ? folder : "") / "sphere_on_sphere.json");
    if (folder == nullptr || !file) SKIP("JOSTLE_TEST_DATA does not name a folder with sphere_on_sphere.json");
    return Json::parse(file);
}

Vec3 vector(const Json& a) { return {a[0], a[1], a[2]}; }

Pose poseOf(const Json& state) {
    const Json& q = state["orientation"];
    return {vector(state["position"]), {q[0], {q[1], q[2], q[3]}}};
}

Twist velocityOf(const Json& state) { return {vector(state["velocity"]), vector(state["angular_velocity"])}; }

JointSpec spheres(BodyIndex a, BodyIndex b, const SpherePair& pair) {
    return {.type = JointType::SphereOnSphere, .a = a, .b = b, .spheres = pair};
}

Model modelOf(const Json& setup) {
    Model model = emptySpace();
    for (const Json& state : {setup["F"], setup["B"]}) {
        const Pose pose = poseOf(state);
        BodySpec spec = body(cube(0.01), state.value("mass", 0.0), pose.position, velocityOf(state), pose.orientation);
        if (state.contains("inertia")) {
            const Vec3 moments = vector(state["inertia"]);
            spec.inertia = Mat3{{{moments.x, 0, 0}, {0, moments.y, 0}, {0, 0, moments.z}}};
        }
        model.addBody(spec);
    }
    const Json &f = setup["F"], &b = setup["B"];
    model.addJoint(spheres(
        0, 1, {vector(f["sphere_center"]), vector(b["sphere_center"]), f["sphere_radius"], b["sphere_radius"]}));
    return model;
}

struct Errors {
    double position = 0, force = 0;
};

Errors followTrajectory(const Json& trajectory, double dt) {
    Model model = modelOf(trajectory);
    model.gravity = vector(trajectory["gravity"]);
    model.dt = dt;
    Simulation simulation(model);
    Errors errors;
    for (const Json& sample : trajectory["samples"]) {
        while (simulation.time() < sample["t"].get<double>() - dt / 2) simulation.step();
        REQUIRE_THAT(simulation.time(), WithinAbs(sample["t"].get<double>(), 1e-9));
        for (const auto& [name, index] : {std::pair("F", 0), std::pair("B", 1)}) {
            if (!sample.contains(name)) continue;
            // A point on the body, so that its orientation counts.
            const Vec3 point{0.1, 0.1, 0.1};
            for (const Vec3& at : {Vec3{}, point}) {
                errors.position = std::max(
                    errors.position, norm(toWorld(simulation.poses()[index], at) - toWorld(poseOf(sample[name]), at)));
            }
        }
        if (simulation.steps() == 0) continue;
        const Vec3 force = vector(sample["force_on_B"]);
        errors.force = std::max(errors.force, norm(simulation.sphereContact(0).forceOnB - force) / norm(force));
    }
    return errors;
}

/// A ball of 0.2 m that hangs on a fixed one of 0.8 m, level with its centre.
Model ballBesideBall(bool rolling) {
    Model model = underGravity();
    model.addBody(body(Shape::sphere(0.2), 1, {1, 0, 0}));
    model.addJoint(spheres(kWorld, 0, {{}, {}, 0.8, 0.2, rolling}));
    return model;
}

}  // namespace

TEST_CASE("Sphere-on-sphere frames and errors agree with Simbody's") {
    const Json data = referenceData();
    REQUIRE(data["states"].size() == 24);
    for (const Json& state : data["states"]) {
        CAPTURE(state["kind"].get<std::string>());
        const auto kinematics = [&](const char* name) {
            const Json& end = state[name];
            return BodyKinematics{
                poseOf(end), velocityOf(end), {vector(end["acceleration"]), vector(end["angular_acceleration"])}};
        };
        const SphereContact contact = sphereContact(modelOf(state).joints[0], kinematics("F"), kinematics("B"));
        const Json &simbody = state["simbody"], &world = state["world"];
        const auto agrees = [](const Vec3& ours, const Json& theirs) { return norm(ours - vector(theirs)) < 1e-10; };
        CHECK(agrees(contact.point, simbody["frame_origin"]));
        const Mat3 theirFrame{{vector(simbody["frame_x"]), vector(simbody["frame_y"]), vector(simbody["frame_z"])}};
        const auto inTheirFrame = [&](const Vec3& ours) { return theirFrame.transposedTimes(contact.frame * ours); };
        if (state["kind"] != "axis_aligned") {  // There rounding chooses among equally good tangents.
            CHECK(agrees(contact.frame.column[0], simbody["frame_x"]));
            CHECK(agrees(contact.frame.column[1], simbody["frame_y"]));
        }
        CHECK(agrees(contact.frame.column[2], simbody["frame_z"]));
        CHECK_THAT(contact.positionError, WithinAbs(simbody["position_error"].get<double>(), 1e-10));
        CHECK(agrees(inTheirFrame(contact.velocityError), simbody["velocity_error"]));
        CHECK(agrees(inTheirFrame(contact.accelerationError), simbody["acceleration_error"]));
        CHECK(agrees(contact.slip, world["slip_velocity"]));
        CHECK(agrees(contact.slipAcceleration, world["slip_acceleration_no_spin"]));
    }
}

TEST_CASE("Rolling spheres converge on Simbody's trajectories") {
    const Json trajectory = referenceData()["trajectories"][GENERATE(0, 1)];
    const Errors coarse = followTrajectory(trajectory, 0.005), fine = followTrajectory(trajectory, 0.001);
    CAPTURE(trajectory["name"].get<std::string>(), coarse.position, fine.position, fine.force);
    CHECK(fine.position < 2e-3);
    CHECK(fine.position < coarse.position / 3);
    CHECK(fine.force < 0.02);
}

TEST_CASE("A sphere-on-sphere contact's errors are the rates of each other") {
    Random random(GENERATE(1, 2, 3));
    const Joint joint{0,   1,  random.vector(0.3), random.vector(0.3), JointType::SphereOnSphere, {}, {}, {}, 0.9,
                      0.6, 0.3};
    std::array<BodyKinematics, 2> start;
    for (BodyKinematics& end : start) {
        end = {{random.vector(1), random.orientation()},
               {random.vector(1), random.vector(2)},
               {random.vector(3), random.vector(3)}};
    }
    const auto at = [&](double t) {
        std::array<BodyKinematics, 2> now = start;
        for (auto& [pose, velocity, acceleration] : now) {
            pose = {pose.position + t * (velocity.linear + t / 2 * acceleration.linear),
                    fromRotationVector(t * (velocity.angular + t / 2 * acceleration.angular)) * pose.orientation};
            velocity = {velocity.linear + t * acceleration.linear, velocity.angular + t * acceleration.angular};
        }
        return sphereContact(joint, now[0], now[1]);
    };
    const double h = 1e-5;
    const SphereContact before = at(-h), now = at(0), after = at(h);
    CHECK_THAT((after.positionError - before.positionError) / (2 * h), WithinAbs(now.velocityError.z, 1e-7));
    CHECK_THAT((after.velocityError.z - before.velocityError.z) / (2 * h), WithinAbs(now.accelerationError.z, 1e-6));
    CHECK(norm(cross(now.frame.column[2], (after.slip - before.slip) / (2 * h) - now.slipAcceleration)) < 1e-6);
}

TEST_CASE("A ball swings under another as a pendulum, with a seventh less speed if it rolls") {
    const bool rolling = GENERATE(false, true);
    Simulation simulation(ballBesideBall(rolling));
    double fastest = 0, pull = 0;
    for (int i = 0; i < 1200; ++i) {
        simulation.step();
        fastest = std::max(fastest, norm(simulation.velocities()[0].linear));
        pull = std::max(pull, simulation.sphereContact(0).forceOnB.z);
        const SphereContact contact = simulation.sphereContact(0).contact;
        REQUIRE(std::abs(contact.positionError) < 1e-4);
        // Of speeds up to 4.4 m/s, and accelerations up to 20 m/s^2.
        REQUIRE((rolling ? norm(contact.velocityError) : std::abs(contact.velocityError.z)) < 0.005);
        REQUIRE((rolling ? norm(contact.accelerationError) : std::abs(contact.accelerationError.z)) < 0.05);
        REQUIRE(std::abs(totalsOf(simulation).energy) < 0.01 * kGravity);
    }
    const double speed2 = 2 * kGravity / (rolling ? 1.4 : 1);
    CHECK_THAT(fastest, WithinRel(std::sqrt(speed2), 0.002));
    CHECK_THAT(pull, WithinRel(kGravity + speed2, 0.005));
}

TEST_CASE("Spheres whose radii and centres change while running find each other again") {
    Simulation simulation(ballBesideBall(true), paramsFor(GENERATE(SolverKind::Optimizer, SolverKind::Baseline)));
    run(simulation, 20);
    simulation.apply(SetSpheres{0, {{0.1, 0.1, 0}, {0, 0.05, 0.02}, 0.4, 0.3, true}});
    run(simulation, 240);
    const double tolerance = simulation.params().solver == SolverKind::Optimizer ? 1e-4 : 0.02;
    CHECK_THAT(norm(toWorld(simulation.poses()[0], {0, 0.05, 0.02}) - Vec3{0.1, 0.1, 0}), WithinAbs(0.7, tolerance));
}

TEST_CASE("Spheres that start with one centre part along the first body's z axis") {
    Model model = emptySpace();
    const Quat turn = fromRotationVector({0.3, 0.8, 0});
    model.addBody(body(Shape::sphere(0.1), 1, {}, {}, turn));
    model.addBody(body(Shape::sphere(0.1), 1, {}));
    model.addJoint(spheres(0, 1, {{}, {}, 0.2, 0.1, true}));
    Simulation simulation(model);
    run(simulation, 240);
    CHECK(norm(simulation.poses()[1].position - rotate(turn, {0, 0, 0.15})) < 1e-4);
}
