// Hulls as they are built, and the mass properties of every solid.
#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <future>
#include <map>

#include "engine/collision/convex/simplex.h"
#include "engine/collision/support.h"
#include "engine/model/mass_properties.h"
#include "tests/engine/collision/manifold_checks.h"

namespace jostle::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using Points = std::vector<Vec3>;

/// Every edge has a face on each side, and no point is outside any face by more than `tolerance`.
void checkHull(const Shape& shape, const Points& points, double tolerance) {
    const ConvexHull& hull = shape.hull();
    std::map<std::pair<int, int>, int> edges;
    double outside = 0, warp = 0;
    for (const ConvexHull::Face& face : std::span(hull.faces, hull.faceCount)) {
        for (const Vec3& p : points) outside = std::max(outside, dot(p, face.normal) - face.offset);
        for (int i = 0; i < face.count; ++i) {
            const int from = hull.corners[face.first + i];
            ++edges[{from, hull.corners[face.first + (i + 1) % face.count]}];
            warp = std::max(warp, std::abs(dot(hull.vertices[from], face.normal) - face.offset));
        }
    }
    REQUIRE(outside <= tolerance);
    REQUIRE(warp <= tolerance);
    REQUIRE(std::ranges::all_of(edges, [&](const auto& edge) {
        return edge.second == 1 && edges.contains({edge.first.second, edge.first.first});
    }));
    REQUIRE(hull.vertexCount - std::ssize(edges) / 2 + hull.faceCount == 2);
}

Points lattice(int across, const Vec3& size, const Pose& pose) {
    Points points;
    for (int i = 0; i < across * across * across; ++i) {
        const Vector3<int> place{i % across, i / across % across, i / (across * across)};
        points.push_back(toWorld(pose, scaled(cast<double>(place) / (across - 1.0) - Vec3{0.5, 0.5, 0.5}, size)));
    }
    return points;
}

double difference(const Mat3& a, const Mat3& b) {
    return norm(a.column[0] - b.column[0]) + norm(a.column[1] - b.column[1]) + norm(a.column[2] - b.column[2]);
}

void checkSame(const MassProperties& found, const MassProperties& truth, double share) {
    const double size2 = difference(truth.unitInertia, {});
    CHECK(std::abs(found.volume - truth.volume) < share * truth.volume);
    CHECK(norm(found.centerOfMass - truth.centerOfMass) < share * std::sqrt(size2));
    CHECK(difference(found.unitInertia, truth.unitInertia) < share * size2);
}

bool contains(const Placed& body, const Vec3& point) {
    if (body.shape.type != ShapeType::Hull) return signedDistance(body, point) < 0;
    const Vec3 own = toBody(body.pose, point);
    return std::ranges::all_of(std::span(body.shape.hull().faces, body.shape.hull().faceCount),
                               [&](const ConvexHull::Face& face) { return dot(face.normal, own) < face.offset; });
}

/// Sums over evenly scattered points (the R3 sequence) in each part's bounding box.
MassProperties integrate(const std::vector<CompoundPart>& parts) {
    constexpr int kSamples = 100000;
    const Vec3 stride{0.8191725133961645, 0.6710436067037893, 0.5497004779019703};
    MassProperties sums;
    double mass = 0;
    const auto addInertia = [&](double weight, const Vec3& p) {
        for (int k = 0; k < 3; ++k) sums.unitInertia.column[k] += weight * (axisVector(k, dot(p, p)) - p[k] * p);
    };
    for (const auto& [shape, pose, density] : parts) {
        const Vec3 size = 2.0 * (shape.halfExtents + shape.radius * Vec3{1, 1, 1});
        const double cell = size.x * size.y * size.z / kSamples;
        const Placed body{shape, pose};
        for (int i = 0; i < kSamples; ++i) {
            const auto place = [&](double step) { return i * step - std::floor(i * step) - 0.5; };
            const Vec3 p =
                toWorld(pose, shape.center + scaled(size, {place(stride.x), place(stride.y), place(stride.z)}));
            if (!contains(body, p)) continue;
            sums.volume += cell;
            mass += density * cell;
            sums.centerOfMass += density * cell * p;
            addInertia(density * cell, p);
        }
    }
    sums.centerOfMass = sums.centerOfMass / mass;
    addInertia(-mass, sums.centerOfMass);
    for (Vec3& column : sums.unitInertia.column) column = column / mass;
    return sums;
}

}  // namespace

TEST_CASE("a hull drops inner and repeated points, and merges its flat sides", "[hull]") {
    const double size = GENERATE(1e-3, 1.0, 1e3);
    const Vec3 shape = GENERATE(Vec3{1, 2, 3}, Vec3{1, 1, 1e-5}, Vec3{1e-4, 1, 1e-4});
    Dice dice(1);
    const Points once = lattice(4, size * shape, {dice.inCube(size), dice.orientation()});
    Points points = once;
    points.insert(points.end(), once.begin(), once.end());
    const Shape hull = Shape::hullOf(points);
    CHECK(hull.hull().vertexCount == 8);
    CHECK(hull.hull().faceCount == 6);
    checkHull(hull, points, 1e-10 * size);
    for (int axis = 0; axis < 3; ++axis) {
        const auto [low, high] = std::ranges::minmax(points, {}, [&](const Vec3& p) { return p[axis]; });
        CHECK(std::abs(hull.center[axis] - hull.halfExtents[axis] - low[axis]) < 1e-14 * size);
        CHECK(std::abs(hull.center[axis] + hull.halfExtents[axis] - high[axis]) < 1e-14 * size);
    }
}

TEST_CASE("a flat side that was saved in single precision is one face", "[hull]") {
    Dice dice(2);
    for (int trial = 0; trial < 50; ++trial) {
        Points points = lattice(5, {0.3, 0.2, 0.05}, {dice.inCube(0.5), dice.orientation()});
        for (Vec3& p : points) p = cast<double>(cast<float>(p));
        const Shape hull = Shape::hullOf(points);
        REQUIRE(hull.hull().faceCount == 6);
        checkHull(hull, points, 1e-6);
    }
}

TEST_CASE("a hull of noisy and nearly repeated points is closed, and climbing finds its top", "[hull]") {
    Dice dice(3);
    for (int trial = 0; trial < 60; ++trial) {
        CAPTURE(trial);
        const Vec3 size{1, dice.logBetween(0.01, 1), dice.logBetween(0.01, 1)};
        Points points = lattice(trial % 3 == 0 ? 6 : 2, 0.5 * size, {});
        for (int i = 0; trial % 3 > 0 && i < 300; ++i) {
            const Vec3 p = dice.direction();
            points.push_back(
                scaled(size, trial % 3 == 1 ? p : normalized(Vec3{p.x, p.y, 0}) + Vec3{0, 0, signOf(p.z)}));
        }
        const double noise = dice.logBetween(1e-16, 1e-4);
        for (int i = 0, count = static_cast<int>(points.size()); i < count; ++i)
            points.push_back(points[i] + dice.inCube(noise));
        CAPTURE(noise);
        const Shape shape = Shape::hullOf(points);
        checkHull(shape, points, kAxisPreference);
        const ConvexHull& hull = shape.hull();
        for (int k = 0; k < 200; ++k) {
            const Vec3 direction = k % 2 == 0 ? dice.direction() : hull.faces[dice.below(hull.faceCount)].normal;
            const auto height = [&](const Vec3& p) { return dot(p, direction); };
            const Vec3 top = std::ranges::max(std::span(hull.vertices, hull.vertexCount), {}, height);
            REQUIRE(height(top) - extentAlong(shape, direction) < 1e-12);
        }
    }
}

TEST_CASE("points that enclose nothing are refused, with the cause", "[hull]") {
    const Pose askew{{3, 4, 5}, fromRotationVector({0.3, 0.4, 0.5})};
    CHECK_THROWS_WITH(Shape::hullOf({}), ContainsSubstring("at least 4"));
    CHECK_THROWS_WITH(Shape::hullOf(Points{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}), ContainsSubstring("at least 4"));
    CHECK_THROWS_WITH(Shape::hullOf(lattice(2, {0, 0, 0}, askew)), ContainsSubstring("coincide"));
    CHECK_THROWS_WITH(Shape::hullOf(lattice(3, {1, 0, 0}, askew)), ContainsSubstring("one line"));
    CHECK_THROWS_WITH(Shape::hullOf(lattice(3, {1, 1, 0}, askew)), ContainsSubstring("flat"));
    for (const double bad : {HUGE_VAL, std::nan("")}) {
        Points points = lattice(2, {1, 1, 1}, {});
        points[5].y = bad;
        CHECK_THROWS_AS(Shape::hullOf(points), std::invalid_argument);
        CHECK_THROWS_WITH(Shape::hullOf(points), ContainsSubstring("finite"));
    }
}

TEST_CASE("hulls can be built on several threads at once", "[hull]") {
    const auto volume = [] { return massPropertiesOf(Dice(4).hull({1, 2, 3}, 2000)).volume; };
    auto first = std::async(std::launch::async, volume), second = std::async(std::launch::async, volume);
    const double here = volume();
    CHECK(first.get() == here);
    CHECK(second.get() == here);
}

TEST_CASE("mass properties agree with closed forms", "[mass]") {
    SECTION("a cylinder, and the prisms that approach it") {
        const MassProperties truth{
            kPi * 0.09 * 2, {}, {{{0.0225 + 1.0 / 3, 0, 0}, {0, 0.0225 + 1.0 / 3, 0}, {0, 0, 0.045}}}};
        checkSame(massPropertiesOf(Shape::cylinder(0.3, 2)), truth, 1e-14);
        checkSame(massPropertiesOf(prism(400, 0.3, 2)), truth, 5e-5);  // It lacks (2 pi / 400)^2 / 6 of the area.
    }
    SECTION("a tetrahedron") {
        const double a = 0.075, b = 0.0125;
        checkSame(massPropertiesOf(Shape::hullOf(Points{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}})),
                  {1.0 / 6, {0.25, 0.25, 0.25}, {{{a, b, b}, {b, a, b}, {b, b, a}}}}, 1e-14);
    }
    SECTION("a box as a hull or in two halves, far from its origin") {
        MassProperties truth = massPropertiesOf(Shape::box({1, 2, 3}));
        const Vec3 at = truth.centerOfMass = {1000, -2000, 500};
        checkSame(massPropertiesOf(Shape::hullOf(lattice(2, {1, 2, 3}, {at, {}}))), truth, 1e-12);
        const std::vector<CompoundPart> halves{
            {Shape::box({1, 1, 3}), {at + Vec3{0, 0.5, 0}, {}}},
            {hullOfBox({3, 1, 1}), {at - Vec3{0, 0.5, 0}, fromRotationVector({0, kQuarterTurn, 0})}}};
        checkSame(massPropertiesOf(Shape::compoundOf(halves)), truth, 1e-11);
    }
}

TEST_CASE("mass properties agree with numerical integration", "[mass]") {
    using enum ShapeType;
    constexpr double kSamplingError = 3e-3;
    Dice dice(5);
    std::vector<CompoundPart> parts;
    for (const ShapeType type : {Hull, Hull, Cylinder, Box, Capsule, Sphere}) {
        CAPTURE(type);
        const Shape shape = dice.shape(type, 0.3, 1);
        checkSame(massPropertiesOf(shape), integrate({{shape, {}}}), kSamplingError);
        parts.push_back({shape, {dice.inCube(0.5), dice.orientation()}, dice.logBetween(0.2, 5)});
    }
    checkSame(massPropertiesOf(Shape::compoundOf(parts)), integrate(parts), kSamplingError);
}

TEST_CASE("a simplex whose weights overflow keeps a corner", "[convex]") {
    for (const double size : {1.0, 1e80, 1e160, 1e300}) {
        CAPTURE(size);
        collision::Simplex simplex;
        for (const Vec3& corner : {Vec3{2, 0, 0}, Vec3{-1, 2, 0}, Vec3{-1, -2, 0}}) simplex.add({size * corner, {}});
        simplex.keepCornersOf(simplex.nearest());
        CHECK(simplex.count >= (size == 1 ? 3 : 1));
    }
}

}  // namespace jostle::test
