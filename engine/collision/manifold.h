#pragma once

#include "engine/math/pose.h"
#include "engine/math/scalar.h"
#include "engine/model/contact.h"
#include "engine/model/shape.h"

namespace jostle {

/// A steadier manifold is preferred to the exact one if their depths differ by less than this [m], so that rounding
/// cannot flip the points of a resting pair.
inline constexpr double kAxisPreference = 1e-5;

/// A point this near to the side of a face counts as over it [m], so that flush faces do not gain and lose points.
inline constexpr double kFlush = 1e-6;

/// Cores that are nearer than this [m] touch: the line between them is rounding, and gives no normal.
inline constexpr double kApart = 1e-9;

/// Points closer together than this share of a shape's half length would only repeat each other.
inline constexpr double kRepeatShare = 0.05;

inline constexpr int kFeatureBits = 16;

/// A shape at its place in the world.
struct Collider {
    ShapeView shape;
    Vec3 position;
    Mat3 rotation;
};

JOSTLE_INLINE Collider makeCollider(const ShapeView& shape, const Pose& pose) {
    return {shape, pose.position, toMatrix(pose.orientation)};
}

/// Where the cores of two shapes come nearest, in shape A's frame: there the numbers are small wherever the pair is.
struct ManifoldPoint {
    Vec3 onB;         ///< On B's core. A's core is at onB - distance * normal.
    Vec3 normal;      ///< From A to B.
    double distance;  ///< Between the cores; negative where they overlap.

    /// Names the faces, edges or corners that meet here, in kFeatureBits. It is unique within the manifold.
    std::uint32_t feature = 0;

    /// From each core to its surface, along the normal. A cylinder's core is a point on its axis where it can roll.
    double radiusA = 0, radiusB = 0;

    /// Between the surfaces.
    [[nodiscard]] JOSTLE_INLINE double gap() const { return distance - (radiusA + radiusB); }
};

struct Manifold {
    int count = 0;
    ManifoldPoint points[kMaxPairContacts];

    JOSTLE_INLINE void addWithin(double reach, const ManifoldPoint& point) {
        if (point.distance < reach) points[count++] = point;
    }

    /// Infinite if there are no points.
    [[nodiscard]] JOSTLE_INLINE double leastDistance() const {
        double least = HUGE_VAL;
        for (int i = 0; i < count; ++i) least = smaller(least, points[i].distance);
        return least;
    }
};

/// Shape B as shape A sees it.
struct RelativePose {
    Vec3 position;
    Mat3 rotation;
};

JOSTLE_INLINE RelativePose relativePose(const Collider& a, const Collider& b) {
    const Mat3& r = a.rotation;
    return {r.transposedTimes(b.position - a.position),
            {{r.transposedTimes(b.rotation.column[0]), r.transposedTimes(b.rotation.column[1]),
              r.transposedTimes(b.rotation.column[2])}}};
}

/// Shape A as shape B sees it.
JOSTLE_INLINE RelativePose inverse(const RelativePose& b) {
    const Vec3* c = b.rotation.column;
    return {-b.rotation.transposedTimes(b.position),
            {{{c[0].x, c[1].x, c[2].x}, {c[0].y, c[1].y, c[2].y}, {c[0].z, c[1].z, c[2].z}}}};
}

/// A point that was found with the shapes' roles swapped, in B's frame.
JOSTLE_INLINE ManifoldPoint swappedBack(const RelativePose& b, const ManifoldPoint& p) {
    return {b.position + b.rotation * (p.onB - p.distance * p.normal),
            -(b.rotation * p.normal),
            p.distance,
            p.feature,
            p.radiusB,
            p.radiusA};
}

// Which axis or side a pair touches on is a coin toss to the processor, so these choose without branches.

/// The components in cyclic order, with that of `axis` last.
JOSTLE_INLINE Vec3 axisLast(const Vec3& a, int axis) {
    const double c[5] = {a.y, a.z, a.x, a.y, a.z};
    return {c[axis], c[axis + 1], c[axis + 2]};
}

/// Undoes axisLast().
JOSTLE_INLINE Vec3 lastToAxis(const Vec3& a, int axis) {
    const double c[5] = {a.x, a.y, a.z, a.x, a.y};
    return {c[2 - axis], c[3 - axis], c[4 - axis]};
}

JOSTLE_INLINE double component(const Vec3& a, int axis) { return axisLast(a, axis).z; }

JOSTLE_INLINE Vec3 axisVector(int axis, double length = 1) { return lastToAxis({0, 0, length}, axis); }

JOSTLE_INLINE double signOf(double x) { return std::copysign(1.0, x); }

JOSTLE_INLINE double largestOf(const Vec3& a) { return larger(larger(a.x, a.y), a.z); }

/// The first, if several are equal.
JOSTLE_INLINE int largestAxis(const Vec3& a) {
    const int last = static_cast<int>(a.z > larger(a.x, a.y));
    return 2 * last + (1 - last) * static_cast<int>(a.y > a.x);
}

/// The corner of a box that lies farthest along `direction`.
JOSTLE_INLINE Vec3 cornerToward(const Vec3& half, const Vec3& direction) {
    return {std::copysign(half.x, direction.x), std::copysign(half.y, direction.y), std::copysign(half.z, direction.z)};
}

JOSTLE_INLINE Vec3 nearestInBox(const Vec3& half, const Vec3& p) {
    return {clamped(p.x, -half.x, half.x), clamped(p.y, -half.y, half.y), clamped(p.z, -half.z, half.z)};
}

}  // namespace jostle
