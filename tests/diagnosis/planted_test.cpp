// The four faults that users meet most, as built in and in seeded variants. A cure is judged from the poses.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cmath>
#include <format>

#include "engine/arm/arm.h"
#include "engine/model/joint_reading.h"
#include "tests/diagnosis/watched.h"
#include "tests/engine/worlds.h"

namespace jostle::test {
namespace {

/// Spread evenly over the decades.
double anyOf(Random& random, double low, double high) {
    return std::exp(random.between(std::log(low), std::log(high)));
}

BodyIndex addNamed(Model& model, BodySpec spec) {
    spec.name = std::format("part{}", 7 * model.bodies.size() % 11);
    return model.addBody(spec);
}

void checkHeavyOnLight(Watched& run, BodyIndex heavy, double lightEdge, const std::string& ratio) {
    const double height = run.position(heavy).z;
    run.runTo(1.5);
    INFO(run.log());
    const Event& cap = run.first(EventKind::IterationCap);
    CHECK(cap.body == heavy);
    CHECK(cap.cause == "mass_ratio");
    CHECK(cites(cap, "mass ratio " + ratio));
    CHECK(cites(cap, "stopped at the iteration cap"));
    const Event& sunk = run.first(EventKind::DeepPenetration);
    CHECK(sunk.cause == "mass_ratio");
    REQUIRE(height - run.position(heavy).z > 0.2 * lightEdge);
    REQUIRE(cap.remedies.size() >= 2);
    for (const Remedy& remedy : cap.remedies) {
        const Watched fork = run.trying(cap, remedy);
        INFO(remedy.text << "\n" << fork.log());
        CHECK(std::abs(height - fork.position(heavy).z) < 0.1 * lightEdge);
        CHECK(fork.count(EventKind::DeepPenetration) == 0);
    }
}

/// The shot begins on the side of the wall where x is less.
void checkThinWall(Watched& run, BodyIndex shot, BodyIndex wall) {
    run.runTo(0.3);
    INFO(run.log());
    REQUIRE(run.position(shot).x > run.position(wall).x);
    REQUIRE(run.events.size() == 1);
    const Event& event = run.first(EventKind::Tunnelling);
    CHECK((event.body == shot && event.other == wall));
    CHECK(event.cause == "continuous_off");
    REQUIRE(!event.remedies.empty());
    for (const Remedy& remedy : event.remedies) {
        const Watched fork = run.trying(event, remedy);
        INFO(remedy.text << "\n" << fork.log());
        CHECK(fork.position(shot).x < fork.position(wall).x);
        CHECK(fork.count(EventKind::Tunnelling) == 0);
    }
}

/// `follower` goes with the jaws, and the object should stay within `play` of its height from the slip on.
void checkWeakGrip(const Watched& run, BodyIndex object, BodyIndex follower, double play) {
    INFO(run.log());
    const Event& event = run.first(EventKind::SlipOnset);
    CHECK(event.body == object);
    CHECK(event.cause == "weak_grip");
    CHECK(event.contact.has_value());
    const auto slipIn = [&](const Watched& branch) {
        const std::vector<BodyInfo>& info = branch.simulation.model().info;
        const double atStart = info[follower].initialPose.position.z - info[object].initialPose.position.z;
        return branch.position(follower).z - branch.position(object).z - atStart;
    };
    REQUIRE(slipIn(run) > 5 * play);
    REQUIRE(!event.remedies.empty());
    for (const Remedy& remedy : event.remedies) {
        const Watched fork = run.trying(event, remedy);
        INFO(remedy.text << "\n" << fork.log());
        CHECK(std::abs(slipIn(fork)) < play);
        CHECK(fork.count(EventKind::SlipOnset) == 0);
    }
}

double angleOf(const Watched& run, int joint) {
    const Simulation& simulation = run.simulation;
    return readJoint(simulation.model().joints[joint], simulation.jointStates()[joint], simulation.poses(),
                     simulation.velocities())
        .position.x;
}

/// The joint should end at `angle`.
void checkWeakMotor(const Watched& run, int joint, double angle) {
    INFO(run.log());
    const Event& event = run.first(EventKind::SaturatedMotor);
    CHECK(event.joint == joint);
    CHECK(event.body == run.simulation.model().joints[joint].b);
    CHECK(event.cause == "torque_limit");
    REQUIRE(std::abs(angleOf(run, joint) - angle) > 0.1);
    REQUIRE(!event.remedies.empty());
    const Watched fork = run.trying(event, event.remedies.front());
    INFO(fork.log());
    CHECK(std::abs(angleOf(fork, joint) - angle) < 0.01);
    CHECK(fork.count(EventKind::SaturatedMotor) == 0);
}

}  // namespace

TEST_CASE("The baseline on heavy_on_light is blamed on the mass ratio") {
    Watched run(loadScene("heavy_on_light").model, paramsFor(SolverKind::Baseline));
    const std::vector<Body>& bodies = run.simulation.model().bodies;
    const auto heavy = static_cast<BodyIndex>(std::ranges::max_element(bodies, {}, &Body::mass) - bodies.begin());
    checkHeavyOnLight(run, heavy, 0.2, "2000:1");
}

TEST_CASE("Any heavy body on light ones is blamed on the mass ratio") {
    const unsigned seed = GENERATE(range(1U, 9U));
    CAPTURE(seed);
    Random random(seed);
    const double edge = anyOf(random, 0.04, 0.6), mass = anyOf(random, 0.01, 50),
                 ratio = std::round(anyOf(random, 400, 5000));
    const int lights = 2 + static_cast<int>(seed % 3);
    Model model = onFloor(random.between(0.4, 0.9));
    addNamed(model, body(cube(edge), 10 * mass * ratio, {9 * edge, 0, edge / 2}));  // Heavier still, and blameless.
    const BodyIndex heavy =
        addNamed(model, body(Shape::box({1.6 * edge, 1.3 * edge, edge}), mass * ratio, {0, 0, (lights + 0.5) * edge}));
    for (int i = 0; i < lights; ++i) {
        addNamed(model, body(cube(edge), mass, {random.between(0, 0.02) * edge, 0, (i + 0.5) * edge}));
    }
    Watched run(model, paramsFor(SolverKind::Baseline));
    checkHeavyOnLight(run, heavy, edge, std::format("{}:1", ratio));
}

TEST_CASE("thin_wall without continuous collision tunnels, and with it is quiet") {
    Scene scene = loadScene("thin_wall");
    scene.params.solver = GENERATE(SolverKind::Baseline, SolverKind::Optimizer);
    CHECK(Watched(scene).runTo(0.5).log().empty());
    scene.params.continuous = false;
    Watched run(scene);
    checkThinWall(run, run.body("shot"), run.body("wall"));
}

TEST_CASE("Any shot through any wall is seen, and one that passes beside it is not") {
    const unsigned seed = GENERATE(range(1U, 13U));
    CAPTURE(seed);
    Random random(seed);
    const double size = anyOf(random, 0.005, 0.2), way = size * anyOf(random, 12, 100);
    const std::array shapes{Shape::sphere(size), cube(size), Shape::capsule(size / 2, size)};
    Model model = emptySpace();
    const Twist velocity{{way / model.dt, 0, 0}, {}};
    const BodyIndex shot =
        addNamed(model, body(shapes.at(seed % 3), anyOf(random, 0.001, 10), {}, velocity, random.orientation()));
    addNamed(model, body(Shape::sphere(size), 1, {0, 22 * size, 0}, velocity));
    const Shape slab = Shape::box({size * random.between(0.05, 1), 40 * size, 40 * size});
    const BodyIndex wall =
        addNamed(model, body(slab, seed % 4 == 0 ? 1000 : 0, {way * (3 + random.between(0.3, 0.7)), 0, 0}));
    Params params = paramsFor(seed % 2 == 0 ? SolverKind::Baseline : SolverKind::Optimizer);
    params.continuous = false;
    Watched run(model, params);
    checkThinWall(run, shot, wall);
}

TEST_CASE("weak_grip holds until the hand accelerates") {
    Watched run(loadScene("weak_grip"));
    CHECK(run.runTo(2.6).log().empty());
    checkWeakGrip(run.runTo(4), run.body("bottle"), run.body("left_finger"), 0.002);
    CHECK(run.first(EventKind::SlipOnset).explanation.find("accelerates") != std::string::npos);
}

TEST_CASE("Any grip that is too weak for the weight is blamed, and one that is enough is quiet") {
    const unsigned seed = GENERATE(range(1U, 9U));
    CAPTURE(seed);
    Random random(seed);
    const double size = anyOf(random, 0.02, 0.4), mass = anyOf(random, 0.02, 30), friction = random.between(0.3, 1);
    const double share = random.between(0.5, 0.95);
    const auto gripping = [&](double force) {
        Model model = emptySpace(friction);
        model.gravity = {0, 0, -kGravity};
        addNamed(model, body(seed % 2 == 0 ? cube(size) : Shape::sphere(size / 2), mass, {}));
        for (const double side : {-1, 1}) {
            const bool fixed = side < 0 && seed % 3 == 0;
            const BodyIndex jaw = addNamed(
                model, body(Shape::box({size / 4, size, 3 * size}), fixed ? 0 : mass / 3, {side * 0.625 * size, 0, 0}));
            if (fixed) continue;
            JointDrive drive;
            drive.motor =
                seed % 4 < 2 ? Motor{MotorMode::Torque, {force, 0, 0}} : Motor{MotorMode::Velocity, {1, 0, 0}, force};
            model.addJoint({JointType::Slider, kWorld, jaw, {}, {}, {-side, 0, 0}, drive});
        }
        return Watched(model, {}).runTo(1);
    };
    const double needed = mass * kGravity / (2 * friction);
    const Watched weak = gripping(share * needed);
    checkWeakGrip(weak, 0, 1, 0.02 * size);
    CHECK(weak.count(EventKind::SlipOnset) == 1);
    const Watched firm = gripping(1.1 * needed);
    INFO(firm.log());
    CHECK(std::ranges::all_of(firm.events, [](const Event& event) { return event.cause == "gripping"; }));
}

TEST_CASE("A grip that never holds is blamed too") {
    Model model = onFloor();
    const BodyIndex can = model.addBody(body(Shape::box({0.06, 0.06, 0.2}), 1, {0, 0, 0.1}));
    BodySpec rising = body(cube(0.02), 0, {0, 0.2, 0.05}, {{0, 0, 0.1}, {}});
    rising.kinematic = true;
    const BodyIndex hand = model.addBody(rising);
    for (const double side : {-1, 1}) {
        const BodyIndex jaw = model.addBody(body(cube(0.03), 0.2, {side * 0.065, 0, 0.05}, rising.velocity));
        JointDrive drive;
        drive.motor = {MotorMode::Torque, {4, 0, 0}};
        model.addJoint({JointType::Slider, hand, jaw, {}, {}, {-side, 0, 0}, drive});
    }
    Watched run(model, {});
    run.runTo(1);
    INFO(run.log());
    const Event& event = run.first(EventKind::SlipOnset);
    CHECK((event.body == can && event.cause == "weak_grip"));
    CHECK(run.position(can).z < 0.11);
    REQUIRE(!event.remedies.empty());
    for (const Remedy& remedy : event.remedies) CHECK(run.trying(event, remedy).position(can).z > 0.18);
}

TEST_CASE("The arm's grip, made too weak, is blamed and cured") {
    Watched run(loadScene("arm"));
    const BodyIndex steel = run.body("steel");
    const double height = run.position(steel).z;
    // The task passes over what is plainly too heavy, so the weakest grip is set in the air.
    const bool aloft = GENERATE(false, true);
    while (aloft && run.position(steel).z < height + 0.03 && run.simulation.time() < 8)
        run.runTo(run.simulation.time() + 0.1);
    run.take(Edit{SetGripForce{0, aloft ? 2.0 : 6.0}});
    while (run.events.empty() && run.simulation.time() < 8) run.runTo(run.simulation.time() + 0.1);
    run.runTo(run.simulation.time() + 0.8);
    INFO(run.log());
    const Event& event = run.first(EventKind::SlipOnset);
    CHECK(event.body == steel);
    CHECK(event.cause == "weak_grip");
    CHECK(run.position(steel).z < height + 0.01);
    REQUIRE(!event.remedies.empty());
    for (const Remedy& remedy : event.remedies) {
        const Watched fork = run.trying(event, remedy);
        INFO(remedy.text);
        CHECK(fork.position(steel).z > height + 0.05);
        CHECK_THAT(fork.log(), Catch::Matchers::Equals(""));
    }
}

TEST_CASE("The arm with a torque limit too low is blamed at that joint") {
    const Scene scene = loadScene("arm");
    const auto [name, limit] = GENERATE(std::pair("shoulder_lift", 8.0), std::pair("elbow_flex", 5.0));
    CAPTURE(name);
    const std::vector<std::string>& names = scene.model.jointNames;
    const auto joint = static_cast<int>(
        std::ranges::find_if(names, [&](const std::string& it) { return it.ends_with(name); }) - names.begin());
    JointDrive drive = scene.model.joints.at(joint).drive;
    drive.motor.maxEffort = limit;
    Watched sound(scene), run(scene);
    CHECK_THAT(sound.runTo(1.5).log(), Catch::Matchers::Equals(""));
    run.take(Edit{SetJointDrive{joint, drive}});
    checkWeakMotor(run.runTo(1.5), joint, angleOf(sound, joint));
}

TEST_CASE("Any arm is blamed at its weak joint, with the torque that statics asks for") {
    const unsigned seed = GENERATE(range(1U, 9U));
    CAPTURE(seed);
    Random random(seed);
    const double length = anyOf(random, 0.1, 1.5), mass = anyOf(random, 0.05, 40), share = random.between(0.4, 0.9);
    const int links = 3, weak = static_cast<int>(seed % links);
    const auto holding = [&](int joint) { return mass * kGravity * length * (links - joint) * (links - joint) / 2; };
    Model model = emptySpace();
    model.gravity = {0, 0, -kGravity};
    for (int i = 0; i < links; ++i) {
        const BodyIndex link =
            addNamed(model, body(Shape::box({length, length / 6, length / 6}), mass, {(i + 0.5) * length, 0, 0}));
        JointSpec joint{JointType::Hinge, i == 0 ? kWorld : link - 1, link, {i * length, 0, 0}, {}, {0, 1, 0}};
        joint.drive.motor = {MotorMode::Position, {}, (i == weak ? share : 4) * holding(i)};
        joint.reduced = seed % 2 == 0;
        model.addJoint(joint);
    }
    Watched run(model, {});
    checkWeakMotor(run.runTo(0.8), weak, 0);
    const std::string needs = run.first(EventKind::SaturatedMotor).evidence.front();
    CAPTURE(needs);
    REQUIRE(needs.starts_with("it needs "));
    const double prefix = needs.find(" kN·m to") != std::string::npos   ? 1e3
                          : needs.find(" mN·m to") != std::string::npos ? 1e-3
                                                                        : 1;
    CHECK(std::abs(prefix * std::stod(needs.substr(9)) / holding(weak) - 1) < 0.15);
}

}  // namespace jostle::test
