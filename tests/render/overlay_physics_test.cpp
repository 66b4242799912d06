// Overlays of simulated scenes, against what statics and ballistics say they must show.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "engine/simulation.h"
#include "render/body_overlay.h"
#include "render/chain_overlay.h"
#include "render/contact_overlay.h"
#include "render/heat.h"

using namespace jostle;
using namespace jostle::render;

namespace {

constexpr double kG = 9.81;

/// A floor and what a test puts on it.
struct Bench {
    Bench() { model.addBody({"floor", Shape::plane(), 0, 0, {}, {}, {}}); }

    BodyIndex addCube(double mass, const Vec3& at) {
        return model.addBody({"", Shape::box({1, 1, 1}), mass, 0, {at, {}}, {}, {}});
    }

    void run(int steps) {
        Simulation simulation(model);
        wakes.follow(model, 0, simulation.poses());
        for (int i = 0; i < steps; ++i) {
            simulation.step();
            wakes.follow(model, simulation.time(), simulation.poses());
        }
        picture.model = simulation.sharedModel();
        picture.colors = std::make_shared<std::vector<Vec3f>>(model.bodies.size());
        picture.poses.edit().assign(simulation.poses().begin(), simulation.poses().end());
        picture.camera = {{0, 0, 1}, 20, -1.15, 0.3, 1600, 1600};
        simulation.contacts(contacts);
        simulation.solveDetails(solve);
        contacts = drawnContacts(contacts, model, simulation.startPoses(), picture.poses);
    }

    Model model;
    Picture picture;
    std::vector<ContactRecord> contacts;
    SolveDetails solve;
    Wakes wakes;
    OverlayScale scale{0.4, 20, 1};
};

}  // namespace

TEST_CASE_METHOD(Bench, "The arrows under each cube of a stack add up to the weight above them") {
    for (int i = 0; i < 3; ++i) addCube(1, {0, 0, 0.5 + i});
    run(30);
    const bool asPatches = GENERATE(false, true);
    addContactStrokes(picture, asPatches ? patchesOf(contacts) : contacts, {.forces = true}, scale, 100);
    CHECK(picture.strokes.size() == (asPatches ? 3 : 12));
    std::array<Vec3, 3> sums;
    for (const Stroke& arrow : picture.strokes) {
        sums.at(std::lround(arrow.from.z)) += scale.referenceForce / scale.forceLength() * (arrow.to - arrow.from);
    }
    for (int level = 0; level < 3; ++level) CHECK(norm(sums[level] - Vec3{0, 0, (3 - level) * kG}) < 0.01 * kG);
}

TEST_CASE_METHOD(Bench,
                 "On a slope the force leans in its cone by the slope's angle, and lies on the rim once it slips") {
    constexpr double kFriction = 0.5;
    const double slope = GENERATE(0.2, 0.4, 0.7);  // Its tangent.
    model.materials[0].friction = kFriction;
    model.gravity = kG * normalized(Vec3{0.6 * slope, 0.8 * slope, -1});
    addCube(2, {0, 0, 0.5});
    run(30);
    addContactStrokes(picture, patchesOf(contacts), {.cones = true}, scale, 100);
    REQUIRE(picture.cones.size() == 1);
    const Cone& cone = picture.cones.front();
    const Stroke& tip = picture.strokes.back();
    const double height = cone.base.z - cone.apex.z, lean = std::min(slope, kFriction);
    CHECK(std::abs(cone.radius / height - kFriction) < 1e-9);
    CHECK(norm((tip.from - cone.base) / height + lean * Vec3{0.6, 0.8, 0}) < 0.005);
    CHECK(tip.glyph == stateBadge(slope > kFriction ? ContactState::Slip : ContactState::Stick).glyph);
    // The force's line goes through the centre of mass, or the cube would tip.
    CHECK(norm(cone.apex - picture.poses[1].position - 0.5 * Vec3{0.6 * lean, 0.8 * lean, -1}) < 0.005);
}

TEST_CASE_METHOD(Bench, "The chains under a plank are as wide as the lever rule says") {
    for (const double x : {-1.0, 3.0}) model.addBody({"", Shape::sphere(0.5), 0, 0, {{x, 0, 0.5}, {}}, {}, {}});
    const BodyIndex plank = model.addBody({"plank", Shape::box({7, 0.5, 0.2}), 4, 0, {{0, 0, 1.1}, {}}, {}, {}});
    run(10);
    CHECK(addChains(picture, patchesOf(contacts), 20, scale, 100) == 0);
    REQUIRE(picture.marks.size() == 2);
    std::ranges::sort(picture.marks, {}, [](const Stroke& link) { return link.from.x; });
    const Stroke &near = picture.marks[0], &far = picture.marks[1];
    CHECK(near.to == picture.poses[plank].position);
    CHECK(std::abs(near.width / far.width - 3) < 0.03);
    CHECK(norm(near.color - linkColor(0.75 * 4 * kG / 20)) < 0.01F);
}

TEST_CASE_METHOD(Bench, "Two stacks get two colours, and a cube in flight gets none") {
    const BodyIndex left = addCube(1, {-2, 0, 0.5}), onLeft = addCube(1, {-2, 0, 1.5});
    const BodyIndex right = addCube(1, {2, 0, 0.5}), flying = addCube(1, {0, 0, 9});
    run(5);
    paintIslands(picture, solve.islandOf, scale);
    CHECK(picture.tints[left].value() == picture.tints[onLeft].value());
    CHECK(picture.tints[left].value() != picture.tints[right].value());
    CHECK_FALSE(picture.tints[flying]);
    CHECK_FALSE(picture.tints[0]);
}

TEST_CASE_METHOD(Bench, "A planted overlap has its colour on the logarithmic scale, and shows through the rest") {
    const BodyIndex shallow = addCube(1, {-2, 0, 0.5 - 1e-5}), deep = addCube(1, {2, 0, 0.5 - 1e-3});
    run(1);
    const std::vector<double> heat = heatOf(model, contacts, Paint::Penetration);
    paintHeat(picture, heat, kPenetrationScale);
    CHECK(picture.tints[shallow].value() == heatColor(0.25));
    CHECK(picture.tints[deep].value() == heatColor(0.75));
    CHECK_FALSE(picture.tints[0]);
    CHECK(hottestOf(heat, kPenetrationScale) == std::vector{deep});
}

TEST_CASE_METHOD(Bench, "A thrown ball's trail is its parabola, and a cube at rest has none") {
    addCube(1, {0, 3, 0.5});
    model.addBody({"ball", Shape::sphere(0.1), 1, 0, {{0, 0, 1}, {}}, {{2, 0, 6}, {}}, {}});
    run(60);
    CHECK(addWakes(picture, wakes, 1, scale, 10) == 0);
    REQUIRE(picture.strokes.size() > 10);
    CHECK(picture.strokes.front().from == Vec3{0, 0, 1});
    CHECK(picture.strokes.back().to == picture.poses[2].position);
    for (const Stroke& part : picture.strokes) {
        const double t = part.to.x / 2;
        // A first-order step falls too far by g t dt / 2.
        CHECK(norm(part.to - Vec3{2 * t, 0, 1 + 6 * t - kG * t * t / 2}) <= 0.51 * kG * t * model.dt);
    }
}

TEST_CASE_METHOD(Bench, "A centre of mass is marked where the mass is, and not at the body's origin") {
    BodySpec loaded{"loaded", Shape::box({1, 1, 1}), 1, 0, {{2, 0, 0.5}, {}}, {}, {}};
    loaded.centerOfMass = {0.3, 0, -0.2};
    model.addBody(loaded);
    run(0);
    addCentres(picture, scale);
    REQUIRE(picture.marks.size() == 1);
    CHECK(norm(picture.marks[0].from - Vec3{2.3, 0, 0.3}) < 1e-12);
}
