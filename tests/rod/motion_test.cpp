// Rods in a running world, touching nothing.
#include <catch2/generators/catch_generators.hpp>

#include "engine/rod/statics.h"
#include "engine/rod/study/master_curves.h"
#include "tests/engine/worlds.h"
#include "tests/rod/rods.h"

using namespace jostle;
using namespace jostle::test;

namespace {

double energyOf(const Simulation& world) {
    const Model& model = world.model();
    const RodEnergy rods = rodEnergy(model, world.poses(), world.rods());
    double sum = rods.kinetic + rods.potential;
    for (std::size_t i = 0; i < model.bodies.size(); ++i) {
        sum += kineticEnergy(model.bodies[i], world.poses()[i], world.velocities()[i]) -
               model.bodies[i].mass * dot(model.gravity, world.poses()[i].position);
    }
    return sum;
}

/// From the times at which a signal passes through 0 [rad/s].
double frequencyOf(Simulation& world, double seconds, const std::function<double()>& signal) {
    std::vector<double> times;
    double last = signal();
    runFor(world, seconds, [&] {
        const double z = signal();
        if (z * last < 0) times.push_back(world.time() - world.model().dt * z / (z - last));
        last = z;
    });
    REQUIRE(times.size() >= 4);
    return kPi * static_cast<double>(times.size() - 1) / (times.back() - times.front());
}

/// A weightless rod, bent slightly into the mode of that wave number.
Simulation vibrating(const rod::Filament& filament, double wave, double dt) {
    Model model;
    model.gravity = {};
    model.dt = dt;
    Rod rod = rodIn(model, filament, {});
    const double ratio = (std::cosh(wave) + std::cos(wave)) / (std::sinh(wave) + std::sin(wave));
    for (int k = 0; k < filament.knots(); ++k) {
        const double x = wave * (k + (filament.isClothoid() ? 0 : 0.5)) / filament.elements;
        rod.initial[k].y = 0.01 * (std::cosh(x) + std::cos(x) - ratio * (std::sinh(x) + std::sin(x)));
    }
    return withRods(model, {rod});
}

double frequencyUnit(const rod::Filament& filament) {
    return std::sqrt(filament.stiffness().y / filament.massPerLength()) / (filament.length * filament.length);
}

}  // namespace

TEST_CASE("A cantilever that is let go comes to rest in the reference's shape") {
    const Element element = GENERATE(Element::Helix, Element::Clothoid);
    for (const auto& row : rodTable("cantilever.csv")) {
        if (row[0] > 1000 || std::abs(std::remainder(std::log10(row[0]), 1)) > 1e-6) continue;
        CAPTURE(element, row[0]);
        rod::Filament filament = rod::unitRod(row[0], 0, 0.3, element, element == Element::Helix ? 60 : 14);
        filament.damping = std::min(0.4 * std::sqrt(row[0]), 10.0);
        Model model;
        model.gravity = kDown;
        model.dt = 0.25;  // As 1/60 s is for a rod of 4 cm.
        Simulation world = withRods(model, {rodIn(model, filament, {})});
        runFor(world, row[0] < 50 ? 25 : 120);
        CHECK_THAT(-tipOf(world).z / tipOf(world).x, WithinRel(row[3], 0.01));
        CHECK(norm(world.rods().loads[0].clamp.force - filament.mass() * kDown) < 1e-3 * filament.mass());
    }
}

TEST_CASE("A rod vibrates at the reference's first three frequencies") {
    const Element element = GENERATE(Element::Helix, Element::Clothoid);
    const rod::Filament filament = wire(0.3, 0.0005, 4e9, 0, element == Element::Helix ? 30 : 8, element);
    const auto table = rodTable("cantilever_frequencies.csv");
    for (const auto& row : std::span(table).first(3)) {
        const double expected = row[2] * frequencyUnit(filament);
        Simulation world = vibrating(filament, row[1], 0.2 / expected);
        const auto atRoot = [&] { return world.rods().curvatures[0].y; };
        CHECK_THAT(frequencyOf(world, 20 / expected, atRoot), WithinRel(expected, 0.01));
    }
}

TEST_CASE("Damping takes what its relaxation time says, and without it a slow vibration lasts") {
    const double damping = GENERATE(0.0, 0.002);
    const rod::Filament filament = wire(0.3, 0.0005, 4e9, damping, 6, Element::Clothoid);
    const double omega = 3.5160153 * frequencyUnit(filament);
    Simulation world = vibrating(filament, 1.8751041, 1.0 / 60);
    const double before = energyOf(world), seconds = 10 * kPi / omega;
    runFor(world, seconds);
    CHECK_THAT(energyOf(world) / before, WithinRel(std::exp(-damping * omega * omega * seconds), 0.03));
}

TEST_CASE("A curled rod that hangs settles in the reference's shape") {
    for (const auto& row : rodTable("bend_twist_shapes.csv")) {
        CAPTURE(row[1], row[2]);
        const rod::Filament filament = rod::unitRod(row[3], row[1], row[0], Element::Clothoid, row[1] > 10 ? 24 : 12);
        std::vector<Vec3> curvatures = filament.natural;
        REQUIRE(rod::settle(filament, rod::hangingClamp(), kDown, curvatures));
        std::vector<rod::Arc> arcs;
        const Vec3 tip = rod::layArcs(filament, {{}, rod::hangingClamp()}, curvatures, arcs).position;
        CHECK(norm(Vec3{-tip.z, -tip.x, std::abs(tip.y)} - Vec3{row[5], row[6], row[7]}) < 0.01);
        if (row[1] != 8) continue;

        // The same by stepping in time.
        Model model;
        model.gravity = kDown;
        model.dt = 0.1;
        Rod rod = rodIn(model, rod::unitRod(row[3], row[1], row[0], Element::Helix, 32), {{}, rod::hangingClamp()});
        rod.filament.damping = 0.2 * std::sqrt(row[3]);
        rod.selfContact = false;
        for (Vec3& curvature : rod.initial) curvature.x = 0.05;
        Simulation world = withRods(model, {rod});
        runFor(world, 80);
        const Vec3 end = tipOf(world);
        CHECK(norm(Vec3{-end.z, -end.x, std::abs(end.y)} - Vec3{row[5], row[6], row[7]}) < 0.01);
    }
}

TEST_CASE("Real hair never gains energy at 1/60 s, whatever its curl, damping and elements") {
    Random random(5);
    for (int trial = 0; trial < 24; ++trial) {
        CAPTURE(trial);
        Model model;
        rod::Filament filament = wire(random.between(0.05, 0.8), 4e-5, 4e9, trial % 3 * 0.005, 2 + trial % 12,
                                      trial % 4 == 0 ? Element::Clothoid : Element::Helix);
        filament.natural.assign(filament.knots(), random.vector(trial % 2 * 40));
        Rod rod = rodIn(model, filament, {{}, fromRotationVector(random.vector(3))});
        rod.selfContact = false;
        Params params;
        params.rodSubsteps = 1;
        Simulation world = withRods(model, {rod}, params);
        const double before = energyOf(world), scale = filament.mass() * 9.81 * filament.length;
        double most = -HUGE_VAL;
        runFor(world, 3, [&] { most = std::max(most, energyOf(world)); });
        CHECK(most < before + 0.01 * scale);
    }
}

TEST_CASE("A rod and the free body that carries it keep their momentum") {
    Model model;
    model.gravity = {};
    rod::Filament filament = wire(0.5, 0.004, 2e7, 0.005, 8);
    const double mass = filament.mass() * GENERATE(0.01, 1, 100);
    const BodyIndex body = addSolid(model, Shape::box({0.03, 0.04, 0.05}), mass, {}, {{0.1, 0, 0}, {0, 0.5, 1}});
    Rod rod = rodIn(model, filament, {{0.015, 0, 0}, {}}, body);
    rod.initial.assign(8, {1, 2, -1});
    Simulation world = withRods(model, {rod});
    const auto momentum = [&] {
        Vec3 sum = mass * world.velocities()[body].linear;
        for (int i = 0; i < filament.points(); ++i) {
            sum += filament.mass() / 8 * rod::gaussPointsOf(filament)[i % 3].share * world.rods().velocities[i];
        }
        return sum;
    };
    const Vec3 before = momentum();
    const double energy = energyOf(world);
    runFor(world, 3);
    CHECK(norm(momentum() - before) < 1e-9 * norm(before));
    CHECK(norm(world.velocities()[body].angular - Vec3{0, 0.5, 1}) > 0.01);
    CHECK(energyOf(world) < energy);
}

TEST_CASE("A stiff rod on a light hinged body swings as one pendulum") {
    Model model;
    const rod::Filament filament = wire(0.5, 0.01, 2e11, 0.001, 3);
    const BodyIndex hub = addSolid(model, Shape::sphere(0.01), 1e-3 * filament.mass(), {});
    JointSpec hinge{JointType::Hinge, kWorld, hub, {}, {}, {0, 1, 0}};
    hinge.reduced = GENERATE(false, true);
    model.addJoint(hinge);
    model.gravity = {9.81, 0, 0};
    Simulation world = withRods(model, {rodIn(model, filament, {{}, fromRotationVector({0, 0.1, 0})}, hub)});
    CHECK_THAT(frequencyOf(world, 4, [&] { return tipOf(world).z; }), WithinRel(std::sqrt(1.5 * 9.81 / 0.5), 0.005));
    double widest = 0;
    runFor(world, 1.2, [&] { widest = std::max(widest, std::abs(tipOf(world).z)); });
    CHECK_THAT(widest, WithinRel(0.5 * std::sin(0.1), 0.05));
    CHECK_THAT(-world.jointStates()[0].force.x, WithinRel(9.81 * filament.mass(), 0.02));
}

TEST_CASE("A rod's weight twists a sprung hinge, and a driven clamp bends it by its acceleration") {
    Model model;
    const rod::Filament filament = wire(0.5, 0.005, 2e11, 0.01, 4, Element::Clothoid);
    const BodyIndex hub = addSolid(model, Shape::sphere(0.05), 0.5, {});
    JointSpec hinge{JointType::Hinge, kWorld, hub, {}, {}, {0, 1, 0}};
    hinge.drive.spring = {10, 0.3, 0};
    model.addJoint(hinge);
    Simulation world = withRods(model, {rodIn(model, filament, {}, hub)});
    runFor(world, 3);
    CHECK_THAT(world.jointStates()[0].angle, WithinRel(9.81 * filament.mass() * 0.25 / 10, 0.005));

    Model lift;
    lift.gravity = {};
    const BodyIndex car = addSolid(lift, Shape::sphere(0.01), 0, {}, {{0, 0, 1e-9}, {}});
    Params params;
    params.rodSubsteps = 1;
    Simulation rising = withRods(lift, {rodIn(lift, filament, {}, car)}, params);
    runFor(rising, 1, [&] { rising.apply(SetVelocity{car, {{0, 0, 2 * rising.time()}, {}}}); });
    CHECK_THAT(rising.poses()[car].position.z - tipOf(rising).z, WithinRel(0.5 * filament.gamma(2) / 8, 0.005));
}

TEST_CASE("A weight on a rope a thousandth of its mass swings as a pendulum, and a slack one is caught") {
    Model model;
    const rod::Filament rope = wire(0.5, 0.0007, 1e7, 0.01, 10);
    model.gravity = {9.81, 0, 0};
    const Quat aside = fromRotationVector({0, 0.1, 0});
    const BodyIndex weight = addSolid(model, Shape::sphere(0.02), 1000 * rope.mass(), {rotate(aside, {0.5, 0, 0}), {}});
    Rod upward = rodIn(model, rope, {rotate(aside, {0.5, 0, 0}), fromRotationVector({0, 0.1 + kPi, 0})}, weight);
    upward.pin = pinAtTip(upward, model, kWorld);
    Simulation world = withRods(model, {upward});
    CHECK_THAT(frequencyOf(world, 4, [&] { return world.poses()[weight].position.z; }),
               WithinRel(std::sqrt(9.81 / 0.5), 0.005));

    Rod rod = rodIn(model, rope, {{}, aside});
    rod.pin = RodPin{weight, {}};

    rod.initial.assign(10, {0, 4, 0});
    model.info[weight].initialPose.position = pinAtTip(rod, model, kWorld).anchor;
    Simulation slack = withRods(model, {rod});
    const double before = energyOf(slack), scale = 1000 * rope.mass() * 9.81 * 0.5;
    double most = -HUGE_VAL, farthest = 0;
    runFor(slack, 2, [&] {
        most = std::max(most, energyOf(slack));
        farthest = std::max(farthest, norm(slack.poses()[weight].position));
    });
    CHECK(most < before + 0.01 * scale);
    CHECK(farthest < 0.51);
    CHECK(norm(tipOf(slack) - slack.poses()[weight].position) < 1e-3);
}
