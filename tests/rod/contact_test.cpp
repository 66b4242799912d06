#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>

#include <catch2/generators/catch_generators.hpp>

#include "engine/rod/study/master_curves.h"
#include "tests/engine/worlds.h"
#include "tests/rod/rods.h"

using namespace jostle;
using namespace jostle::test;

namespace {

Params under(SolverKind solver) {
    Params params;
    params.solver = solver;
    return params;
}

/// A free rod: it is clamped to a speck that touches nothing.
Rod looseRod(Model& model, const rod::Filament& filament, const Pose& start, const Vec3& velocity = {}) {
    const BodyIndex speck =
        addSolid(model, Shape::sphere(filament.radiusY), 1e-6 * filament.mass(), start, {velocity, {}});
    model.bodies[speck].filter = {0, 0};
    return rodIn(model, filament, start, speck);
}

/// A rod is drawn along another, curved one, on which it presses. Returns the largest change of the force from one step
/// to the next, over its mean.
double largestJump(bool smooth) {
    Model model;
    model.gravity = {};
    model.materials[0].friction = 0.2;
    rod::Filament arch = wire(0.2, 0.002, 2e11, 0.01, 8);
    arch.natural.assign(8, {0, 3, 0});
    const Pose foot{{}, fromRotationVector({0, -0.3, 0})};
    const Pose hand{{0.02, -0.1, 0}, fromRotationVector({0, 0, kPi / 2})};
    const BodyIndex carriage = addSolid(model, Shape::sphere(0.002), 0, hand, {{0.02, 0, 0}, {}});
    Rod finger = rodIn(model, wire(0.13, 0.001, 2e9, 0.002, 4, Element::Clothoid), hand, carriage);
    finger.initial.assign(5, {0, -2.2, 0});
    Params params;
    params.smoothRods = smooth;
    Simulation world = withRods(model, {rodIn(model, arch, foot), finger}, params);
    runFor(world, 1);
    const BodyIndex tip = world.model().rods->all[1].tip;
    Vec3 last = rodForceOn(world, tip);
    double jump = 0, mean = 0;
    runFor(world, 6, [&] {
        const Vec3 force = rodForceOn(world, tip);
        jump = std::max(jump, norm(force - std::exchange(last, force)));
        mean += norm(force) / 360;
    });
    REQUIRE(mean > 0.01);
    return jump / mean;
}

Simulation tuft() {
    Model model;
    const BodyIndex head = addSolid(model, Shape::sphere(0.03), 0.1, {{0, 0, 0.05}, {}}, {{}, {1, 2, 0}});

    addSolid(model, Shape::plane(), 0, {});
    Random random(6);
    std::vector<Rod> rods;
    for (int i = 0; i < 40; ++i) {
        rod::Filament filament = wire(0.12, 1e-4, 2e9, 0.02, 8);
        filament.natural.assign(8, random.vector(15));
        const Quat out = fromRotationVector(Vec3{0, -1.3, 0} + random.vector(0.5));
        rods.push_back(rodIn(model, filament, {Vec3{0, 0, 0.05} + rotate(out, {0.03, 0, 0}), out}, head));
        rods.back().contactRadius = 1.5e-3;
    }
    return withRods(model, rods);
}

}  // namespace

TEST_CASE("A cantilever's tip on a floor bears three eighths of its weight") {
    const SolverKind solver = GENERATE(SolverKind::Baseline, SolverKind::Optimizer, SolverKind::Exact);
    Model model;
    model.materials[0].friction = 0;
    const rod::Filament filament = wire(0.3, 0.002, 2e9, 0.02, 6, Element::Clothoid);
    const BodyIndex prop = addSolid(model, Shape::box({0.1, 0.1, 0.1}), 0, {{0.3499, 0, -0.052}, {}});
    Simulation world = withRods(model, {rodIn(model, filament, {})}, under(solver));
    runFor(world, 1);
    CHECK_THAT(-rodForceOn(world, prop).z, WithinRel(3.0 / 8 * 9.81 * filament.mass(), 0.002));
    CHECK(rodOverlap(world) < 1e-7);
}

TEST_CASE("A loose rod lies still on every kind of ground") {
    const std::vector<Vec3> corners{{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}, {0, 0, -1}};
    const std::array<CompoundPart, 2> halves{
        {{Shape::box({1, 1, 1}), {{-0.4, 0, -0.5}, {}}}, {Shape::box({1, 1, 1}), {{0.6, 0, -0.5}, {}}}}};
    const std::array<std::pair<Shape, double>, 6> grounds{{{Shape::plane(), 0},
                                                           {Shape::box({2, 2, 1}), -0.5},
                                                           {Shape::cylinder(1, 1), -0.5},
                                                           {Shape::hullOf(corners), 0},
                                                           {Shape::compoundOf(halves), 0},
                                                           {Shape::heightFieldOf(std::vector(400, 0.0), 20, 1, 1), 0}}};
    for (const auto& [shape, height] : grounds) {
        CAPTURE(shape.type);
        Model model;
        const BodyIndex ground = addSolid(model, shape, 0, {{0, 0, height}, {}});
        rod::Filament filament = wire(0.3, 0.002, 2e6, 0.05, 6);
        filament.natural.assign(6, {0, 0, 4});
        const Rod rod = looseRod(model, filament, {{0, 0.01, 0.03}, fromRotationVector({0, 0.05, 0})});
        Simulation world = withRods(model, {rod});
        runFor(world, 1.5);
        const Vec3 rest = tipOf(world);
        runFor(world, 0.5);
        CHECK(norm(tipOf(world) - rest) < 2e-5);
        CHECK_THAT(rest.z, WithinAbs(0.002, 2e-5));
        CHECK_THAT(-rodForceOn(world, ground).z, WithinRel(9.81 * filament.mass(), 0.005));
        CHECK(rodOverlap(world) < 2e-6);
    }
}

TEST_CASE("A rod that slides along itself stops where Coulomb's law says") {
    Model model;
    addSolid(model, Shape::plane(), 0, {});
    const Rod rod = looseRod(model, wire(0.3, 0.002, 1e8, 0.02, 5), {{0, 0, 0.002}, {}}, {1.5, 0, 0});
    Simulation world = withRods(model, {rod}, under(GENERATE(SolverKind::Optimizer, SolverKind::Exact)));
    runFor(world, 0.5);
    // Held bodies stop short by half a substep's travel.
    CHECK_THAT(tipOf(world).x - 0.3, WithinRel(1.5 * 1.5 / (2 * 0.5 * 9.81) - 1.5 / 480, 0.002));
}

TEST_CASE("Rods carry a body's weight, and a body on the floor carries a rod's") {
    Model model;
    addSolid(model, Shape::plane(), 0, {});
    const rod::Filament filament = wire(0.2, 0.002, 5e10, 0.02, 4, Element::Clothoid);
    const BodyIndex log = addSolid(model, Shape::box({0.004, 0.1, 0.002}), 0.5, {{0.15, 0, 0.105}, {}});
    const BodyIndex crate = addSolid(model, Shape::box({0.2, 0.2, 0.05}), 0.02, {{1, 0, 0.025}, {}});
    const Rod lying = looseRod(model, wire(0.1, 0.01, 1e8, 0.02, 3), {{0.95, 0, 0.065}, {}});
    Simulation world = withRods(
        model, {rodIn(model, filament, {{0, -0.03, 0.1}, {}}), rodIn(model, filament, {{0, 0.03, 0.1}, {}}), lying});
    runFor(world, 2);
    CHECK_THAT(rodForceOn(world, log).z, WithinRel(0.5 * 9.81, 0.002));
    const double sag = 0.25 * 9.81 * std::pow(0.148, 3) / (3 * filament.stiffness().y);
    CHECK_THAT(0.103 - world.poses()[log].position.z, WithinRel(sag, 0.05));

    std::vector<ContactRecord> contacts;
    world.contacts(contacts);
    CHECK(std::ranges::is_sorted(contacts, {}, keyOf));
    double onFloor = 0;
    for (const ContactRecord& contact : contacts) onFloor += contact.a == 0 && contact.b == crate ? contact.force.z : 0;
    CHECK_THAT(onFloor, WithinRel(9.81 * (0.02 + lying.filament.mass()), 0.002));
}

TEST_CASE("Thin rods pass neither through each other nor through themselves") {
    Model model;
    const Rod bar =
        rodIn(model, wire(0.2, 5e-4, 2e11, 0.001, 4), {{0.1, -0.1, 0}, fromRotationVector({0, 0, kPi / 2})});
    Simulation crossing = withRods(model, {bar, rodIn(model, wire(0.25, 2e-4, 2e9, 0.02, 12), {{0, 0, 0.05}, {}})});
    runFor(crossing, 2);
    CHECK(tipOf(crossing, 1).x > 0.15);
    CHECK(rodForceOn(crossing, crossing.model().rods->all[1].tip).z > 0);
    CHECK(rodOverlap(crossing) < 1e-6);

    // It wants to curl into more than a circle, and its tip runs into its own side.
    model.gravity = {};
    for (const bool selfContact : {true, false}) {
        Rod coil = rodIn(model, wire(0.3, 0.002, 1e7, 0.3, 12), {});
        coil.filament.planar = true;
        coil.selfContact = selfContact;
        std::fill_n(coil.filament.natural.begin() + 5, 7, Vec3{0, 40, 0});
        Simulation world = withRods(model, {coil});
        runFor(world, 3);
        CHECK((std::ranges::any_of(world.rods().contacts,
                                   [](const ContactRecord& each) { return each.force != Vec3{}; })) == selfContact);
        CHECK(rodOverlap(world) < 1e-5);
    }
}

TEST_CASE("A rod slides over another with a force that jumps far less than on segments") {
    const double smooth = largestJump(true), segments = largestJump(false);
    CAPTURE(smooth, segments);
    CHECK(smooth < 0.01);
    CHECK(segments > 10 * smooth);
}

TEST_CASE("Rods run the same on any number of threads, and from a checkpoint") {
    std::vector<std::uint64_t> hashes;
    for (const int threads : {1, 3}) {
        const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
        tbb::task_arena(threads).execute([&] {
            Simulation world = tuft();
            for (int step = 0; step < 25; ++step) {
                REQUIRE_FALSE(world.step().blownUp);
                if (threads > 1) world = world.checkpoint();
            }
            CHECK(world.rods().contacts.size() > 20);
            hashes.push_back(world.stateHash());
        });
    }
    CHECK(hashes[0] == hashes[1]);
}

TEST_CASE("Edits add and retune rods, and cannot take their bodies away") {
    Model model;
    const BodyIndex post = addSolid(model, Shape::sphere(0.01), 0, {});
    Simulation world(model);
    RodSet rods{{rodIn(model, wire(0.2, 0.001, 2e9, 0.03, 5), {{0.01, 0, 0}, {}}, post)}};
    world.apply(SetRods{std::make_shared<RodSet>(rods)});
    runFor(world, 1.5);
    const double sag = tipOf(world).z;
    rods.all[0].filament.young *= 2;
    world.apply(SetRods{std::make_shared<RodSet>(rods)});
    runFor(world, 1.5);
    CHECK_THAT(tipOf(world).z, WithinRel(sag / 2, 0.01));

    const BodyIndex tip = world.model().rods->all[0].tip;
    rods.all[0].filament = wire(0.2, 0.001, 2e9, 0.03, 6);
    rods.all[0].initial.resize(6);
    for (const Edit& edit :
         std::vector<Edit>{RemoveBody{post}, RemoveBody{tip}, MoveBody{tip, {}}, SetVelocity{tip, {}}, SetRods{},
                           SetRods{std::make_shared<RodSet>()}, SetRods{std::make_shared<RodSet>(rods)}}) {
        CHECK_THROWS_AS(world.apply(edit), std::invalid_argument);
    }
    world.apply(MoveBody{post, {{0, 5, 0}, {}}});
    CHECK_THAT(tipOf(world).y, WithinAbs(5, 1e-12));
}

TEST_CASE("A rod wakes the sleeper that it pushes") {
    Model model;
    addSolid(model, Shape::plane(), 0, {});
    const BodyIndex crate = addSolid(model, Shape::box({0.05, 0.05, 0.05}), 0.01, {{0, 0, 0.025}, {}});
    const BodyIndex hand = addSolid(model, Shape::sphere(0.005), 0, {{-0.2, -0.1, 0.02}, {}}, {{0.1, 0, 0}, {}});
    Params params;
    params.sleeping = true;
    const Pose clamp{{-0.2, -0.1, 0.02}, fromRotationVector({0, 0, kPi / 2})};
    Simulation world = withRods(model, {rodIn(model, wire(0.2, 0.002, 2e10, 0.01, 4), clamp, hand)}, params);
    runFor(world, 1.2);
    CHECK(world.asleep(crate));
    runFor(world, 1);
    CHECK(world.poses()[crate].position.x > 0.04);
}
