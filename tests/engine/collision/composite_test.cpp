// The geometry of compounds, meshes and height fields, and their contacts at one instant.
#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cmath>
#include <set>

#include "engine/collision/contact_finder.h"
#include "engine/collision/reduction.h"
#include "engine/collision/shape_distance.h"
#include "tests/engine/collision/samples.h"
#include "tests/engine/worlds.h"

namespace jostle::test {
namespace {

using Catch::Matchers::ContainsSubstring;

constexpr ShapeType kComposites[] = {ShapeType::Compound, ShapeType::Mesh, ShapeType::HeightField};

/// Its pieces may be needles and sheets.
Shape wildShape(ShapeType type, Dice& dice) {
    if (type == ShapeType::HeightField) {
        const double rough = dice.logBetween(1e-4, 0.3) * dice.below(3);
        return terrain(
            type, dice.between(0.5, 2), 2, [&](double, double) { return dice.between(-rough, rough); }, dice);
    }
    if (type == ShapeType::Mesh) {
        std::vector<Vec3> vertices{dice.inCube(0.3)};
        for (int i = 0; i < 6; ++i) vertices.push_back(vertices.back() + dice.inCube(dice.logBetween(1e-3, 0.6)));
        const TriangleIndices triangles[] = {{0, 1, 2}, {1, 2, 3}, {1, 2, 4}, {4, 3, 5}, {0, 5, 6}};
        return Shape::meshOf(vertices, triangles);
    }
    if (type != ShapeType::Compound) return dice.shape(type, 0.003, 0.6);
    std::vector<CompoundPart> parts(1 + dice.below(3));
    for (CompoundPart& part : parts) {
        part = {dice.shape(kSolids[dice.below(5)], 0.003, 0.6), {dice.inCube(0.2), dice.orientation()}};
    }
    return Shape::compoundOf(parts);
}

std::vector<Placed> piecesOf(const Placed& whole) {
    std::vector<Placed> pieces;
    const Shape& shape = whole.shape;
    if (shape.type == ShapeType::Compound) {
        for (const CompoundPart& part : std::span(shape.compound().parts, shape.compound().partCount)) {
            pieces.push_back({part.shape, whole.pose * part.pose});
        }
    } else if (isSurface(shape)) {
        const TriangleMesh& mesh = trianglesOf(shape);
        for (const auto& [a, b, c] : std::span(mesh.triangles, mesh.triangleCount)) {
            pieces.push_back({triangleShape(mesh.vertices[a], mesh.vertices[b], mesh.vertices[c]), whole.pose});
        }
    } else {
        pieces.push_back(whole);
    }
    return pieces;
}

/// A shape of many pieces or a plane, and a solid: anywhere near, touching, or with their frames in one place.
struct WildPair {
    Placed a, b;

    explicit WildPair(int seed) {
        Dice dice(seed);
        const int kind = seed % 19;
        a = {wildShape(kind == 18 ? ShapeType::Plane : kComposites[kind / 6], dice),
             {dice.inCube(5), dice.orientation()}};
        b = {wildShape(kind == 18 ? ShapeType::Compound : kSolids[kind % 6], dice), a.pose};
        const int placing = dice.below(4);
        if (placing > 0) b.pose = a.pose * Pose{dice.inCube(0.4), dice.orientation()};
        if (placing == 1) b.pose.position -= distance().gap * distance().normal;
    }

    [[nodiscard]] ShapeDistance distance() const { return *distanceBetween(a.shape, a.pose, b.shape, b.pose, 1e6); }

    /// Whether the middle of a part may be under a height field, where triangles alone do not give the depth.
    [[nodiscard]] bool mayBeBuried() const {
        return a.shape.type == ShapeType::HeightField && std::ranges::any_of(piecesOf(b), [&](const Placed& part) {
                   const Vec3 middle = toBody(a.pose, toWorld(part.pose, part.shape.center));
                   return middle.z <= a.shape.center.z + a.shape.halfExtents.z;
               });
    }
};

std::vector<Contact> contactsOf(const Model& model, const std::vector<Contact>& previous = {},
                                std::span<const char> asleep = {}) {
    const Simulation start(model);
    std::vector<Contact> out;
    StageClock clock;
    ContactFinder().find(model, start.poses(), start.velocities(), 0.02, previous, out, clock, asleep);
    return out;
}

Model worldOf(const Placed& ground, const Placed& solid, bool groundFirst = true) {
    Model model = emptySpace();
    if (groundFirst) add(model, ground, 0);
    add(model, solid);
    if (!groundFirst) add(model, ground, 0);
    return model;
}

}  // namespace

TEST_CASE("a mesh is welded, and loses its flat and repeated triangles", "[composite]") {
    const Vec3 vertices[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 0, 0}, {-0.0, 1, 0}, {1, 1, 0}, {2, 0, 0}, {9, 9, 9}};
    const TriangleIndices triangles[] = {{0, 1, 2}, {3, 5, 4}, {0, 1, 6}, {4, 3, 0}, {5, 5, 5}};
    const Shape shape = Shape::meshOf(vertices, triangles);
    CHECK(shape.mesh().vertexCount == 4);
    CHECK(shape.mesh().triangleCount == 2);
    CHECK(shape.center == Vec3{0.5, 0.5, 0});
    CHECK(shape.halfExtents == Vec3{0.5, 0.5, 0});
}

TEST_CASE("a compound within a compound is taken apart", "[composite]") {
    const CompoundPart inner[] = {{Shape::sphere(0.1), {{1, 0, 0}, {}}, 2}};
    const CompoundPart outer[] = {{Shape::compoundOf(inner), {{0, 0, 1}, fromRotationVector({0, 0, kQuarterTurn})}, 3}};
    const Shape shape = Shape::compoundOf(outer);
    REQUIRE(shape.compound().partCount == 1);
    CHECK(norm(shape.compound().parts[0].pose.position - Vec3{0, 1, 1}) < 1e-12);
    CHECK(shape.compound().parts[0].density == 6);
}

TEST_CASE("degenerate shapes of many pieces are refused with the cause", "[composite]") {
    const Vec3 line[] = {{0, 0, 0}, {1, 0, 0}, {2, 0, 0}}, broken[] = {{0, 0, 0}, {1, 0, 0}, {0, NAN, 0}};
    const TriangleIndices one[] = {{0, 1, 2}}, stray[] = {{0, 1, 3}};
    const CompoundPart plane[] = {{Shape::plane(), {}}}, flat[] = {{Shape::box({1, 0, 1}), {}}};
    CHECK_THROWS_WITH(Shape::meshOf(line, {}), ContainsSubstring("no triangles"));
    CHECK_THROWS_WITH(Shape::meshOf(line, one), ContainsSubstring("area"));
    CHECK_THROWS_WITH(Shape::meshOf(line, stray), ContainsSubstring("does not exist"));
    CHECK_THROWS_WITH(Shape::meshOf(broken, one), ContainsSubstring("not finite"));
    CHECK_THROWS_WITH(Shape::compoundOf({}), ContainsSubstring("no parts"));
    CHECK_THROWS_WITH(Shape::compoundOf(plane), ContainsSubstring("solid"));
    CHECK_THROWS_WITH(Shape::compoundOf(flat), ContainsSubstring("size"));
    CHECK_THROWS_WITH(Shape::heightFieldOf({0, 0}, 2, 1, 1), ContainsSubstring("2 rows"));
    CHECK_THROWS_WITH(Shape::heightFieldOf({0, 0, 0, 0, 0}, 2, 1, 1), ContainsSubstring("differ"));
    CHECK_THROWS_WITH(Shape::heightFieldOf({0, 0, 0, INFINITY}, 2, 1, 1), ContainsSubstring("not finite"));
    CHECK_THROWS_WITH(Shape::heightFieldOf({0, 0, 0, 0}, 2, 0, 1), ContainsSubstring("size"));
}

TEST_CASE("a piece tree finds every box that a query meets, once", "[composite]") {
    Dice dice(3);
    const auto box = [&] {
        const Vec3 low = Vec3{5e4, 0, 0} + dice.inCube(1);
        return Bounds{low, low + absolute(dice.inCube(0.3))};
    };
    std::vector<Bounds> boxes(777);
    std::ranges::generate(boxes, box);
    PieceTreeStore store;
    const PieceTree tree = store.build(boxes);
    for (int i = 0; i < 100; ++i) {
        const Bounds query = box();
        std::multiset<int> found;
        tree.walk([&](const Bounds& node) { return overlap(node, query); }, [&](int piece) { found.insert(piece); });
        CHECK(found.size() < boxes.size() / 4);
        for (int k = 0; k < sizeOf(boxes); ++k) {
            if (overlap(boxes[k], query)) REQUIRE(found.count(k) == 1);
        }
    }
}

TEST_CASE("the distance to a shape of many pieces is that to its nearest, in any order and frame", "[composite]") {
    for (const int seed : seeds(190)) {
        const WildPair pair(seed);
        const auto& [a, b] = pair;
        CAPTURE(seed, a.shape.type, b.shape.type);
        const double gap = pair.distance().gap;
        double least = HUGE_VAL;
        for (const Placed& ofA : piecesOf(a)) {
            for (const Placed& ofB : piecesOf(b)) least = std::min(least, signedDistance(ofA, ofB));
        }
        // Two boxes' distance is known to kAxisPreference.
        CHECK(gap < least + 2 * kAxisPreference);
        if (pair.mayBeBuried()) continue;
        CHECK(gap > least - 2 * kAxisPreference);

        const Pose frame{{5e4, -300, 20}, fromRotationVector({1, 2, 0.5 * seed})};
        const auto moved = distanceBetween(b.shape, frame * b.pose, a.shape, frame * a.pose, gap + 1e-3);
        REQUIRE(moved);
        CHECK(std::abs(moved->gap - gap) < 2 * kAxisPreference);
        CHECK(!distanceBetween(a.shape, a.pose, b.shape, b.pose, gap - 1e-3));
    }
}

TEST_CASE("the contacts with a shape of many pieces hold its distance, in any order and frame", "[composite]") {
    int near = 0;
    for (const int seed : seeds(950)) {
        WildPair pair(seed);
        auto& [a, b] = pair;
        for (int i = 0; i < 20 && pair.distance().gap < -1e-3; ++i) {
            b.pose.position -= (pair.distance().gap + 5e-4) * pair.distance().normal;
        }
        const double gap = pair.distance().gap;
        // A height field lifts what overlaps its rim from below.
        const double deepest = a.shape.type == ShapeType::HeightField ? 1e-6 : 1e-3;
        if (gap < -deepest || gap > 0.019 || pair.mayBeBuried()) continue;
        ++near;
        const Pose frame{{5e4, -300, 20}, fromRotationVector({1, 2, 0.5 * seed})};
        for (const Model& model : {worldOf(a, b), worldOf(a, b, false), placedAt(worldOf(a, b), frame)}) {
            const std::vector<Contact> contacts = contactsOf(model);
            CAPTURE(seed, a.shape.type, b.shape.type, gap);
            REQUIRE(!contacts.empty());
            CHECK(sizeOf(contacts) <= kMostTouches);
            // A point within a graze of a neighbour's plane may be taken for a seam.
            CHECK(std::abs(std::ranges::min(contacts, {}, &Contact::gap).gap - gap) < kGraze + 2 * kAxisPreference);
            for (const Contact& c : contacts) {
                CHECK(std::ranges::count(contacts, c.feature, &Contact::feature) == 1);
                const Vec3 apart =
                    toWorld(model.info[c.b].initialPose, c.anchorB) - toWorld(model.info[c.a].initialPose, c.anchorA);
                CHECK(std::abs(dot(apart, cast<double>(c.normal)) - c.radiusA - c.radiusB - c.gap) < 1e-6);
            }
        }
    }
    CHECK(near > 0);
}

TEST_CASE("a table keeps a contact under every foot, and each its feature and its force", "[composite]") {
    Dice dice(4);
    std::vector<CompoundPart> feet;
    feet.reserve(6);
    for (int i = 0; i < 6; ++i)
        feet.push_back({Shape::sphere(0.05), {{std::cos(i * kPi / 3), std::sin(i * kPi / 3), 0}, {}}});
    Model model = worldOf({terrain(
                               ShapeType::Mesh, 7, 3, [](double, double) { return 0.0; }, dice),
                           {}},
                          {Shape::compoundOf(feet), {{0.01, 0.1, 0.05}, {}}});
    std::vector<Contact> before = contactsOf(model);
    REQUIRE(before.size() == 6);
    for (Contact& contact : before) contact.force = cast<float>(contact.anchorB);
    model.info[1].initialPose = Pose{{0.01, 0.01, 0}, fromRotationVector({0, 0, 0.01})} * model.info[1].initialPose;
    const std::vector<Contact> after = contactsOf(model, before);
    REQUIRE(after.size() == 6);
    for (const Contact& contact : after) {
        CHECK(norm(contact.force - cast<float>(contact.anchorB)) < 1e-6F);
        CHECK(std::ranges::count(before, contact.feature, &Contact::feature) == 1);
    }
}

TEST_CASE("filters, excluded pairs, pair materials and sleep decide a pair's contacts", "[composite]") {
    Model model = worldOf({cube(1), {}}, {cube(1), {{0, 0, 1}, {}}});
    SECTION("a mask that leaves out the other's group") {
        model.bodies[0].filter.groups = 2;
        CHECK(contactsOf(model).size() == 4);
        model.bodies[1].filter.mask = 1;
        CHECK(contactsOf(model).empty());
    }
    SECTION("an excluded pair") {
        model.excludedPairs = {{1, 0}};
        CHECK(contactsOf(model).empty());
    }
    SECTION("a pair of materials") {
        model.materialPairs.push_back({0, 0, 0.125});
        CHECK(contactsOf(model)[0].friction == 0.125F);
    }
    SECTION("a sleeper on static ground keeps what it had") {
        std::vector<Contact> previous = contactsOf(model);
        previous.pop_back();
        CHECK(contactsOf(model, previous, std::vector<char>{0, 1}).size() == 3);
        CHECK(contactsOf(model, previous, std::vector<char>{0, 0}).size() == 4);
    }
}

}  // namespace jostle::test
