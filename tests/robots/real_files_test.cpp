// Models as their makers publish them, from the folder `robots` in JOSTLE_TEST_DATA.
#include <catch2/generators/catch_generators.hpp>
#include <nlohmann/json.hpp>

#include "engine/model/mobility.h"
#include "engine/tree/robot_dynamics.h"
#include "tests/fastest.h"
#include "tests/robots/robots.h"

using namespace jostle;
using namespace jostle::test;

namespace {

constexpr const char *kPanda = "panda_description/urdf/panda.urdf", *kIiwa = "kuka_iiwa/model.urdf",
                     *kHusky = "husky/husky.urdf", *kAnymal = "anymal_c_simple_description/urdf/anymal.urdf",
                     *kHumanoid = "humanoid/humanoid.xml", *kDominoes = "dominos/dominos.xml";

std::filesystem::path pathOf(const char* name) {
    const char* folder = std::getenv("JOSTLE_TEST_DATA");  // NOLINT(concurrency-mt-unsafe)
    auto path = std::filesystem::path(folder == nullptr ? "" : folder) / "robots" / name;
    if (folder == nullptr || !exists(path)) SKIP("JOSTLE_TEST_DATA does not name a folder with robots/" << name);
    return path;
}

}  // namespace

TEST_CASE("real robot files load with their masses, joints and bases") {
    const auto [name, mass, joints, freedom, floating] =
        GENERATE(table<const char*, double, int, int, bool>({{kPanda, 17.451901, 9, 8, false},
                                                             {kIiwa, 17.5, 7, 7, false},
                                                             {kHusky, 44.003, 4, 10, true},
                                                             {kAnymal, 52.13485, 12, 18, true},
                                                             {kHumanoid, 40.844021, 21, 27, true},
                                                             {kDominoes, 8.64, 0, 576, true}}));
    CAPTURE(name);
    const Model model = loadScene(pathOf(name)).model;
    const Robot& robot = *model.robots.at(0);
    double total = robot.fixedMass;
    for (const Body& body : model.bodies) total += body.mass;
    CHECK_THAT(total, WithinAbs(mass, 1e-6));
    CHECK((std::ssize(robot.joints) == joints && degreesOfFreedom(model) == freedom && robot.floating == floating));
}

TEST_CASE("both real arms match Pinocchio's poses, gravity torques and mass matrices") {
    const auto path = pathOf(GENERATE(kPanda, kIiwa));
    const auto reference =
        nlohmann::json::parse(std::ifstream(std::filesystem::path(path).replace_extension("reference.json")));
    const Simulation start(loadScene(path).model);
    const Robot& robot = *start.model().robots[0];
    const std::size_t count = robot.joints.size();
    const auto last = std::ranges::find(robot.frames, reference["last_link"].get<std::string>(), &LinkFrame::name);
    REQUIRE((last != robot.frames.end() && reference["configurations"].size() == 3));
    RobotDynamics dynamics(start.model(), robot, start.poses());
    for (const auto& expected : reference["configurations"]) {
        dynamics.setPositions(expected["q"].get<std::vector<double>>());
        const std::vector<double> p = expected["last_link_position"], q = expected["last_link_orientation"];
        const Pose error = inverse({{p[0], p[1], p[2]}, {q[0], {q[1], q[2], q[3]}}}) * dynamics.poseOf(*last);
        CHECK(norm(error.position) + 2 * norm(error.orientation.v) < 1e-8);
        const std::vector<double> efforts = dynamics.gravityEfforts(), matrix = dynamics.massMatrix();
        for (std::size_t i = 0; i < count; ++i) {
            CHECK(start.model().jointNames[robot.joints[i]] == reference["joints"][i].get<std::string>());
            CHECK_THAT(efforts[i], WithinAbs(expected["gravity_torque"][i].get<double>(), 1e-8));
            CHECK_THAT(matrix[i * count + i], WithinAbs(expected["mass_matrix_diagonal"][i].get<double>(), 1e-8));
        }
    }
}

TEST_CASE("the real URDF robots hold their poses for 10 s, with all their links free to collide") {
    const Scene scene = loadScene(pathOf(GENERATE(kPanda, kIiwa, kHusky, kAnymal)));
    CAPTURE(scene.name);
    CHECK(scene.model.excludedPairs.empty());
    CHECK(farthestMove(ran(scene, 10)) < 1e-5);
}

TEST_CASE("the Husky drives as far as its wheels roll, and turns") {
    const double left = GENERATE(3.0, -3.0);
    Scene scene = loadScene(pathOf(kHusky));
    for (const int joint : scene.model.robots[0]->joints) {
        scene.model.joints[joint].drive.motor.target.x =
            scene.model.jointNames[joint].find("left") == std::string::npos ? 3 : left;
    }
    const Simulation simulation = ran(scene, 10);
    const Vec3 position = poseOf(simulation, "base_footprint").position;
    if (left > 0) {
        // Its wheels slip at the start, until friction has brought it up to speed.
        const double speed = 3 * 0.17775;
        CHECK(norm(position - Vec3{10 * speed - speed * speed / (2 * 9.81), 0, 0}) < 0.01);
    } else {
        CHECK(simulation.velocities()[0].angular.z > 0.5);
        CHECK(norm(position) < 0.5);
    }
}

TEST_CASE("the humanoid falls and comes to rest") {
    const Simulation simulation = ran(loadScene(pathOf(kHumanoid)), 10);
    const double height = poseOf(simulation, "torso").position.z;
    CHECK((height > 0.06 && height < 0.4));
    CHECK(fastest(simulation) < 1e-3);
}

TEST_CASE("all the dominoes go down") {
    const Simulation simulation = ran(loadScene(pathOf(kDominoes)), 10);
    int down = 0;
    for (BodyIndex i = 0; i < 96; ++i) {
        const Quat turn = simulation.model().bodies[i].originPose(simulation.poses()[i]).orientation;
        down += rotate(turn, {0, 0, 1}).z < std::sqrt(0.5) ? 1 : 0;
    }
    CHECK(down == 96);
}
