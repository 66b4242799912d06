#pragma once

#include <cstdint>

#include "engine/math/vector.h"

namespace jostle {

enum class ShapeType : std::uint8_t { Plane, Box, Capsule, Sphere };

/// A core (the half-space z <= 0, a box, a segment along z or a point) grown by `radius`. Lengths in metres.
struct Shape {
    ShapeType type = ShapeType::Sphere;
    Vec3 halfExtents;  ///< Of the core: only z for a capsule, none for a sphere or a plane.
    double radius = 0;

    static Shape plane() { return {ShapeType::Plane, {}, 0}; }
    static Shape sphere(double r) { return {ShapeType::Sphere, {}, r}; }
    static Shape box(const Vec3& size) { return {ShapeType::Box, 0.5 * size, 0}; }
    static Shape capsule(double r, double length) { return {ShapeType::Capsule, {0, 0, length / 2}, r}; }
};

/// Radius of the smallest sphere about the origin that holds the shape; 0 for a plane.
JOSTLE_INLINE double boundingRadius(const Shape& shape) { return norm(shape.halfExtents) + shape.radius; }

/// Principal moments of inertia of the solid, uniform shape, per unit mass [m^2].
Vec3 unitInertia(const Shape& shape);

}  // namespace jostle
