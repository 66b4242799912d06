// Spheres and capsules against each other and against boxes. All in shape A's frame.
#pragma once

#include "engine/collision/clipping.h"
#include "engine/collision/manifold.h"
#include "engine/math/scalar.h"

namespace jostle::collision {

/// The points middle + t * axis for |t| <= half.
struct Segment {
    Vec3 middle, axis;
    double half;

    [[nodiscard]] JOSTLE_INLINE Vec3 at(double t) const { return middle + t * axis; }
    [[nodiscard]] JOSTLE_INLINE double nearestTo(const Vec3& point) const {
        return clamped(dot(point - middle, axis), -half, half);
    }
};

/// The squared sine of the angle, 30 degrees, up to which a segment lies along another or along an edge.
inline constexpr double kSideBySide = 0.25;

/// Points of a segment whose distances differ by less than this are equally near [m].
inline constexpr double kFlat = 1e-7;
inline constexpr double kSameNormal = 1e-5;  ///< [rad]

/// `fallback` is the normal where the two points coincide.
JOSTLE_INLINE ManifoldPoint between(const Vec3& onA, const Vec3& onB, const Vec3& fallback) {
    const double distance = norm(onB - onA);
    return {onB, distance > kApart ? (onB - onA) / distance : fallback, distance};
}

/// A sphere's or a capsule's core is a box too, with some sides of no length.
JOSTLE_PORTABLE ManifoldPoint boxPoint(const Vec3& half, const Vec3& point) {
    const Vec3 nearest = nearestInBox(half, point);
    if (squaredNorm(point - nearest) > kApart * kApart) return between(nearest, point, {});
    const Vec3 depth = absolute(point) - half;
    const int axis = largestAxis(depth);
    return {point, axisVector(axis, signOf(component(point, axis))), largestOf(depth)};
}

JOSTLE_INLINE void addUnlessRepeated(Manifold& out, double reach, double spacing, const ManifoldPoint& point) {
    for (int i = 0; i < out.count; ++i) {
        if (squaredNorm(out.points[i].onB - point.onB) <= square(spacing)) return;
    }
    if (out.count < kMaxPairContacts) out.addWithin(reach, point);
}

/// Completes a manifold of ends with the nearest point. On a capsule that lies flat, rounding alone decides where that
/// is, so it counts only if no end is as good.
JOSTLE_INLINE void addNearest(Manifold& out, double spacing, const ManifoldPoint& nearest) {
    for (int i = 0; i < out.count; ++i) {
        const ManifoldPoint& end = out.points[i];
        if (end.distance <= nearest.distance + kFlat &&
            squaredNorm(end.normal - nearest.normal) < kSameNormal * kSameNormal)
            return;
    }
    int kept = 0;
    for (int i = 0; i < out.count && kept + 1 < kMaxPairContacts; ++i) {
        if (squaredNorm(out.points[i].onB - nearest.onB) > square(spacing)) out.points[kept++] = out.points[i];
    }
    out.points[kept] = nearest;
    out.count = kept + 1;
}

JOSTLE_PORTABLE void segmentSegment(double halfA, const Segment& b, double reach, Manifold& out) {
    const Segment a{{}, {0, 0, 1}, halfA};
    const Vec3 across{-b.axis.y, b.axis.x, 0};
    const double sine2 = squaredNorm(across);
    const bool parallel = sine2 < 1e-24;
    const double onLine = parallel ? 0 : -(b.middle.x * b.axis.x + b.middle.y * b.axis.y) / sine2;
    const Vec3 onB = b.at(b.nearestTo(a.at(clamped(b.at(onLine).z, -halfA, halfA))));
    const Vec3 onA = a.at(clamped(onB.z, -halfA, halfA));
    if (squaredNorm(onB - onA) >= square(reach) || reach <= 0) return;
    const Vec3 fallback = parallel ? Vec3{1, 0, 0} : normalized(across);

    // Capsules that lie side by side rest on each other where one of them ends.
    const double spacing = kRepeatShare * smaller(halfA, b.half);
    for (int side = -1; side <= 1 && sine2 <= kSideBySide; side += 2) {
        const Vec3 endB = b.at(side * b.half), endA = a.at(side * halfA);
        if (std::fabs(endB.z) <= halfA + kFlush) {
            addUnlessRepeated(out, reach, spacing, between(a.at(clamped(endB.z, -halfA, halfA)), endB, fallback));
        }
        const double t = dot(endA - b.middle, b.axis);
        if (std::fabs(t) <= b.half) addUnlessRepeated(out, reach, spacing, between(endA, b.at(t), fallback));
    }
    addNearest(out, spacing, between(onA, onB, fallback));
}

/// Where along the segment it comes nearest to the box. The slope of the squared distance rises, and is linear between
/// the places where the segment crosses the plane of a face.
JOSTLE_PORTABLE double nearestToBox(const Vec3& half, const Segment& segment) {
    const auto slope = [&](double t) { return dot(segment.at(t) - nearestInBox(half, segment.at(t)), segment.axis); };
    double low = -segment.half, high = segment.half, lowSlope = slope(low), highSlope = slope(high);
    if (lowSlope >= 0) return low;
    if (highSlope <= 0) return high;
    for (int face = 0; face < 6; ++face) {
        const int axis = face / 2;
        if (segment.axis[axis] == 0) continue;
        const double t = ((face % 2 == 0 ? half[axis] : -half[axis]) - segment.middle[axis]) / segment.axis[axis];
        if (t <= low || t >= high) continue;
        const double here = slope(t);
        (here < 0 ? low : high) = t;
        (here < 0 ? lowSlope : highSlope) = here;
    }
    return low - lowSlope * (high - low) / (highSlope - lowSlope);
}

/// The part of the segment that is over the box's two faces across `axis`.
JOSTLE_INLINE Interval overFace(const Vec3& half, int axis, const Segment& segment) {
    const Vec3 limit = axisLast(half, axis), from = axisLast(segment.middle, axis), rate = axisLast(segment.axis, axis);
    return Interval{-segment.half, segment.half}
        .within(from.x, reciprocal(rate.x), limit.x + kFlush)
        .within(from.y, reciprocal(rate.y), limit.y + kFlush);
}

/// For a segment that enters the box: the shortest way out, across a face or an edge.
JOSTLE_PORTABLE ManifoldPoint segmentInsideBox(const Vec3& half, const Segment& segment) {
    ManifoldPoint best{{}, {}, -HUGE_VAL};
    for (int k = 0; k < 6; ++k) {
        const bool face = k < 3;
        Vec3 n = face ? axisVector(k) : cross(axisVector(k - 3), segment.axis);
        if (squaredNorm(n) < 1e-14) continue;
        n = signOf(dot(n, segment.middle)) * normalized(n);
        const double along = dot(n, segment.axis);
        const double distance = dot(n, segment.middle) - segment.half * std::fabs(along) - dot(absolute(n), half);
        if (distance <= best.distance + (face ? 0 : 1e-13)) continue;  // Rounding must not turn a face into an edge.
        double t = 0;
        if (face) {
            const Interval part = overFace(half, k, segment);
            t = along > 0 ? part.low : part.high;
        } else {  // Where the segment passes the edge.
            const Vec3 sideways = cross(n, axisVector(k - 3));
            t = dot(cornerToward(half, n) - segment.middle, sideways) / dot(segment.axis, sideways);
        }
        best = {segment.at(clamped(t, -segment.half, segment.half)), n, distance};
    }
    return best;
}

JOSTLE_PORTABLE void boxSegment(const Vec3& half, const Segment& segment, double reach, Manifold& out) {
    ManifoldPoint nearest = boxPoint(half, segment.at(nearestToBox(half, segment)));
    if (nearest.distance <= kApart) nearest = segmentInsideBox(half, segment);
    if (nearest.distance >= reach) return;

    // A capsule that lies on a face rests on both ends of its part over that face.
    const int face = largestAxis(absolute(nearest.normal));
    const Vec3 up = axisVector(face, signOf(component(nearest.normal, face)));
    const Interval part = overFace(half, face, segment);
    const double spacing = kRepeatShare * segment.half;
    for (int end = 0; end < 2 && part.low <= part.high; ++end) {
        const Vec3 onB = segment.at(end == 0 ? part.low : part.high);
        const double height = dot(onB, up) - component(half, face);
        // A lower point is not over this face but beside the box or behind it.
        if (height >= nearest.distance - kFlat) addUnlessRepeated(out, reach, spacing, {onB, up, height});
    }
    // One that lies along an edge rests on its own ends or on the box's corners.
    const int edge = largestAxis(absolute(segment.axis));
    if (out.count < 2 && nearest.distance > 0 && square(segment.axis[edge]) >= 1 - kSideBySide) {
        for (int end = -1; end <= 1; end += 2) {
            const double t = (end * half[edge] - segment.middle[edge]) / segment.axis[edge];
            addUnlessRepeated(out, reach, spacing, boxPoint(half, segment.at(clamped(t, -segment.half, segment.half))));
        }
    }
    addNearest(out, spacing, nearest);
}

}  // namespace jostle::collision
