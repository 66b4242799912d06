// The reference knows each shape only as a function that is negative inside it, and walks along rays in small steps.
#include <functional>

#include "engine/query/world_query.h"
#include "tests/engine/control/rigs.h"

using namespace jostle;
using namespace jostle::test;

namespace {

struct Figure {
    Shape shape;
    std::function<double(const Vec3&)> level;
};

double signedDistance(const Vec3& beyond) {
    const Vec3 outside{std::max(beyond.x, 0.0), std::max(beyond.y, 0.0), std::max(beyond.z, 0.0)};
    return norm(outside) + std::min(0.0, std::max({beyond.x, beyond.y, beyond.z}));
}

/// A sphere, a box, a capsule and a cylinder. Their levels are true distances.
Figure primitive(int kind, Random& random) {
    const Vec3 half = Vec3{0.2, 0.2, 0.2} + random.vector(0.12);
    const double r = half.x;
    switch (kind) {
        case 0: return {Shape::sphere(r), [=](const Vec3& p) { return norm(p) - r; }};
        case 1: return {Shape::box(2.0 * half), [=](const Vec3& p) { return signedDistance(absolute(p) - half); }};
        case 2:
            return {Shape::capsule(r, 2 * half.z),
                    [=](const Vec3& p) { return norm(p - Vec3{0, 0, std::clamp(p.z, -half.z, half.z)}) - r; }};
        default:
            return {Shape::cylinder(r, 2 * half.z), [=](const Vec3& p) {
                        return signedDistance({std::hypot(p.x, p.y) - r, std::abs(p.z) - half.z, -1});
                    }};
    }
}

/// Off its origin. As a mesh, half of its triangles are wound the wrong way.
Figure octahedron(bool asMesh, Random& random) {
    const Vec3 reach = Vec3{0.35, 0.35, 0.35} + random.vector(0.15), centre = random.vector(0.1);
    std::vector<Vec3> corners(6, centre);
    for (int i = 0; i < 6; ++i) corners[i][i / 2] += (i % 2 == 0 ? 1 : -1) * reach[i / 2];
    std::vector<TriangleIndices> triangles(8);
    for (int i = 0; i < 8; ++i) triangles[i] = {i % 2, 2 + i / 2 % 2, 4 + i / 4};
    return {asMesh ? Shape::meshOf(corners, triangles) : Shape::hullOf(corners),
            [=](const Vec3& p) { return dot(absolute(p - centre), {1 / reach.x, 1 / reach.y, 1 / reach.z}) - 1; }};
}

Figure compound(Random& random) {
    std::vector<CompoundPart> parts;
    std::vector<Figure> figures;
    for (int i = 0; i < 5; ++i) {
        figures.push_back(i < 4 ? primitive(i, random) : octahedron(false, random));
        parts.push_back({figures.back().shape, {random.vector(0.4), random.orientation()}});
    }
    return {Shape::compoundOf(parts), [=](const Vec3& p) {
                double least = HUGE_VAL;
                for (int i = 0; i < 5; ++i) least = std::min(least, figures[i].level(toBody(parts[i].pose, p)));
                return least;
            }};
}

/// Ridges along y, wide enough that no ray of the tests leaves them.
Figure ridges(Random& random) {
    constexpr int kColumns = 41;
    std::vector<double> heights(3 * kColumns);
    for (int i = 0; i < std::ssize(heights); ++i)
        heights[i] = i < kColumns ? random.between(-0.2, 0.2) : heights[i - kColumns];
    return {Shape::heightFieldOf(heights, kColumns, 10, 10), [=](const Vec3& p) {
                const double place = (p.x + 5) * 4;
                const auto cell = static_cast<int>(place);
                return p.z - std::lerp(heights[cell], heights[cell + 1], place - cell);
            }};
}

constexpr int kPrimitives = 4, kConvexSolids = 5, kSolids = 6, kKinds = 9;

Figure figureOf(int kind, Random& random) {
    switch (kind) {
        case 4: return octahedron(false, random);
        case 5: return compound(random);
        case 6: return octahedron(true, random);
        case 7: return ridges(random);
        case 8: return {Shape::plane(), [](const Vec3& p) { return p.z; }};
        default: return primitive(kind, random);
    }
}

Vec3 uphill(const Figure& figure, const Vec3& point) {
    Vec3 slope;
    for (int k = 0; k < 3; ++k) {
        const Vec3 step = 1e-7 * kIdentity.column[k];
        slope[k] = figure.level(point + step) - figure.level(point - step);
    }
    return normalized(slope);
}

/// A model of one static body.
Model alone(const Shape& shape, const Pose& pose) {
    Model model;
    model.addBody(body(shape, 0, pose.position, {}, pose.orientation));
    return model;
}

std::vector<Pose> posesOf(const Model& model) {
    std::vector<Pose> poses(model.info.size());
    std::ranges::transform(model.info, poses.begin(), &BodyInfo::initialPose);
    return poses;
}

template <class Hit>
std::vector<BodyIndex> bodiesIn(const std::vector<Hit>& hits) {
    std::vector<BodyIndex> bodies(hits.size());
    std::ranges::transform(hits, bodies.begin(), &Hit::body);
    return bodies;
}

}  // namespace

TEST_CASE("A ray hits every kind of shape where a walk along it first enters") {
    constexpr double kLength = 2, kStride = 2e-3, kNudge = 1e-8;
    for (int kind = 0; kind < kKinds; ++kind) {
        Random random(kind);
        int hits = 0;
        for (int trial = 0; trial < 300; ++trial) {
            CAPTURE(kind, trial);
            const Figure figure = figureOf(kind, random);
            const Pose pose{random.vector(5), random.orientation()};
            const Vec3 from = random.vector(trial % 3 == 0 ? 0.2 : 0.9);
            const Ray local{from, normalized(random.vector(0.3) - from)};
            const auto enters = [&](double before, double after) {
                const bool wasIn = figure.level(local.at(before)) < 0, isIn = figure.level(local.at(after)) < 0;
                return wasIn != isIn && (isIn || figure.shape.type == ShapeType::Mesh);
            };
            const auto hit =
                castRay({toWorld(pose, from), rotate(pose.orientation, local.direction)}, figure.shape, pose, kLength);
            const int strides = static_cast<int>((hit ? hit->distance : kLength) / kStride);
            int missed = 0;
            for (int i = 0; i < strides; ++i) missed += static_cast<int>(enters(i * kStride, (i + 1) * kStride));
            REQUIRE(missed == 0);
            if (!hit) continue;
            ++hits;
            REQUIRE((hit->distance >= 0 && hit->distance <= kLength));
            REQUIRE(enters(hit->distance - kNudge, hit->distance + kNudge));
            const Vec3 outward = uphill(figure, local.at(hit->distance));
            const Vec3 facing = dot(outward, local.direction) < 0 ? outward : -outward;
            REQUIRE(norm(hit->normal - rotate(pose.orientation, facing)) < 1e-5);
        }
        CHECK(hits > 50);
    }
}

TEST_CASE("Rays along axes, through seams and from afar") {
    const Ray down{{0, 0, 3}, {0, 0, -1}};
    CHECK(castRay(down, Shape::cylinder(0.5, 2), {})->distance == 2);
    CHECK(castRay(down, Shape::capsule(0.5, 2), {})->distance == 1.5);
    CHECK(castRay(down, cube(2), {}, 2)->normal == Vec3{0, 0, 1});
    CHECK_FALSE(castRay(down, cube(2), {}, 1.999));
    CHECK_FALSE(castRay(down, cube(2), {{1.001, 0, 0}, {}}));
    CHECK_FALSE(castRay({{0, 0, 1}, {1, 0, 0}}, Shape::plane(), {}));
    CHECK_THAT(castRay({{0, 6e-4, 5e4}, {0, 0, -1}}, Shape::sphere(1e-3), {})->normal.y, WithinRel(0.6, 1e-7));

    const Shape twins = Shape::compoundOf(std::vector<CompoundPart>{{cube(0.2), {}}, {cube(0.2), {{0.2, 0, 0}, {}}}});
    CHECK_FALSE(castRay({{}, {1, 0, 0}}, twins, {}));

    // Straight at each inner vertex and edge of a grid.
    Random random(1);
    const Shape flat = Shape::heightFieldOf(std::vector<double>(121, 0.3), 11, 1, 1);
    for (int i = 0; i < 17 * 17; ++i) {
        const int column = i % 17, row = i / 17;
        const Vec3 target{0.05 * column - 0.4, 0.05 * row - 0.4, 0.3};
        for (const Vec3& way : {Vec3{0, 0, -1}, normalized(random.vector(1) - Vec3{0, 0, 2})}) {
            const auto hit = castRay({target - way, way}, flat, {});
            REQUIRE(hit);
            REQUIRE_THAT(hit->distance, WithinAbs(1, 1e-12));
        }
    }
}

TEST_CASE("A world's hits come in order, in body frames, and only where the filter lets them") {
    Model model = onFloor();
    for (int i = 1; i <= 3; ++i) {
        BodySpec spec = body(cube(0.5), 1, {0, 0, 1.0 * i});
        spec.centerOfMass = {0.1, 0, 0.2};
        spec.filter.groups = i < 3 ? 1U << i : 0;
        model.addBody(spec);
    }
    const std::vector<Pose> poses = posesOf(model);
    const WorldQuery world(model, poses);
    const Ray down{{-0.2, 0, 5}, {0, 0, -7}};
    const RayHit first = *world.castRay(down);
    CHECK((first.body == 3 && first.normal == Vec3{0, 0, 1}));
    CHECK_THAT(first.distance, WithinAbs(1.75, 1e-14));
    CHECK(norm(first.point - Vec3{-0.2, 0, 3.25}) < 1e-14);
    CHECK(bodiesIn(world.castRayThrough(down)) == std::vector{3, 2, 1, 0});
    CHECK(bodiesIn(world.castRayThrough(down, 3)) == std::vector{3, 2});
    CHECK(bodiesIn(world.castRayThrough(down, HUGE_VAL, {0b011})) == std::vector{1, 0});
    CHECK(world.castRay(down, HUGE_VAL, {.accepts = [](BodyIndex i) { return i != 3; }})->body == 2);
    CHECK(bodiesIn(world.overlaps(Shape::capsule(0.1, 2), {{0, 0, 0.7}, {}})) == std::vector{0, 1, 2});
    CHECK(bodiesIn(world.overlaps(Shape::capsule(0.1, 2), {{0, 0, 0.7}, {}}, {0b100})) == std::vector{2});

    CHECK_THROWS_AS(world.castRay({}), std::invalid_argument);
    CHECK_THROWS_AS(world.castRay({{std::nan(""), 0, 0}, {1, 0, 0}}), std::invalid_argument);
    CHECK_THROWS_AS(world.castRayThrough(down, -1), std::invalid_argument);
    CHECK_THROWS_AS(world.overlaps(Shape::plane(), {}), std::invalid_argument);
    CHECK_THROWS_AS(world.overlaps(cube(1), {{}, {0, {}}}), std::invalid_argument);
}

TEST_CASE("A ball's overlap is its radius less the distance to the surface") {
    Random random(1);
    for (int trial = 0; trial < 800; ++trial) {
        CAPTURE(trial);
        const Figure figure = primitive(trial % kPrimitives, random);
        const std::vector<Pose> poses{{random.vector(5), random.orientation()}};
        const Model model = alone(figure.shape, poses[0]);
        const Vec3 centre = random.vector(0.45);
        const double depth = 0.15 - figure.level(centre);
        const auto hits = WorldQuery(model, poses).overlaps(Shape::sphere(0.15), {toWorld(poses[0], centre), {}});
        REQUIRE(hits.size() == (depth > 0 ? 1 : 0));
        if (hits.empty()) continue;
        const Vec3 outward = uphill(figure, centre);
        REQUIRE_THAT(hits[0].depth, WithinAbs(depth, 1e-6));
        REQUIRE(norm(hits[0].normal - rotate(poses[0].orientation, outward)) < 1e-3);
        REQUIRE(norm(hits[0].point - toWorld(poses[0], centre - (0.15 - depth / 2) * outward)) < 1e-3);
    }
}

TEST_CASE("Any solid is found in any shape with which it shares a point, and its depth parts them") {
    Random random(2);
    for (int trial = 0; trial < 12 * kSolids * kKinds; ++trial) {
        const int probeKind = trial % kSolids, kind = trial / kSolids % kKinds;
        CAPTURE(trial, probeKind, kind);
        const Figure probe = figureOf(probeKind, random), figure = figureOf(kind, random);
        const Pose inFigure{random.vector(0.6), random.orientation()};
        const std::vector<Pose> poses{{random.vector(5), random.orientation()}};
        const Model model = alone(figure.shape, poses[0]);
        const auto seenAt = [&](const Pose& pose) {
            int inside = 0, outside = 0;
            for (int i = 0; i < 3000; ++i) {
                const Vec3 point =
                    probe.shape.center + random.vector(norm(probe.shape.halfExtents) + probe.shape.radius);
                if (probe.level(point) < 0)
                    ++(figure.level(toBody(poses[0], toWorld(pose, point))) < 0 ? inside : outside);
            }
            // A mesh is a surface only. Two parts of a compound may lie on its two sides.
            return inside > 0 && (figure.shape.type != ShapeType::Mesh || (outside > 0 && probeKind < kConvexSolids));
        };
        const WorldQuery world(model, poses);
        const Pose pose = poses[0] * inFigure;
        const auto hits = world.overlaps(probe.shape, pose);
        if (seenAt(pose)) REQUIRE(hits.size() == 1);
        if (hits.empty() || probeKind >= kConvexSolids || (kind >= kConvexSolids && kind != kKinds - 1)) continue;
        const auto movedBy = [&](double way) { return Pose{pose.position + way * hits[0].normal, pose.orientation}; };
        REQUIRE_FALSE(seenAt(movedBy(hits[0].depth + 1e-4)));
        REQUIRE(world.overlaps(probe.shape, movedBy(hits[0].depth + 1e-4)).empty());
        REQUIRE(world.overlaps(probe.shape, movedBy(hits[0].depth - 1e-4)).size() == 1);
    }
}

TEST_CASE("The tree changes no answer") {
    const Vec3 centre = GENERATE(Vec3{}, Vec3{5e4, -3e4, 0});
    Random random(3);
    Model model = onFloor(0.5, 0, {{0, 0, -6}, {}});
    model.addBody(body(ridges(random).shape, 0, centre));
    for (int i = 0; i < 400; ++i) {
        const Shape shape = figureOf(i % 7, random).shape;
        model.addBody(body(shape, shape.isSolid() ? 1 : 0, centre + random.vector(5), {}, random.orientation()));
    }
    const std::vector<Pose> poses = posesOf(model);
    const WorldQuery plain(model, poses);
    WorldQuery fast = plain;
    fast.accelerate();
    for (int trial = 0; trial < 200; ++trial) {
        const Ray ray{centre + random.vector(6), normalized(random.vector(1))};
        std::vector<std::pair<double, BodyIndex>> expected, found;
        for (BodyIndex i = 0; i < std::ssize(poses); ++i) {
            const auto hit = castRay({ray.origin, normalized(ray.direction)}, model.bodies[i].shape,
                                     model.bodies[i].originPose(poses[i]));
            if (hit) expected.emplace_back(hit->distance, i);
        }
        std::ranges::sort(expected);
        for (const RayHit& hit : fast.castRayThrough(ray)) found.emplace_back(hit.distance, hit.body);
        REQUIRE(found == expected);
        for (const WorldQuery& world : {plain, fast}) {
            REQUIRE(world.castRay(ray).value_or(RayHit{kWorld, 0, {}, {}}).body ==
                    (expected.empty() ? kWorld : expected[0].second));
        }
        const Pose pose{ray.origin, random.orientation()};
        REQUIRE(bodiesIn(fast.overlaps(cube(1), pose)) == bodiesIn(plain.overlaps(cube(1), pose)));
    }
    const Model nothing;
    WorldQuery empty(nothing, {});
    empty.accelerate();
    CHECK_FALSE(empty.castRay({{}, {1, 0, 0}}));
}
