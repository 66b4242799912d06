#pragma once

#include "engine/math/pose.h"
#include "engine/model/contact.h"
#include "engine/model/shape.h"

namespace jostle {

/// A shape at its place in the world.
struct Collider {
    Shape shape;
    Vec3 position;
    Mat3 rotation;
};

JOSTLE_INLINE Collider makeCollider(const Shape& shape, const Pose& pose) {
    return {shape, pose.position, toMatrix(pose.orientation)};
}

/// Where the cores of two shapes come nearest, in shape A's frame: there the numbers are small wherever the pair is.
struct ManifoldPoint {
    Vec3 onB;         ///< On B's core. A's core is at onB - distance * normal.
    Vec3 normal;      ///< From A to B.
    double distance;  ///< Between the cores; negative where they overlap.
};

struct Manifold {
    int count = 0;
    ManifoldPoint points[kMaxPairContacts];

    JOSTLE_INLINE void addWithin(double reach, const ManifoldPoint& point) {
        if (point.distance < reach) points[count++] = point;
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

JOSTLE_INLINE Vec3 axisVector(int axis, double length = 1) {
    return {axis == 0 ? length : 0, axis == 1 ? length : 0, axis == 2 ? length : 0};
}

JOSTLE_INLINE double signOf(double x) { return x < 0 ? -1 : 1; }

JOSTLE_INLINE int largestAxis(const Vec3& a) {
    if (a.x >= a.y && a.x >= a.z) return 0;
    return a.y >= a.z ? 1 : 2;
}

}  // namespace jostle
