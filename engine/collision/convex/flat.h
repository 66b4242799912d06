// A flat part of a surface: a polytope's face, a cylinder's cap, or a whole plane.
#pragma once

#include "engine/collision/convex/solid.h"

namespace jostle::collision {

/// The part of the line start + t * along, for t from 0 to 1, that is over a flat.
struct Span {
    double low = 0, high = 1;
    Feature atLow = 0, atHigh = 0;  ///< The flat's edges that cut it there, or else the flat itself.

    [[nodiscard]] JOSTLE_INLINE bool empty() const { return !(low <= high); }

    JOSTLE_INLINE void enter(double t, Feature edge) {
        if (t > low) atLow = edge;
        low = larger(t, low);
    }
    JOSTLE_INLINE void leave(double t, Feature edge) {
        if (t < high) atHigh = edge;
        high = smaller(t, high);
    }
};

struct Flat {
    const Solid* solid = nullptr;  ///< None for a plane.
    int index = 0;                 ///< Of the face. Cap 1 is the one along +z.
    Vec3 normal{0, 0, 1};          ///< Outward.
    Vec3 middle;
    double radius = HUGE_VAL;  ///< About `middle`.
    double slack = kFlush;     ///< How far outside it a point still counts as over it [m].

    [[nodiscard]] JOSTLE_INLINE bool isPolygon() const { return solid != nullptr && solid->isPolytope(); }
    [[nodiscard]] JOSTLE_INLINE bool isDisc() const { return solid != nullptr && solid->isCylinder(); }
    [[nodiscard]] JOSTLE_INLINE Feature feature() const { return faceFeature(index); }
    [[nodiscard]] JOSTLE_INLINE double heightOf(const Vec3& point) const { return dot(point - middle, normal); }

    // Of a polygon.
    [[nodiscard]] JOSTLE_INLINE const ConvexHull::Face& face() const { return solid->shape.hull().faces[index]; }
    [[nodiscard]] JOSTLE_INLINE const int* corners() const { return solid->shape.hull().corners + face().first; }

    [[nodiscard]] JOSTLE_LONG Span clip(const Vec3& start, const Vec3& along) const {
        Span span{0, 1, feature(), feature()};
        if (isPolygon()) clipToPolygon(solid->ownPoint(start), solid->ownDirection(along), span);
        if (isDisc()) clipToDisc(across(start - middle, normal), across(along, normal), span);
        return span;
    }

    [[nodiscard]] JOSTLE_INLINE bool covers(const Vec3& point) const { return !clip(point, {}).empty(); }

private:
    /// Edges of a polygon, each named by the corner at which it starts.
    struct Arc {
        int first, count;
    };

    /// The edge that is in the direction `v` from `centre`.
    [[nodiscard]] JOSTLE_PORTABLE int edgeFacing(const Vec3& centre, const Vec3& v) const {
        const auto spoke = [&](int i) { return solid->shape.hull().vertices[corners()[i]] - centre; };
        const Vec3 leftOfFirst = cross(face().normal, spoke(0)), leftOfV = cross(face().normal, v);
        const bool inSecondHalf = dot(v, leftOfFirst) < 0;
        int low = 0, high = face().count;
        while (high - low > 1) {
            const int i = (low + high) / 2;
            const bool sameHalf = (dot(spoke(i), leftOfFirst) < 0) == inSecondHalf;
            const bool before = sameHalf ? dot(spoke(i), leftOfV) <= 0 : inSecondHalf;
            (before ? low : high) = i;
        }
        return low;
    }

    /// The edges that can cut a line. Of many, those are the ones that it passes as seen from the middle.
    [[nodiscard]] JOSTLE_PORTABLE Arc edgesPassed(const Vec3& start, const Vec3& along) const {
        constexpr int kFewCorners = 16;
        const int count = face().count;
        if (count <= kFewCorners) return {count - 1, count};
        const Vec3 centre = solid->ownPoint(middle), from = start - centre;
        const int atStart = edgeFacing(centre, from),
                  atEnd = along == Vec3{} ? atStart : edgeFacing(centre, from + along);
        const bool forward = dot(cross(from, along), face().normal) >= 0;
        const int first = forward ? atStart : atEnd, last = forward ? atEnd : atStart;
        return {(first + count - 1) % count, smaller((last - first + count) % count + 3, count)};
    }

    JOSTLE_PORTABLE void clipToPolygon(const Vec3& start, const Vec3& along, Span& span) const {
        const Vec3* vertices = solid->shape.hull().vertices;
        const Arc arc = edgesPassed(start, along);
        for (int k = 0, i = arc.first; k < arc.count && !span.empty(); ++k) {
            const int from = corners()[i];
            i = i + 1 == face().count ? 0 : i + 1;
            const int to = corners()[i];
            const Vec3 edge = vertices[to] - vertices[from], outward = cross(edge, face().normal);
            const double first = dot(start - vertices[from], outward) - slack * largestOf(absolute(edge));
            const double last = first + dot(along, outward);
            if (first > 0) {
                span.enter(last > 0 ? HUGE_VAL : first / (first - last), edgeFeature(from, to));
            } else if (last > 0) {
                span.leave(first / (first - last), edgeFeature(from, to));
            }
        }
    }

    JOSTLE_PORTABLE void clipToDisc(const Vec3& start, const Vec3& along, Span& span) const {
        const double length2 = larger(squaredNorm(along), 1e-100), nearest = -dot(start, along) / length2;
        const double room2 = square(radius + slack) - squaredNorm(start + nearest * along);
        const double half = room2 < 0 ? -HUGE_VAL : std::sqrt(room2 / length2);
        span.enter(nearest - half, rimFeature(index, 0));
        span.leave(nearest + half, rimFeature(index, 1));
    }
};

JOSTLE_LONG Flat polygonOf(const Solid& solid, int index) {
    const ConvexHull& hull = solid.shape.hull();
    const ConvexHull::Face& face = hull.faces[index];
    const auto corner = [&](int i) { return hull.vertices[hull.corners[face.first + i]]; };
    Vec3 middle;
    for (int i = 0; i < face.count; ++i) middle += corner(i);
    middle = middle / face.count;
    middle += (face.offset - dot(middle, face.normal)) * face.normal;
    double radius2 = 0, area = 0;
    for (int i = 0, before = face.count - 1; i < face.count; before = i++) {
        radius2 = larger(radius2, squaredNorm(corner(i) - middle));
        area += dot(cross(corner(before) - middle, corner(i) - middle), face.normal) / 2;
    }
    // Slack at its sides would make a sliver much longer.
    const double radius = std::sqrt(radius2), slack = smaller(double{kFlush}, 1e-4 * area / radius);
    return {&solid, index, solid.pose.rotation * face.normal, solid.placed(middle), radius, slack};
}

/// The flat at the solid's far end along the unit `direction` that faces most nearly that way. False if the cosine
/// between the two is less than `leastCosine`, or if the solid is round there.
JOSTLE_LONG bool flatToward(const Solid& solid, const Vec3& direction, double leastCosine, Flat& out) {
    if (solid.showsCap(direction)) {
        const double cosine = dot(direction, solid.axis());
        const Vec3 normal = signOf(cosine) * solid.axis();
        out = {&solid, cosine > 0 ? 1 : 0, normal, solid.pose.position + solid.shape.halfExtents.z * normal,
               solid.girth()};
        return std::fabs(cosine) >= leastCosine;
    }
    if (!solid.isPolytope()) return false;
    const ConvexHull& hull = solid.shape.hull();
    const Vec3 own = solid.ownDirection(direction);
    const int top = hull.vertexToward(own);
    constexpr double kLanded = 1 - 1e-8;
    int best = -1;
    double most = -HUGE_VAL;
    for (int i = hull.facesAround.starts[top]; i < hull.facesAround.starts[top + 1]; ++i) {
        const int face = hull.facesAround.items[i];
        const double cosine = dot(hull.faces[face].normal, own);
        if (cosine <= leastCosine) continue;
        // If a whole edge is farthest, only its two faces can land, and rounding decides which end is `top`.
        const CornerInFace corner = cornerInFace(hull, face, top);
        const bool level =
            smaller(squaredSlope(hull, top, corner.before, own), squaredSlope(hull, top, corner.after, own)) < 1e-16;
        const double worth = cosine + (level || cosine > kLanded ? 2 : 0);
        if (worth > most) best = face;
        most = larger(worth, most);
    }
    if (best >= 0) out = polygonOf(solid, best);
    return best >= 0;
}

}  // namespace jostle::collision
