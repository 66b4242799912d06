// Spheres and capsules against each other and against boxes. All in shape A's frame.
#pragma once

#include "engine/collision/manifold.h"
#include "engine/math/contact_frame.h"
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

/// Points closer together than this share of a segment's half length would only repeat each other.
inline constexpr double kRepeatShare = 0.05;

/// `fallback` is the normal where the two points coincide.
JOSTLE_INLINE ManifoldPoint between(const Vec3& onA, const Vec3& onB, const Vec3& fallback) {
    const double distance = norm(onB - onA);
    return {onB, distance > 1e-12 ? (onB - onA) / distance : fallback, distance};
}

JOSTLE_INLINE Vec3 nearestInBox(const Vec3& half, const Vec3& p) {
    return {clamped(p.x, -half.x, half.x), clamped(p.y, -half.y, half.y), clamped(p.z, -half.z, half.z)};
}

/// A sphere's or a capsule's core is a box too, with some sides of no length.
JOSTLE_PORTABLE ManifoldPoint boxPoint(const Vec3& half, const Vec3& point) {
    const Vec3 nearest = nearestInBox(half, point);
    if (squaredNorm(point - nearest) > 1e-24) return between(nearest, point, {});
    const Vec3 depth = absolute(point) - half;
    const int axis = largestAxis(depth);
    return {point, axisVector(axis, signOf(point[axis])), depth[axis]};
}

JOSTLE_INLINE void addUnlessRepeated(Manifold& out, double reach, double spacing, const ManifoldPoint& point) {
    for (int i = 0; i < out.count; ++i) {
        if (squaredNorm(out.points[i].onB - point.onB) <= square(spacing)) return;
    }
    if (out.count < kMaxPairContacts) out.addWithin(reach, point);
}

JOSTLE_PORTABLE void segmentSegment(double halfA, const Segment& b, double reach, Manifold& out) {
    const Segment a{{}, {0, 0, 1}, halfA};
    const Vec3 across = cross(a.axis, b.axis);
    const double sine2 = squaredNorm(across);
    const bool parallel = sine2 < 1e-14;
    const double onLine = parallel ? b.middle.z : (b.middle.z - b.axis.z * dot(b.middle, b.axis)) / sine2;
    const Vec3 onB = b.at(b.nearestTo(a.at(clamped(onLine, -halfA, halfA))));
    const Vec3 fallback = parallel ? Vec3{1, 0, 0} : normalized(across);
    out.addWithin(reach, between(a.at(a.nearestTo(onB)), onB, fallback));

    // Capsules that lie side by side also rest on each other where one of them ends.
    if (out.count == 0 || sine2 > 0.25) return;
    const double spacing = kRepeatShare * smaller(halfA, b.half);
    for (int side = -1; side <= 1; side += 2) {
        const Vec3 endB = b.at(side * b.half), endA = a.at(side * halfA);
        if (std::fabs(endB.z) <= halfA) addUnlessRepeated(out, reach, spacing, between(a.at(endB.z), endB, fallback));
        const double t = dot(endA - b.middle, b.axis);
        if (std::fabs(t) <= b.half) addUnlessRepeated(out, reach, spacing, between(endA, b.at(t), fallback));
    }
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
        if (distance <= best.distance) continue;
        double t = -signOf(along) * segment.half;
        if (!face) {  // Where the segment passes the edge.
            const Vec3 corner = scaled({signOf(n.x), signOf(n.y), signOf(n.z)}, half);
            const Vec3 sideways = cross(n, axisVector(k - 3));
            t = dot(corner - segment.middle, sideways) / dot(segment.axis, sideways);
        }
        best = {segment.at(clamped(t, -segment.half, segment.half)), n, distance};
    }
    return best;
}

JOSTLE_PORTABLE void boxSegment(const Vec3& half, const Segment& segment, double reach, Manifold& out) {
    ManifoldPoint nearest = boxPoint(half, segment.at(nearestToBox(half, segment)));
    if (nearest.distance < 1e-9) nearest = segmentInsideBox(half, segment);
    out.addWithin(reach, nearest);
    if (out.count == 0) return;

    // A capsule that lies on a face also rests on both ends of its part over that face.
    const int face = largestAxis(absolute(nearest.normal));
    const double side = signOf(nearest.normal[face]);
    double low = -segment.half, high = segment.half;
    for (int axis = 0; axis < 3; ++axis) {
        if (axis == face) continue;
        const double from = segment.middle[axis], rate = segment.axis[axis];
        if (std::fabs(rate) < 1e-9) {
            if (std::fabs(from) > half[axis] + 1e-6) high = -HUGE_VAL;
            continue;
        }
        low = larger(low, (-signOf(rate) * half[axis] - from) / rate);
        high = smaller(high, (signOf(rate) * half[axis] - from) / rate);
    }
    const double spacing = kRepeatShare * segment.half;
    for (int end = 0; end < 2 && low <= high; ++end) {
        const Vec3 onB = segment.at(end == 0 ? low : high);
        const double height = side * onB[face] - half[face];
        // A lower point is not over this face but beside the box or behind it.
        if (height >= nearest.distance - 1e-9)
            addUnlessRepeated(out, reach, spacing, {onB, axisVector(face, side), height});
    }
    // One that lies along an edge rests on its own ends or on the box's corners.
    const int edge = largestAxis(absolute(segment.axis));
    if (out.count > 1 || nearest.distance <= 0 || std::fabs(segment.axis[edge]) < 0.9) return;
    for (int end = -1; end <= 1; end += 2) {
        const double t = (end * half[edge] - segment.middle[edge]) / segment.axis[edge];
        addUnlessRepeated(out, reach, spacing, boxPoint(half, segment.at(clamped(t, -segment.half, segment.half))));
    }
}

}  // namespace jostle::collision
