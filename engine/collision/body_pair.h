// What makes two bodies a pair that may touch.
#pragma once

#include <compare>

#include "engine/collision/manifold.h"
#include "engine/model/piece_tree.h"

namespace jostle {

struct BodyPair {
    BodyIndex a = 0, b = 0;  ///< a < b

    auto operator<=>(const BodyPair&) const = default;
};

JOSTLE_INLINE BodyPair ordered(BodyIndex a, BodyIndex b) { return {smaller(a, b), larger(a, b)}; }

/// A height field is solid this far [m] under its lowest point.
inline constexpr double kGroundDepth = 1e4;

JOSTLE_INLINE Bounds boundsOf(const Collider& collider) {
    const ShapeView& shape = collider.shape;
    if (shape.geometry == nullptr) {
        return grown(boundsOfBox(collider.position, collider.rotation, shape.halfExtents), shape.radius);
    }
    const Vec3 below{0, 0, shape.type == ShapeType::HeightField ? kGroundDepth / 2 : 0};
    return boundsOfBox(collider.position + collider.rotation * (shape.center - below), collider.rotation,
                       shape.halfExtents + below);
}

/// Whether some of the box lies under the plane, or within `reach` [m] above it.
JOSTLE_INLINE bool reachesPlane(const Bounds& box, const Collider& plane, double reach) {
    const Vec3& up = plane.rotation.column[2];
    const double centre = dot(0.5 * (box.low + box.high) - plane.position, up);
    return centre - 0.5 * dot(box.high - box.low, absolute(up)) <= reach;
}

}  // namespace jostle
