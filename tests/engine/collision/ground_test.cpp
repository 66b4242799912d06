// Bodies on ground of many pieces.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <cmath>

#include "tests/engine/collision/samples.h"
#include "tests/engine/worlds.h"

namespace jostle::test {
namespace {

enum class Paving : std::uint8_t { Boxes, Hulls, ClosedMeshes, Compound, Mesh, Field, Junctions, Count };

/// Strips across x that are cut at different places, so that no two share an edge.
Shape stripsWithJunctions() {
    std::vector<Vec3> vertices;
    std::vector<TriangleIndices> triangles;
    for (int i = 0; i < 16; ++i) {
        const double x = 0.25 * i - 2, cuts[] = {-2, i % 2 == 0 ? 0.03 : -0.06, 2};
        for (int k = 0; k < 2; ++k) {
            const int first = static_cast<int>(vertices.size());
            vertices.insert(vertices.end(),
                            {{x, cuts[k], 0}, {x + 0.25, cuts[k], 0}, {x + 0.25, cuts[k + 1], 0}, {x, cuts[k + 1], 0}});
            triangles.insert(triangles.end(), {{first, first + 1, first + 2}, {first, first + 3, first + 2}});
        }
    }
    return Shape::meshOf(vertices, triangles);
}

/// The plane z = 0 for |x| < 2, with seams every quarter of a metre and along y = 0.
void pave(Model& model, Paving paving, Dice& dice) {
    const auto level = [](double, double) { return 0.0; };
    if (paving >= Paving::Mesh) {
        const ShapeType type = paving == Paving::Mesh ? ShapeType::Mesh : ShapeType::HeightField;
        model.addBody(
            body(paving == Paving::Junctions ? stripsWithJunctions() : terrain(type, 4, 16, level, dice), 0, {}));
        return;
    }
    const Vec3 size{0.25, 2, 0.2};
    const Shape tile = paving == Paving::Hulls          ? boxHull(size)
                       : paving == Paving::ClosedMeshes ? surfaceOf(boxHull(size), dice)
                                                        : Shape::box(size);
    std::vector<CompoundPart> tiles;
    for (int i = 0; i < 32; ++i) {
        tiles.push_back({tile, {{0.25 * (i >> 1) - 1.875, i % 2 == 0 ? 1.0 : -1.0, -0.1}, {}}});
        if (paving != Paving::Compound) model.addBody(body(tile, 0, tiles.back().pose.position));
    }
    if (paving == Paving::Compound) model.addBody(body(Shape::compoundOf(tiles), 0, {}));
}

constexpr int kSliders = 7;

/// With its lowest point 0.1 m under its origin.
BodySpec slider(int kind, double yaw) {
    const Vec3 half{0.1, 0.2, 0.2};
    const CompoundPart halves[] = {{Shape::box(half), {{-0.05, 0, 0}, {}}}, {Shape::box(half), {{0.05, 0, 0}, {}}}};
    const Shape shapes[kSliders] = {
        Shape::sphere(0.1), Shape::capsule(0.1, 0.2), Shape::cylinder(0.1, 0.2), Shape::cylinder(0.15, 0.2),
        cube(0.2),          boxHull({0.3, 0.2, 0.2}), Shape::compoundOf(halves)};
    const Quat lying = kind == 1 || kind == 2 ? fromRotationVector({kQuarterTurn, 0, 0}) : Quat{};
    return body(shapes[kind], 1, {0, 0, 0.1}, {}, fromRotationVector({0, 0, yaw}) * lying);
}

double bumps(double x, double y) { return 0.15 * (x * x + y * y) + 0.04 * std::sin(7 * x + 1) * std::sin(5 * y); }

int contactCount(const Simulation& simulation) {
    std::vector<ContactRecord> contacts;
    simulation.contacts(contacts);
    return static_cast<int>(contacts.size());
}

}  // namespace

TEST_CASE("a floor of flush pieces carries a body as a plane does", "[ground]") {
    enum Way : std::uint8_t { Slides, Rolls, Lands, IsPushed, IsSunk, Ways };
    constexpr int kPavings = static_cast<int>(Paving::Count);
    for (const int seed : seeds(kPavings * kSliders * Ways)) {
        Dice dice(seed);
        const int paving = seed % kPavings, kind = seed / kPavings % kSliders,
                  way = seed / (kPavings * kSliders) % Ways;
        BodySpec spec = slider(kind, way == Rolls ? 0 : dice.below(2) * dice.between(0, 3));
        const double speed = way == IsPushed ? 0 : dice.logBetween(0.5, 4);
        spec.pose.position += {-0.25 * dice.below(3) - 0.1 * dice.below(2) - 0.001, 0.02 * dice.below(3), 0};
        spec.pose.position.z += way == Lands ? dice.between(0, 0.05) : way == IsSunk ? -0.002 : 0;
        spec.velocity = {{speed, 0, 0}, {0, way == Rolls && kind < 3 ? speed / 0.1 : 0, 0}};
        Params params = paramsFor(way == IsSunk ? SolverKind::Baseline : SolverKind::Optimizer);
        params.baumgarte = 0;  // So that it stays sunk.

        Model plain = onFloor(way == Rolls ? 0.3 : 0), paved = emptySpace(plain.materials[0].friction);
        paved.gravity = plain.gravity += Vec3{way == IsPushed ? 3.0 : 0, 0, 0};
        pave(paved, static_cast<Paving>(paving), dice);
        const BodyIndex onPlane = plain.addBody(spec), onPaving = paved.addBody(spec);
        const Pose frame = dice.below(2) == 0 ? Pose{} : Pose{dice.inCube(100), dice.orientation()};
        Simulation expected(placedAt(plain, frame), params), actual(placedAt(paved, frame), params);
        double worst = 0;
        for (int step = 0; step < 24; ++step) {
            expected.step();
            actual.step();
            const Twist &a = expected.velocities()[onPlane], &b = actual.velocities()[onPaving];
            Vec3 apart = rotate(conjugate(frame.orientation), b.linear - a.linear);
            if (way == Lands) apart.z = std::max(dot(b.linear, rotate(frame.orientation, {0, 0, 1})), 0.0);
            worst = std::max(worst, norm(apart) + 0.1 * norm(a.angular - b.angular));
        }
        CAPTURE(seed, paving, kind, way, speed);
        CHECK(worst < 0.005);
    }
}

TEST_CASE("a body slides from a floor onto a ramp with the speed that the bend leaves it", "[ground]") {
    for (const int seed : seeds(42)) {
        Dice dice(seed);
        const double slope = dice.logBetween(0.005, 0.15), speed = dice.between(1.5, 4);
        const int kind = seed % kSliders, paving = seed / kSliders % 3;
        Model model = emptySpace(0);
        model.gravity = {0, 0, -kGravity};
        if (paving == 0) {
            const Quat tilt = fromRotationVector({0, -std::atan(slope), 0});
            model.addBody(body(Shape::box({4, 4, 0.2}), 0, {-2, 0, -0.1}));
            model.addBody(body(Shape::box({4, 4, 0.2}), 0, rotate(tilt, {2, 0, -0.1}), {}, tilt));
        } else {
            const auto height = [&](double x, double) { return slope * std::max(x, 0.0); };
            model.addBody(
                body(terrain(paving == 1 ? ShapeType::Mesh : ShapeType::HeightField, 4, 20, height, dice), 0, {}));
        }
        BodySpec spec = slider(kind, 0);
        spec.pose.position.x = -dice.between(0.2, 0.3);
        spec.velocity.linear.x = speed;
        const BodyIndex index = model.addBody(spec);
        Simulation simulation(model);
        const double before = totalsOf(simulation).energy;
        run(simulation, 24);
        CAPTURE(seed, kind, paving, slope, speed);
        CHECK(simulation.poses()[index].position.x > 0.2);
        // A dead blow at the bend takes the speed across the ramp, and the integrator a little more.
        CHECK(before - totalsOf(simulation).energy < (slope * slope + 0.01) * speed * speed);
    }
}

TEST_CASE("a body that slides or rolls past a pillar by a millimetre is not deflected", "[ground]") {
    for (const int seed : seeds(4 * kSliders * static_cast<int>(Paving::Count))) {
        Dice dice(seed);
        const int kind = seed % kSliders;
        const double speed = dice.logBetween(1, 4), halfWidth = kind == 1 ? 0.2 : kind == 3 ? 0.15 : 0.1;
        Model model = emptySpace(kind < 3 ? 0.5 : 0);
        model.gravity = {0, 0, -kGravity};
        pave(model, static_cast<Paving>(seed / kSliders % static_cast<int>(Paving::Count)), dice);
        const Shape pillars[] = {Shape::box({0.1, 0.1, 1}), Shape::cylinder(0.05, 1),
                                 surfaceOf(boxHull({0.1, 0.1, 1}), dice)};
        model.addBody(body(pillars[dice.below(3)], 0, {dice.between(0.25, 0.3), halfWidth + 0.051, 0}));
        BodySpec spec = slider(kind, 0);
        spec.velocity = {{speed, 0, 0}, {0, kind < 3 ? speed / 0.1 : 0, 0}};
        const BodyIndex index = model.addBody(spec);
        Simulation simulation(model);
        run(simulation, 24);
        CAPTURE(seed, kind, speed);
        CHECK(norm(simulation.velocities()[index].linear - spec.velocity.linear) < 1e-3);
    }
}

TEST_CASE("a kerb of a millimetre and a wall on the floor stop a box", "[ground]") {
    Dice dice(1);
    const double height = GENERATE(0.001, 0.5);
    const Shape block = GENERATE_REF(Shape::box({1, 1, 2 * height}), surfaceOf(boxHull({1, 1, 2 * height}), dice));
    Model model = emptySpace(0);
    model.gravity = {0, 0, -kGravity};
    pave(model, Paving::Boxes, dice);
    model.addBody(body(block, 0, {0.75, 0, 0}));
    const BodyIndex box = model.addBody(body(Shape::box({0.2, 0.2, 0.04}), 1, {0, 0, 0.02}, {{0.3, 0, 0}, {}}));
    Simulation simulation(model);
    run(simulation, 60);
    CHECK(simulation.poses()[box].position.x < 0.151);
}

TEST_CASE("bodies come to rest on bumpy ground, and their energy never rises", "[ground]") {
    for (const int seed : seeds(12)) {
        Dice dice(seed);
        const ShapeType ground = seed % 2 == 0 ? ShapeType::Mesh : ShapeType::HeightField, type = kSolids[seed / 2 % 6];
        Model model = emptySpace(0.6);
        model.gravity = {0, 0, -kGravity};
        model.addBody(body(terrain(ground, 4, 16, bumps, dice), 0, {}));
        // Drawn one by one, as compilers differ in the order of a call's arguments.
        const Quat orientation = dice.orientation();
        const Vec3 position = Vec3{0, 0, 0.7} + scaled(dice.inCube(1), {0.8, 0.8, 0.1});
        model.addBody(body(sampleOf(type, 0.3, dice), 1, position, {}, orientation));
        Simulation simulation(model);
        double energy = totalsOf(simulation).energy, rise = 0;
        int still = 0;
        for (int step = 0; step < 3000 && still < 60; ++step) {
            simulation.step();
            rise = std::max(rise, totalsOf(simulation).energy - energy);
            energy = totalsOf(simulation).energy;
            const Twist& velocity = simulation.velocities()[1];
            still = norm(velocity.linear) + 0.1 * norm(velocity.angular) < 1e-4 ? still + 1 : 0;
        }
        CAPTURE(seed, ground, type, simulation.steps());
        CHECK(still == 60);
        // A step's contacts are straight lines, so a body can end it in overlap, and is lifted out. That is at most
        // 10 um for a ball or a box, and a graze where the point of contact runs along a ridge.
        CHECK(rise < kGravity * (type == ShapeType::Sphere || type == ShapeType::Box ? 1e-5 : 1e-4));
        CHECK(std::abs(gapBetween(model, simulation.poses(), 0, 1)) < 1e-5);
    }
}

TEST_CASE("a ball rests in a hollow on its three facets", "[ground]") {
    const double across = std::sqrt(3.0) / 2;
    const Vec3 vertices[] = {{}, {1, 0, 0.4}, {-0.5, across, 0.4}, {-0.5, -across, 0.4}};
    const TriangleIndices triangles[] = {{0, 1, 2}, {0, 3, 2}, {0, 3, 1}};
    Model model = emptySpace();
    model.gravity = {0, 0, -kGravity};
    model.addBody(body(Shape::meshOf(vertices, triangles), 0, {}));
    model.addBody(body(Shape::sphere(0.1), 1, {0.1, 0.05, 0.4}));
    Simulation simulation(model);
    run(simulation, 240);
    CHECK(contactCount(simulation) == 3);
    CHECK(norm(simulation.poses()[1].position - Vec3{0, 0, 0.1 * std::sqrt(1 + 0.8 * 0.8)}) < 1e-5);
}

TEST_CASE("a fine floor gives a box four contacts and a ball one", "[ground]") {
    Dice dice(2);
    const auto [shape, count] = GENERATE(std::pair(cube(0.2), 4), std::pair(Shape::sphere(0.1), 1));
    Model model = emptySpace();
    model.gravity = {0, 0, -kGravity};
    model.addBody(body(terrain(ShapeType::Mesh, 0.6, 30, [](double, double) { return 0.0; }, dice), 0, {}));
    model.addBody(body(shape, 1, {0.013, 0.02, 0.1}, {}, fromRotationVector({0, 0, GENERATE(0.0, 0.4)})));
    Simulation simulation(model);
    run(simulation, 10);
    CHECK(contactCount(simulation) == count);
    CHECK(drift(simulation) < 1e-5);
}

TEST_CASE("a body that starts in the ground comes out on one side and gains no speed", "[ground]") {
    for (const int seed : seeds(72)) {
        Dice dice(seed);
        const int ground = seed % 3;
        const Shape shape = sampleOf(kSolids[seed / 3 % 6], 0.3, dice);
        Model model = emptySpace();
        model.addBody(body(ground == 0
                               ? surfaceOf(boxHull({4, 4, 0.02}), dice)
                               : terrain(ground == 1 ? ShapeType::Mesh : ShapeType::HeightField, 4, 32, bumps, dice),
                           0, {}));
        const double z = ground == 2 ? -dice.logBetween(0.01, 3) : dice.between(-0.02, 0.02);
        model.addBody(body(shape, 1, {0.03, 0.02, z}, {}, dice.orientation()));
        Simulation simulation(model);
        run(simulation, 60 + static_cast<int>(120 * std::abs(z)));  // It rises at 0.5 m/s or more.
        CAPTURE(seed, ground, shape.type);
        CHECK(gapBetween(model, simulation.poses(), 0, 1) > -1e-5);
        CHECK(totalsOf(simulation).energy < 1e-12);
        if (ground == 2) CHECK(simulation.poses()[1].position.z > -0.04);
    }
}

}  // namespace jostle::test
