#include "tests/engine/control/rigs.h"

using namespace jostle;
using namespace jostle::test;

namespace {

constexpr int kSettling = 120;

/// Steps until `expected` bodies have had time to fall asleep.
Simulation settled(const Model& model, int expected, SolverKind solver = SolverKind::Optimizer) {
    Simulation simulation(model, withSleep(solver));
    run(simulation, kSettling - 1);
    REQUIRE(simulation.step().sleepingBodies == expected);
    return simulation;
}

/// How far sleeping takes any body from where it would be without [m], if `edit` comes once `sleepers` are asleep.
double costOfSleep(const Model& model, int sleepers, const Edit& edit, int steps) {
    Simulation slept = settled(model, sleepers), awake(model);
    run(awake, kSettling);
    for (Simulation* simulation : {&slept, &awake}) {
        simulation->apply(edit);
        run(*simulation, steps);
    }
    REQUIRE(drift(awake) > 0.02);
    double most = 0;
    for (std::size_t i = 0; i < awake.poses().size(); ++i) {
        most = std::max(most, norm(slept.poses()[i].position - awake.poses()[i].position));
    }
    return most;
}

bool everSleeps(const Model& model, int steps) {
    Simulation simulation(model, withSleep());
    for (int i = 0; i < steps; ++i) {
        if (simulation.step().sleepingBodies > 0) return true;
    }
    return false;
}

Model column(int count) {
    Model model = onFloor();
    addColumn(model, {}, count);
    return model;
}

/// A bob on a hinge about y at the origin, `angle` from hanging down.
Model pendulum(double length, double angle, const JointDrive& drive = {}) {
    Model model;
    model.addBody(body(Shape::sphere(0.05), 1, {length * std::sin(angle), 0, -length * std::cos(angle)}));
    model.addJoint({.type = JointType::Hinge, .b = 0, .axis = {0, 1, 0}, .drive = drive});
    return model;
}

Path waitThenGo(const Vec3& from, const Vec3& to, double seconds) {
    return {{{kSettling / 60.0, {from, {}}}, {kSettling / 60.0 + seconds, {to, {}}}}, false, false};
}

}  // namespace

TEST_CASE("Nothing sleeps unless it is asked to, nor before its time") {
    Simulation plain(column(2));
    run(plain, 120);
    CHECK((plain.step().sleepingBodies == 0 && !plain.asleep(1)));

    Params params = withSleep();
    params.sleepTime = 2;
    Simulation patient(column(2), params);
    while (!patient.asleep(1) && patient.time() < 10) patient.step();
    CHECK((patient.time() >= 2 && patient.time() < 4));
}

TEST_CASE("A stack sleeps whole, stays put, and still shows its forces") {
    Model slabs = onFloor();
    for (int i = 0; i < 3; ++i) slabs.addBody(body(Shape::box({1, 1, 0.2}), 1, {0, 0, 0.1 + 0.2 * i}));
    Simulation simulation = settled(slabs, 3, eitherSolver());
    const std::uint64_t hash = simulation.stateHash();
    run(simulation, 30);
    const StepReport report = simulation.step();
    CHECK((report.sleepingBodies == 3 && report.solve.contacts == 0 && report.solve.islands == 0));
    CHECK((simulation.asleep(3) && !simulation.asleep(0)));
    CHECK(simulation.stateHash() == hash);

    simulation.apply(AddBody{body(cube(0.2), 5, {3, 0, 0.1})});
    run(simulation, 5);
    CHECK(simulation.asleep(1));
    std::vector<ContactRecord> contacts;
    simulation.contacts(contacts);
    CHECK(std::ranges::is_sorted(contacts, {}, [](const ContactRecord& c) { return std::tuple(c.a, c.b, c.point); }));
    double onFloor = 0;
    for (const ContactRecord& contact : contacts) onFloor += contact.a == 0 ? contact.force.z : 0;
    CHECK_THAT(onFloor, WithinRel(8 * kGravity, 1e-3));
}

TEST_CASE("A tall stack wakes without a jolt") {
    // The baseline's ten sweeps cannot find these forces afresh, so only a kept warm start passes.
    Simulation simulation(column(12), withSleep());
    run(simulation, 360);
    REQUIRE(simulation.asleep(12));
    simulation.setParams(paramsFor(SolverKind::Baseline));
    CHECK_FALSE(simulation.asleep(12));
    simulation.step();
    for (const Twist& velocity : simulation.velocities()) CHECK(norm(velocity.linear) < 1e-4);
}

TEST_CASE("A blow passes down a row of sleepers in the step in which it lands") {
    // With a gap of 1 cm each ball is an island of its own.
    const double gap = GENERATE(0.0, 0.01);
    Model model = emptySpace(0, 1);
    for (int i = 0; i < 3; ++i) model.addBody(body(Shape::sphere(0.05), 1, {i * (0.1 + gap), 0, 0}));
    Simulation simulation = settled(model, 3);
    simulation.apply(AddBody{body(Shape::sphere(0.05), 1, {-0.61, 0, 0}, {{6, 0, 0}, {}})});
    for (int step = 0; step < 12; ++step) {
        simulation.step();
        REQUIRE_THAT(totalsOf(simulation).momentum.x, WithinRel(6, 1e-6));
    }
    CHECK_THAT(simulation.velocities()[2].linear.x, WithinRel(6, 1e-4));
}

TEST_CASE("After any cause, sleepers move as if they had never slept") {
    SECTION("a thrown ball") {
        const BodySpec ball = body(Shape::sphere(0.05), 2, {-1, 0, 0.55}, {{8, 0, 0}, {}});
        CHECK(costOfSleep(column(3), 3, AddBody{ball}, 15) < 1e-3);
    }
    SECTION("a body added inside") {
        CHECK(costOfSleep(column(1), 1, AddBody{body(cube(0.2), GENERATE(0, 1), {0.15, 0, 0.1})}, 20) < 1e-4);
    }
    SECTION("the support knocked away") {
        CHECK(costOfSleep(column(2), 2, SetVelocity{1, {{9, 0, 0}, {}}}, 20) < 1e-3);
    }
    SECTION("a grab") { CHECK(costOfSleep(column(2), 2, Grab{1, {}, {0, 0, 0.5}}, 10) < 1e-4); }
    SECTION("gravity") { CHECK(costOfSleep(column(2), 2, SetGravity{{0, 0, 1}}, 30) < 1e-4); }
    SECTION("a material") {
        Model slope = column(1);
        slope.gravity.x = 3;
        CHECK(costOfSleep(slope, 1, SetMaterial{0, 0.1, 0}, 30) < 1e-4);
    }
    SECTION("a drive") {
        JointDrive brake;
        brake.friction = 100;
        CHECK(costOfSleep(pendulum(1, 1, brake), 1, SetJointDrive{0, {}}, 30) < 1e-4);
    }
    SECTION("spheres") {
        Model hanging;
        hanging.addBody(body(Shape::sphere(0.05), 1, {0, 0, -0.5}));
        hanging.addJoint({.type = JointType::SphereOnSphere, .b = 0, .spheres = {{}, {}, 0.4, 0.1}});
        CHECK(costOfSleep(hanging, 1, SetSpheres{0, {{}, {}, 0.5, 0.1}}, 60) < 1e-4);
    }
    SECTION("a platform that is set going") {
        Model model = onPlatform({});
        addColumn(model, {}, 2);
        CHECK(costOfSleep(model, 2, SetVelocity{0, {GENERATE(Vec3{0.2, 0, 0}, Vec3{0, 0, -50}), {}}}, 20) < 1e-4);
    }
    SECTION("a path that takes a support away, or pulls on a joint") {
        Model model = onPlatform({}, waitThenGo({0, 0, -0.1}, {0, 0, -9}, 0.1));
        addColumn(model, {}, 2);
        model.addBallJoint(0, model.addBody(body(cube(0.1), 1, {3, 0, -1})), {3, 0, 0});
        CHECK(costOfSleep(model, 3, Release{}, 5) < 1e-3);
    }
    SECTION("a pusher from afar") {
        Model model = column(1);
        model.addBody(
            kinematic(cube(0.2), {-0.5, 0, 0.1}, {}, waitThenGo({-0.5, 0, 0.1}, {1, 0, 0.1}, GENERATE(0.05, 1))));
        CHECK(costOfSleep(model, 1, Release{}, 30) < 1e-3);
    }
}

TEST_CASE("Only the island that is disturbed wakes, and it sleeps again") {
    Model model = column(2);
    const BodyIndex other = addColumn(model, {1, 0, 0}, 2);
    Simulation simulation = settled(model, 4);
    simulation.apply(SetVelocity{other, {{0.05, 0, 0}, {}}});
    CHECK((simulation.asleep(1) && !simulation.asleep(other - 1)));
    CHECK(simulation.step().sleepingBodies == 2);
    run(simulation, kSettling);
    CHECK(simulation.step().sleepingBodies == 4);
}

TEST_CASE("A held body stays awake, and falls when it is let go") {
    Simulation simulation = settled(column(1), 1);
    simulation.apply(Grab{1, {}, {0, 0, 1}});
    run(simulation, 300);
    simulation.apply(Release{});
    run(simulation, 60);
    CHECK_THAT(simulation.poses()[1].position.z, WithinAbs(0.1, 1e-4));
}

TEST_CASE("What is slow but not at rest stays awake") {
    SECTION("a pendulum at the top of its swing") {
        // The second never reaches the sleep speed, and takes nine seconds for a swing.
        CHECK_FALSE(everSleeps(pendulum(1, 1), 600));
        CHECK_FALSE(everSleeps(pendulum(20, 3e-4), 1200));
    }
    SECTION("a ball at its apex, in the weakest gravity") {
        Model model = emptySpace();
        model.gravity.z = -1e-5;
        model.addBody(body(Shape::sphere(0.1), 1, {}, {{0, 0, 2e-5}, {}}));
        CHECK_FALSE(everSleeps(model, 300));
    }
    SECTION("a body that drifts or spins in space") {
        Model model = emptySpace();
        model.addBody(body(cube(0.1), 1, {}, GENERATE(Twist{{1e-8, 0, 0}, {}}, Twist{{}, {0, 1e-7, 0}})));
        CHECK_FALSE(everSleeps(model, 200));
    }
    SECTION("a ball that rolls slowly") {
        Model model = onFloor();
        model.addBody(body(Shape::sphere(0.1), 1, {0, 0, 0.1}, {{2e-5, 0, 0}, {0, 2e-4, 0}}));
        CHECK_FALSE(everSleeps(model, 200));
    }
    SECTION("a slow motor") {
        JointDrive drive;
        drive.motor =
            GENERATE(Motor{MotorMode::Velocity, {1e-6, 0, 0}}, Motor{MotorMode::Position, {1, 0, 0}, HUGE_VAL, 1e-4});
        CHECK_FALSE(everSleeps(pendulum(0.3, 0, drive), 200));
    }
    SECTION("a crate on a creeping platform") {
        Model model = onPlatform({{1e-7, 0, 0}, {}});
        addColumn(model, {}, 1);
        CHECK_FALSE(everSleeps(model, 200));
    }
}

TEST_CASE("A pencil that is all but balanced on its point falls") {
    const double length = GENERATE(0.15, 3.0), tilt = GENERATE(1e-4, 1e-6);
    const Quat lean = fromRotationVector({0, tilt, 0});
    Model model = onFloor();
    model.addBody(
        body(Shape::capsule(0.004, length), 0.01, Vec3{0, 0, 0.004} + rotate(lean, {0, 0, length / 2}), {}, lean));
    Simulation simulation(model, withSleep());
    run(simulation, 600);
    CHECK(simulation.poses()[1].position.z < 0.005);
}

TEST_CASE("A hanging bob sleeps, and keeps its joint's force") {
    Model model = pendulum(1, 0);
    model.addBody(body(Shape::sphere(0.1), 1, {5, 0, 0}));  // It falls for ever, so the solver keeps running.
    const Simulation simulation = settled(model, 1);
    CHECK_THAT(simulation.jointStates()[0].force.z, WithinRel(kGravity, 1e-4));
}

TEST_CASE("In a heap that is pushed and struck, whatever sleeps would have stayed put anyway") {
    Random random(GENERATE(1, 2, 3));
    Model model = onFloor(random.between(0.2, 0.9), 0.3);
    model.materials[0].rollingResistance = model.materials[0].spinningResistance = 0.005;
    constexpr int kCount = 8;
    for (int i = 1; i <= kCount; ++i) {
        model.addBody({"",
                       random.shape(),
                       random.between(0.2, 5),
                       0,
                       {Vec3{0, 0, 0.5 * i} + random.vector(0.05), random.orientation()},
                       {},
                       {}});
    }
    const Pose back{{-1.5, 0, 0.1}, {}}, forth{{0, 0, 0.1}, {}};
    model.addBody(kinematic(Shape::box({0.1, 2, 0.3}), back.position, {}, {{{5, back}, {7, forth}, {8, back}}}));
    Simulation simulation(model, withSleep());
    int sleepersSeen = 0;
    for (int round = 0; round < 30; ++round) {
        if (round == 19) simulation.apply(AddBody{body(cube(0.15), 3, {2, 0, 0.2}, {{-8, 0, 0}, {}})});
        const Simulation before = simulation;
        Simulation awake = simulation;
        awake.setParams({});
        run(simulation, 30);
        run(awake, 30);
        for (BodyIndex i = 1; i <= kCount; ++i) {
            const Vec3& place = simulation.poses()[i].position;
            if (!before.asleep(i) || place != before.poses()[i].position) continue;
            ++sleepersSeen;
            REQUIRE(norm(awake.poses()[i].position - place) < 0.1 * Params{}.sleepSpeed * 0.5);  // The headway allowed.
        }
    }
    CHECK(sleepersSeen > 10 * kCount);
}

TEST_CASE("A copy with a new workspace goes on bit for bit, through sleep, paths and resistance") {
    Model model = onFloor(0.5, 0.2);
    model.materials[0].rollingResistance = model.materials[0].spinningResistance = 0.01;
    addSwarm(model, 2, 1, {0, 0, 0.45});
    addColumn(model, {4, 0, 0}, 3);
    const BodyIndex hit = addColumn(model, {8, 0, 0}, 2);
    model.addBody(kinematic(cube(0.2), {3.5, 0, 0.1}, {}, waitThenGo({3.5, 0, 0.1}, {4, 0, 0.1}, 1)));
    addChain(model, {-20, 0, 0.1}, 3, 2);
    Simulation kept(model, withSleep(eitherSolver())), renewed = kept;
    int naps = 0, wakings = 0, sleepers = 0;
    for (int step = 0; step < 420; ++step) {
        renewed = Simulation(renewed);
        StepReport report;
        for (Simulation* simulation : {&kept, &renewed}) {
            if (step == 110) simulation->apply(AddBody{body(Shape::sphere(0.1), 3, {8, -1, 0.3}, {{0, 5, 0}, {}})});
            if (step == 260) simulation->apply(Grab{hit, {0.1, 0, 0}, {8, 1, 1}});
            if (step == 280) simulation->apply(Release{});
            if (step == 380) simulation->setParams({});
            report = simulation->step();
        }
        REQUIRE(kept.stateHash() == renewed.stateHash());
        naps += static_cast<int>(report.sleepingBodies > sleepers);
        wakings += static_cast<int>(report.sleepingBodies < sleepers);
        sleepers = report.sleepingBodies;
    }
    CHECK((naps >= 2 && wakings >= 2 && sleepers == 0));
}
