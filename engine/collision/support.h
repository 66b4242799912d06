// How far a convex solid reaches in a direction.
#pragma once

#include "engine/collision/manifold.h"
#include "engine/model/convex_hull.h"

namespace jostle {

/// A point of the core that lies farthest along `direction`, which is not zero. Both are in the shape's frame.
JOSTLE_PORTABLE Vec3 supportPoint(const ShapeView& shape, const Vec3& direction) {
    if (shape.type == ShapeType::Hull) return shape.hull().vertices[shape.hull().vertexToward(direction)];
    if (shape.type != ShapeType::Cylinder) return cornerToward(shape.halfExtents, direction);
    const double r = shape.halfExtents.x, z = std::copysign(shape.halfExtents.z, direction.z);
    const double across = std::sqrt(square(direction.x) + square(direction.y));
    return across > 1e-100 ? Vec3{r / across * direction.x, r / across * direction.y, z} : Vec3{r, 0, z};
}

/// How far the surface reaches from the shape's origin along the unit `axis`, in the shape's frame [m].
JOSTLE_INLINE double extentAlong(const ShapeView& shape, const Vec3& axis) {
    return dot(supportPoint(shape, axis), axis) + shape.radius;
}

}  // namespace jostle
