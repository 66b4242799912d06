#include "engine/model/convex_hull.h"

#include <algorithm>

#include "engine/base/require.h"
#include "engine/model/hull_faces.h"
#include "engine/model/mass_properties.h"

namespace jostle {
namespace {

/// Each lists indices of points.
using Polygons = std::vector<std::vector<int>>;

/// Points that are thinner than this share of their length have no volume that rounding would leave.
constexpr double kLeastThickness = 1e-9;

struct Spread {
    double length, thickness;
};

/// Measured on a large tetrahedron among the points. Throws if there is none.
Spread spreadOf(std::span<const Vec3> points) {
    require(points.size() >= 4, "a hull needs at least 4 points");
    for (const Vec3& p : points) require(std::isfinite(squaredNorm(p)), "a hull's points must be finite");
    const auto farthest = [&](const auto& measure) { return std::ranges::max(points, {}, measure); };
    const Vec3 start = farthest([&](const Vec3& p) { return squaredNorm(p - points[0]); });
    const Vec3 along = farthest([&](const Vec3& p) { return squaredNorm(p - start); }) - start;
    const double length = norm(along), least = kLeastThickness * length + 1e-14 * norm(start);
    require(length > least, "the hull's points all coincide, so it has no volume");

    const auto across = [&](const Vec3& p) { return cross(along / length, p - start); };
    const Vec3 normal = across(farthest([&](const Vec3& p) { return squaredNorm(across(p)); }));
    require(norm(normal) > least, "the hull's points lie on one line, so it has no volume");

    const auto height = [&](const Vec3& p) { return std::fabs(dot(normal, p - start)); };
    const double thickness = height(farthest(height)) / norm(normal);
    require(thickness > least, "the hull is flat: its points lie in one plane, so it has no volume");
    return {length, thickness};
}

/// Twice the area times the normal.
Vec3 areaOf(std::span<const Vec3> points, const std::vector<int>& polygon) {
    const Vec3& origin = points[polygon[0]];
    Vec3 area;
    for (std::size_t i = 2; i < polygon.size(); ++i) {
        area += cross(points[polygon[i - 1]] - origin, points[polygon[i]] - origin);
    }
    return area;
}

/// How far the corners of any one polygon are from lying in a plane.
double warpOf(std::span<const Vec3> points, const Polygons& polygons) {
    double warp = 0;
    for (const std::vector<int>& polygon : polygons) {
        if (polygon.size() == 3) continue;
        const Vec3 normal = normalized(areaOf(points, polygon));
        const auto height = [&](int i) { return dot(points[i], normal); };
        const auto [low, high] = std::ranges::minmax(polygon, {}, height);
        warp = std::max(warp, height(high) - height(low));
    }
    return warp;
}

/// The faces of the points' hull. Facets that are coplanar to within `tolerance` [m] are merged.
Polygons facesOf(std::span<const Vec3> points, double length, double tolerance) {
    std::vector<Vec3> nearOrigin;
    for (const Vec3& p : points) nearOrigin.push_back((p - points[0]) / length);
    // Where points cluster, Qhull can merge far more than it was asked to, or fail. Another tolerance then succeeds.
    const double asked = tolerance / length;
    for (const double share : {asked, asked / 4, asked / 16, 0.0, 1e-13, 1e-11}) {
        Polygons faces = findHullFaces(nearOrigin, share);
        if (!faces.empty() && warpOf(nearOrigin, faces) <= 2 * asked + kLeastThickness) return faces;
    }
    throw std::invalid_argument("the hull's points are too nearly flat, or too nearly repeated, to find its faces");
}

struct StoredLists {
    std::vector<int> starts{0}, items;

    ConvexHull::Lists store(const Polygons& lists) {
        for (const std::vector<int>& list : lists) {
            items.insert(items.end(), list.begin(), list.end());
            starts.push_back(static_cast<int>(items.size()));
        }
        return {starts.data(), items.data()};
    }
};

struct StoredHull {
    ConvexHull hull;
    std::vector<Vec3> vertices;
    std::vector<ConvexHull::Face> faces;
    std::vector<int> corners, cellTops;
    StoredLists facesAround, neighbors;
};

/// Keeps the points that the polygons use, in their order, and numbers the polygons' corners afresh.
std::vector<Vec3> keepUsed(std::span<const Vec3> points, Polygons& polygons) {
    std::vector<int> used;
    for (const std::vector<int>& polygon : polygons) used.insert(used.end(), polygon.begin(), polygon.end());
    std::ranges::sort(used);
    used.erase(std::unique(used.begin(), used.end()), used.end());
    for (std::vector<int>& polygon : polygons) {
        for (int& corner : polygon) corner = static_cast<int>(std::ranges::lower_bound(used, corner) - used.begin());
    }
    std::vector<Vec3> vertices(used.size());
    std::ranges::transform(used, vertices.begin(), [&](int i) { return points[i]; });
    return vertices;
}

void storeFaces(const Polygons& polygons, StoredHull& out) {
    Polygons around(out.vertices.size());
    for (const std::vector<int>& polygon : polygons) {
        const Vec3 area = areaOf(out.vertices, polygon);
        if (area == Vec3{}) continue;
        ConvexHull::Face face{normalized(area), -HUGE_VAL, static_cast<int>(out.corners.size()),
                              static_cast<int>(polygon.size())};
        for (const int corner : polygon) {
            face.offset = std::max(face.offset, dot(face.normal, out.vertices[corner]));
            around[corner].push_back(static_cast<int>(out.faces.size()));
            out.corners.push_back(corner);
        }
        out.faces.push_back(face);
    }
    out.hull = {static_cast<int>(out.vertices.size()),
                static_cast<int>(out.faces.size()),
                out.vertices.data(),
                out.faces.data(),
                out.corners.data(),
                out.facesAround.store(around)};
}

/// Merged faces are not quite flat, and a climb round their edges could stop short. So it gets the exact hull's edges.
void prepareClimbing(double length, StoredHull& out) {
    Polygons neighbors(out.vertices.size());
    for (const std::vector<int>& face : facesOf(out.vertices, length, 0)) {
        for (std::size_t i = 0; i < face.size(); ++i) neighbors[face[i]].push_back(face[(i + 1) % face.size()]);
    }
    constexpr int kCells = ConvexHull::kCells;
    for (int cell = 0; cell < kCells * kCells * kCells; ++cell) {
        const Vector3<int> place{cell % kCells, cell / kCells % kCells, cell / (kCells * kCells)};
        const Vec3 direction = cast<double>(place) - (kCells - 1) / 2.0 * Vec3{1, 1, 1};
        const auto height = [&](int i) { return neighbors[i].empty() ? -HUGE_VAL : dot(out.vertices[i], direction); };
        int top = 0;
        for (int i = 1; i < out.hull.vertexCount; ++i) top = height(i) > height(top) ? i : top;
        out.cellTops.push_back(top);
    }
    out.hull.neighbors = out.neighbors.store(neighbors);
    out.hull.cellTops = out.cellTops.data();
}

}  // namespace

Shape Shape::hullOf(std::span<const Vec3> points) {
    const auto [length, thickness] = spreadOf(points);
    // A flat side that was saved in single precision, or to six digits, is to become one face.
    const double tolerance = std::min({2e-6 * length, 1e-4 * thickness, 2e-6});
    Polygons polygons = facesOf(points, length, tolerance);
    const auto stored = std::make_shared<StoredHull>();
    stored->vertices = keepUsed(points, polygons);
    storeFaces(polygons, *stored);
    if (stored->hull.vertexCount > ConvexHull::kFewVertices) prepareClimbing(length, *stored);

    Vec3 low, high;
    for (int axis = 0; axis < 3; ++axis) {
        const auto [least, most] = std::ranges::minmax(stored->vertices, {}, [&](const Vec3& p) { return p[axis]; });
        low[axis] = least[axis];
        high[axis] = most[axis];
    }
    const ShapeView view{ShapeType::Hull, 0.5 * (high - low), 0, 0.5 * (high + low), &stored->hull};
    stored->hull.centroid = massPropertiesOf(view).centerOfMass;
    return {view, stored};
}

}  // namespace jostle
