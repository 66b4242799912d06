#include <cmath>

#include "tests/engine/solver/mechanism.h"

using namespace jostle;
using namespace jostle::test;

namespace {

constexpr Vec3 kY{0, 1, 0}, kZ{0, 0, 1};

/// Two unlike bodies that tumble through space as one, joined by a joint of `type`, and then pushed apart.
Model tumblingPair(JointType type, unsigned seed) {
    Random random(seed);
    Model model = emptySpace();
    const Vec3 spin = random.vector(3);
    for (const double x : {-0.3, 0.3}) {
        const Vec3 position = Vec3{x, 0, 0} + random.vector(0.1);
        const Twist velocity{cross(spin, position) + random.vector(0.3), spin + random.vector(2)};
        model.addBody(body(Shape::box(Vec3{0.3, 0.3, 0.3} + random.vector(0.2)), random.between(1, 5), position,
                           velocity, random.orientation()));
    }
    model.addJoint(
        {type, 0, 1, Vec3{-0.2, 0, 0} + random.vector(0.1), Vec3{0.3, 0, 0} + random.vector(0.1), random.vector(1)});
    return model;
}

}  // namespace

TEST_CASE("Every joint holds two tumbling bodies, and keeps their momenta and energy") {
    using enum JointType;
    const JointType type = GENERATE(Ball, Hinge, Slider, Fixed, Distance);
    const unsigned seed = GENERATE(1, 2, 3);
    CAPTURE(type, seed);
    Simulation simulation(tumblingPair(type, seed));
    const Totals start = totalsOf(simulation);
    simulation.step();  // The joint takes up the velocities that it forbids.
    const double energy = totalsOf(simulation).energy;
    double worst = 0;
    for (int i = 0; i < 300; ++i) {
        simulation.step();
        worst = std::max(worst, worstJointError(simulation));
    }
    const Totals end = totalsOf(simulation);
    CHECK(worst < 1e-4);
    CHECK(norm(end.momentum - start.momentum) < 1e-4);
    CHECK(norm(end.angularMomentum - start.angularMomentum) < 0.02 * norm(start.angularMomentum));
    CHECK_THAT(end.energy, WithinRel(energy, 0.01));
}

TEST_CASE("The baseline holds every joint too") {
    using enum JointType;
    Simulation simulation(tumblingPair(GENERATE(Ball, Hinge, Slider, Fixed, Distance), 1),
                          paramsFor(SolverKind::Baseline));
    const double energy = totalsOf(simulation).energy;
    run(simulation, 300);
    CHECK(worstJointError(simulation) < 0.02);
    CHECK(totalsOf(simulation).energy < energy);
}

TEST_CASE("A door on a leaning hinge swings with the period of its closed form") {
    const double lean = 0.3, width = 0.8;
    const Quat tilt = fromRotationVector({0, lean, 0}), open = tilt * fromRotationVector(0.05 * kZ);
    Model model = underGravity();
    model.addBody(body(Shape::box({width, 0.001, 2}), 20, rotate(open, {width / 2, 0, 0}), {}, open));
    model.addJoint(hinge(kWorld, 0, {}, rotate(tilt, kZ)));
    Simulation simulation(model);
    const double frequency = std::sqrt(1.5 * kGravity * std::sin(lean) / width);
    for (int i = 0; i < 600; ++i) {
        simulation.step();
        REQUIRE_THAT(reading(simulation).position.x + 0.05,
                     WithinAbs(0.05 * std::cos(frequency * simulation.time()), 6e-4));
    }
}

TEST_CASE("A bead on a turning rod moves out as the hyperbolic cosine") {
    const double rate = 2, start = 0.1;
    Model model = emptySpace();
    BodySpec arm = body(Shape::box({2, 0.02, 0.02}), 0, {}, {{}, rate * kZ});
    arm.kinematic = true;
    model.addBody(arm);
    model.addBody(body(cube(0.05), 1, {start, 0, 0}, {rate * start * kY, rate * kZ}));
    model.addJoint(slider(0, 1, {1, 0, 0}));
    Simulation simulation(model);
    run(simulation, 90);
    CHECK_THAT(start + reading(simulation).position.x, WithinRel(start * std::cosh(rate * 1.5), 0.01));
    CHECK(worstJointError(simulation) < 1e-4);
    // The Coriolis force, half a step ago.
    CHECK_THAT(norm(simulation.jointStates()[0].force),
               WithinRel(2 * rate * rate * start * std::sinh(rate * (1.5 - model.dt / 2)), 0.02));
}

TEST_CASE("A cantilever of welded bars does not sag, and its root carries the weight and its moment") {
    const double load = GENERATE(1.0, 1000.0);
    constexpr int kBars = 20;
    Model model = underGravity();
    for (int i = 0; i < kBars; ++i) {
        model.addBody(bar({0.1 * i, 0, 0}, {0.1 * (i + 1), 0, 0}, i + 1 < kBars ? 1 : load));
        model.addJoint({JointType::Fixed, i - 1, i});
    }
    Simulation simulation(model);
    run(simulation, 180);
    CHECK(drift(simulation) < 2e-5);
    const JointState& root = simulation.jointStates()[0];  // It is anchored at the first bar's middle.
    CHECK_THAT(root.force.z, WithinRel((kBars - 1 + load) * kGravity, 1e-3));
    CHECK_THAT(-root.torque.y, WithinRel(0.1 * (18 * 19 / 2.0 + 19 * load) * kGravity, 1e-3));
}

TEST_CASE("Light beads on rods swing a heavy weight without stretching or running down") {
    const double ratio = GENERATE(1.0, 100.0);
    constexpr int kBeads = 8;
    Model model = underGravity();
    const auto at = [](int i) { return 0.15 * i * Vec3{0.6, 0, -0.8}; };
    for (int i = 0; i < kBeads; ++i) {
        model.addBody(body(Shape::sphere(0.02), i + 1 < kBeads ? 1 : ratio, at(i + 1)));
        model.addJoint(rod(i - 1, i, at(i), at(i + 1)));
    }
    Simulation simulation(model);
    const double start = totalsOf(simulation).energy, swing = -start / 4;  // It can fall by a quarter of its depth.
    double worst = 0, energyError = 0;
    for (int i = 0; i < 600; ++i) {
        simulation.step();
        worst = std::max(worst, worstJointError(simulation));
        energyError = std::max(energyError, std::abs(totalsOf(simulation).energy - start));
    }
    CHECK(worst < 1e-4);
    CHECK(energyError < 0.03 * swing);
}

TEST_CASE("A motor turns a slider-crank, whose piston follows the geometry") {
    const SolverKind solver = GENERATE(SolverKind::Optimizer, SolverKind::Baseline);
    const double crank = 0.2, link = 0.6, rate = 3;
    Model model = underGravity();
    model.addBody(bar({}, {crank, 0, 0}, 1));
    model.addBody(bar({crank, 0, 0}, {crank + link, 0, 0}, 1));
    model.addBody(body(cube(0.1), 3, {crank + link, 0, 0}));
    model.addJoint(hinge(kWorld, 0, {}, kY, driven(MotorMode::Velocity, {rate, 0, 0}, 500)));
    model.addJoint(hinge(0, 1, {crank, 0, 0}, kY));
    model.addJoint(hinge(1, 2, {crank + link, 0, 0}, kY));  // Three of the loop's constraints are redundant.
    model.addJoint(slider(kWorld, 2, {1, 0, 0}));
    Simulation simulation(model, paramsFor(solver));
    const double tolerance = solver == SolverKind::Optimizer ? 1e-4 : 0.02;
    double worst = 0;
    for (int i = 0; i < 600; ++i) {
        simulation.step();
        const double angle = reading(simulation).position.x;
        const double piston = crank * std::cos(angle) + std::sqrt(link * link - std::pow(crank * std::sin(angle), 2));
        worst = std::max(worst, std::abs(simulation.poses()[2].position.x - piston));
    }
    CHECK(worst < tolerance);
    CHECK_THAT(reading(simulation).position.x, WithinRel(rate * 10, tolerance));
}

TEST_CASE("A parallelogram of hinges swings like a pendulum, with its top bar level") {
    const Vec3 foot{std::sin(0.8), 0, -std::cos(0.8)}, span{1, 0, 0};
    Model model = underGravity();
    model.addBody(bar({}, foot, 1));
    model.addBody(bar(span, span + foot, 1));
    model.addBody(bar(foot, span + foot, 50));
    for (int i = 0; i < 2; ++i) {
        model.addJoint(hinge(kWorld, i, 1.0 * i * span, kY));
        model.addJoint(hinge(i, 2, 1.0 * i * span + foot, kY));
    }
    Simulation simulation(model);
    const double start = totalsOf(simulation).energy;
    for (int i = 0; i < 600; ++i) {
        simulation.step();
        REQUIRE(worstJointError(simulation) < 5e-5);
        REQUIRE(norm(simulation.velocities()[2].angular) < 1e-3);
        REQUIRE_THAT(totalsOf(simulation).energy, WithinAbs(start, 0.01 * 51 * kGravity * (1 - std::cos(0.8))));
    }
}

TEST_CASE("A gyroscope precesses at its weight's moment over its angular momentum, and stays up") {
    const double spin = 150, arm = 0.1, edge = 0.3, moment = edge * edge / 6;
    const double precession = kGravity * arm / (moment * spin);
    Model model = underGravity();
    model.addBody(body(Shape::box({0.02, edge, edge}), 1, {arm, 0, 0}, {precession * arm * kY, {spin, 0, precession}}));
    model.addBallJoint(kWorld, 0, {});
    Simulation simulation(model);
    run(simulation, 300);
    const Vec3& position = simulation.poses()[0].position;
    CHECK_THAT(std::atan2(position.y, position.x), WithinRel(5 * precession, 0.02));
    CHECK(std::abs(position.z) < 0.02 * arm);
}

TEST_CASE("A hinged bar bounces off a stop with e times its angular speed") {
    const double restitution = GENERATE(0.5, 1.0), stop = GENERATE(0.4, 0.9);
    Model model = emptySpace(0, restitution);
    model.addBody(body(Shape::box({1, 0.02, 0.02}), 1, {0.5, 0, 0}, {kY, 2.0 * kZ}));
    model.addBody(body(Shape::sphere(0.05), 0, {stop, 0.2, 0}));
    model.addJoint(hinge(kWorld, 0, {}, kZ));
    Simulation simulation(model);
    run(simulation, 30);
    CHECK_THAT(reading(simulation).speed.x, WithinRel(-2 * restitution, 0.01));
}

TEST_CASE("A cradle on strings sends one ball out for one ball in") {
    Model model = underGravity(0, 1);
    for (int i = 0; i < 5; ++i) {
        const Vec3 top{0.1001 * i, 0, 0}, ball = top + (i == 0 ? Vec3{-0.3, 0, -0.4} : Vec3{0, 0, -0.5});
        model.addJoint(rod(kWorld, model.addBody(body(Shape::sphere(0.05), 1, ball)), top, ball));
    }
    Simulation simulation(model);
    double highest = -1;
    for (int i = 0; i < 55; ++i) {
        simulation.step();
        highest = std::max(highest, simulation.poses()[4].position.z);
    }
    CHECK_THAT(highest, WithinAbs(-0.4, 0.003));
    for (int i = 0; i < 4; ++i) CHECK(norm(simulation.velocities()[i].linear) < 0.03);
}

TEST_CASE("A net of rods or ropes catches a heavy ball and gains no energy") {
    const JointDrive drive = GENERATE(JointDrive{}, limited(0, 0.105));
    constexpr int kAcross = 7;
    const auto at = [](int i) { return 0.1 * cast<double>(Vector3<int>{i % kAcross, i / kAcross, 0}); };
    const auto atEdge = [](int i) { return i % (kAcross - 1) == 0; };
    Model model = underGravity();
    for (int i = 0; i < kAcross * kAcross; ++i) {
        model.addBody(body(Shape::sphere(0.03), atEdge(i % kAcross) && atEdge(i / kAcross) ? 0 : 0.05, at(i)));
        if (i % kAcross > 0) model.addJoint(rod(i - 1, i, at(i - 1), at(i), drive));
        if (i >= kAcross) model.addJoint(rod(i - kAcross, i, at(i - kAcross), at(i), drive));
    }
    const BodyIndex ball = model.addBody(body(Shape::sphere(0.2), 5, {0.31, 0.28, 0.8}));
    Simulation simulation(model);
    run(simulation, 60);
    const double caught = totalsOf(simulation).energy;
    for (int i = 0; i < 240; ++i) {
        simulation.step();
        REQUIRE(totalsOf(simulation).energy < caught + 1);  // Of the 30 J that the ball came with.
    }
    CHECK(simulation.poses()[ball].position.z > -0.2);
    CHECK(worstJointError(simulation) < 1e-3);
}
