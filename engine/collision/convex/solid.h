// The core of any convex solid as one of three kinds, placed in the frame in which a pair is worked out.
#pragma once

#include "engine/collision/convex_pair.h"
#include "engine/collision/round_shapes.h"
#include "engine/collision/support.h"

/// Marks a long function with several callers. Inlined on a card, its copies would take minutes to compile, and each
/// would add its frame to every thread's stack.
#ifdef __CUDACC__
#define JOSTLE_LONG JOSTLE_RARE
#else
#define JOSTLE_LONG JOSTLE_PORTABLE
#endif

namespace jostle::collision {

/// Of one solid. A segment's ends are vertices 0 and 1, and so are the lowest points of a cylinder's rims.
using Feature = std::uint32_t;

JOSTLE_INLINE Feature vertexFeature(int vertex) { return 4 * static_cast<Feature>(vertex); }
JOSTLE_INLINE Feature faceFeature(int face) { return vertexFeature(face) + 1; }
JOSTLE_INLINE Feature edgeFeature(int from, int to) {
    return 40503 * vertexFeature(smaller(from, to)) + vertexFeature(larger(from, to)) + 2;
}

/// Where a line enters a cap (`end` 0) or leaves it.
JOSTLE_INLINE Feature rimFeature(int cap, int end) { return vertexFeature(2 * end + cap) + 3; }

JOSTLE_INLINE std::uint32_t pairFeature(Feature ofA, Feature ofB) {
    return ((ofA + 1) * 0x9E3779B1U ^ (ofB + 1) * 0x85EBCA6BU) * 0xC2B2AE35U >> (32 - kFeatureBits);
}

JOSTLE_INLINE Vec3 across(const Vec3& v, const Vec3& unitAxis) { return v - dot(v, unitAxis) * unitAxis; }

/// An edge of a polytope, or the axis of a capsule or a cylinder.
struct Edge : Segment {
    int from, to;  ///< The vertices at -half and at +half.
};

/// The vertices on either side of one corner.
struct CornerInFace {
    int before, after;
};

JOSTLE_INLINE CornerInFace cornerInFace(const ConvexHull& hull, int face, int vertex) {
    const int *ring = hull.corners + hull.faces[face].first, count = hull.faces[face].count;
    int place = 0;
    while (ring[place] != vertex) ++place;
    return {ring[place == 0 ? count - 1 : place - 1], ring[place + 1 == count ? 0 : place + 1]};
}

/// The squared sine of the angle at which an edge rises along the unit vector `up`.
JOSTLE_INLINE double squaredSlope(const ConvexHull& hull, int from, int to, const Vec3& up) {
    const Vec3 along = hull.vertices[to] - hull.vertices[from];
    return square(dot(along, up)) / squaredNorm(along);
}

struct Solid {
    /// A hull, a cylinder, or the segment or point of a capsule or a sphere.
    ShapeView shape;
    RelativePose pose;

    [[nodiscard]] JOSTLE_INLINE bool isPolytope() const { return shape.type == ShapeType::Hull; }
    [[nodiscard]] JOSTLE_INLINE bool isCylinder() const { return shape.type == ShapeType::Cylinder; }
    [[nodiscard]] JOSTLE_INLINE const Vec3& axis() const { return pose.rotation.column[2]; }

    /// How far the core reaches from the axis: 0 for a capsule.
    [[nodiscard]] JOSTLE_INLINE double girth() const { return shape.halfExtents.x; }

    [[nodiscard]] JOSTLE_INLINE Vec3 placed(const Vec3& own) const { return pose.position + pose.rotation * own; }
    [[nodiscard]] JOSTLE_INLINE Vec3 ownDirection(const Vec3& v) const { return pose.rotation.transposedTimes(v); }
    [[nodiscard]] JOSTLE_INLINE Vec3 ownPoint(const Vec3& p) const { return ownDirection(p - pose.position); }
    [[nodiscard]] JOSTLE_INLINE Vec3 middle() const { return placed(shape.center); }
    [[nodiscard]] JOSTLE_INLINE Vec3 vertex(int i) const { return placed(shape.hull().vertices[i]); }

    [[nodiscard]] JOSTLE_LONG Vec3 support(const Vec3& direction) const {
        return placed(supportPoint(shape, ownDirection(direction)));
    }

    /// Whether a cylinder's cap is nearer to facing along the unit `direction` than its side is.
    [[nodiscard]] JOSTLE_INLINE bool showsCap(const Vec3& direction) const {
        constexpr double kSquaredCosine = 0.52;  // Just off 45 degrees, at which scenes like to place things.
        return isCylinder() && square(dot(direction, axis())) > kSquaredCosine;
    }

    /// Of the edges that meet at the vertex farthest along `direction`, the one most nearly square to it.
    [[nodiscard]] JOSTLE_LONG Edge edgeToward(const Vec3& direction) const {
        if (!isPolytope()) return {{pose.position, axis(), shape.halfExtents.z}, 0, 1};
        const ConvexHull& hull = shape.hull();
        const Vec3 own = ownDirection(direction);
        const int top = hull.vertexToward(own);
        int best = top;
        double least = HUGE_VAL;
        for (int i = hull.facesAround.starts[top]; i < hull.facesAround.starts[top + 1]; ++i) {
            const int next = cornerInFace(hull, hull.facesAround.items[i], top).after;
            const double slope2 = squaredSlope(hull, top, next, own);
            if (slope2 < least) best = next;
            least = smaller(slope2, least);
        }
        const int from = smaller(top, best), to = larger(top, best);
        const Vec3 along = pose.rotation * (hull.vertices[to] - hull.vertices[from]);
        const double length = norm(along);
        return {{vertex(from) + 0.5 * along, along / length, length / 2}, from, to};
    }

    /// The end of an edge that `point` is level with, or else the edge itself.
    [[nodiscard]] JOSTLE_INLINE static Feature featureOn(const Edge& edge, const Vec3& point) {
        const double t = dot(point - edge.middle, edge.axis);
        if (std::fabs(t) < edge.half - 4 * kFlush) return edgeFeature(edge.from, edge.to);
        return vertexFeature(t < 0 || edge.half == 0 ? edge.from : edge.to);
    }
};

// Boxes and triangles become hulls on the stack, so that one code serves every polytope.

class BoxHull {
public:
    BoxHull() = default;
    BoxHull(const BoxHull&) = delete;

    /// Other shapes come back as they are. The view lasts as long as this object.
    JOSTLE_PORTABLE ShapeView viewOf(const ShapeView& shape) {
        if (shape.type != ShapeType::Box) return shape;
        const Vec3& half = shape.halfExtents;
        for (int i = 0; i < 8; ++i) {
            vertices_[i] = scaled(half, {2.0 * (i & 1) - 1, (i & 2) - 1.0, (i >> 1 & 2) - 1.0});
            for (int axis = 0; axis < 3; ++axis) around_[3 * i + axis] = 2 * axis + (i >> axis & 1);
        }
        for (int i = 0; i < 6; ++i) faces_[i] = {axisVector(i / 2, 2.0 * (i & 1) - 1), half[i / 2], 4 * i, 4};
        hull_ = {8, 6, vertices_, faces_, corners_, {starts_, around_}};
        return {ShapeType::Hull, half, 0, {}, &hull_};
    }

private:
    ConvexHull hull_;
    Vec3 vertices_[8];
    ConvexHull::Face faces_[6];
    int corners_[24] = {0, 4, 6, 2, 1, 3, 7, 5, 0, 1, 5, 4, 2, 6, 7, 3, 0, 2, 3, 1, 4, 5, 7, 6};
    int starts_[9] = {0, 3, 6, 9, 12, 15, 18, 21, 24};
    int around_[24] = {};
};

JOSTLE_INLINE Vec3 leastOfEach(const Vec3& a, const Vec3& b) {
    return {smaller(a.x, b.x), smaller(a.y, b.y), smaller(a.z, b.z)};
}

/// Twice the area times the normal. Leaving out the longest side keeps a sliver's normal square to its length.
JOSTLE_PORTABLE Vec3 areaNormal(const Vec3& a, const Vec3& b, const Vec3& c) {
    const Vec3 sides[3] = {b - a, c - b, a - c};
    const int longest = largestAxis({squaredNorm(sides[0]), squaredNorm(sides[1]), squaredNorm(sides[2])});
    return cross(sides[(longest + 1) % 3], sides[(longest + 2) % 3]);
}

/// Face 0 is the triangle's front.
class TriangleHull {
public:
    JOSTLE_PORTABLE explicit TriangleHull(const Triangle& triangle) {
        const Vec3* p = triangle.corners;
        const Vec3 normal = normalized(areaNormal(p[0], p[1], p[2]));
        faces_[0] = {normal, dot(normal, p[0]), 0, 3};
        faces_[1] = {-normal, -faces_[0].offset, 3, 3};
        hull_ = {3, 2, p, faces_, corners_, {starts_, around_}};
    }
    TriangleHull(const TriangleHull&) = delete;

    [[nodiscard]] JOSTLE_INLINE const Vec3& normal() const { return faces_[0].normal; }

    /// It lasts as long as this object and the triangle.
    [[nodiscard]] JOSTLE_PORTABLE ShapeView view() const {
        const Vec3* p = hull_.vertices;
        const Vec3 low = leastOfEach(leastOfEach(p[0], p[1]), p[2]),
                   high = -leastOfEach(leastOfEach(-p[0], -p[1]), -p[2]);
        return {ShapeType::Hull, 0.5 * (high - low), 0, 0.5 * (high + low), &hull_};
    }

private:
    ConvexHull hull_;
    ConvexHull::Face faces_[2];
    int corners_[6] = {0, 1, 2, 0, 2, 1};
    int starts_[4] = {0, 2, 4, 6};
    int around_[6] = {0, 1, 0, 1, 0, 1};
};

/// A point of the set B - A, with the point of B that it comes from.
struct DifferencePoint {
    Vec3 at, onB;
};

struct SolidPair {
    const Solid &a, &b;

    /// The length that rounding errors are in proportion to [m].
    [[nodiscard]] JOSTLE_INLINE double scale() const { return norm(a.shape.halfExtents) + norm(b.shape.halfExtents); }

    [[nodiscard]] JOSTLE_PORTABLE DifferencePoint lowestAlong(const Vec3& normal) const {
        const Vec3 onB = b.support(-normal);
        return {onB - a.support(normal), onB};
    }

    /// Between the cores' shadows on a unit vector from A to B. The largest such gap is their signed distance.
    [[nodiscard]] JOSTLE_INLINE double gapAlong(const Vec3& normal) const {
        return dot(lowestAlong(normal).at, normal);
    }
};

// As shares of a pair's scale.
inline constexpr double kConverged = 1e-10, kRounding = 1e-14;

/// The best normal so far. Its `distance` is the gap along it, which is never more than the signed distance.
struct Witness : ManifoldPoint {
    double atMost = HUGE_VAL;  ///< Nor is that more than this.

    JOSTLE_INLINE void consider(const Vec3& direction, double gap, double preference = 0) {
        if (!(gap > distance - preference)) return;
        normal = direction;
        distance = gap;
    }
};

}  // namespace jostle::collision
