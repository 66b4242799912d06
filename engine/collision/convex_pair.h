// The pairs that have no formulas of their own: those with a cylinder, a hull or a triangle.
#pragma once

#include "engine/collision/manifold.h"

namespace jostle {

/// Counter-clockwise about its normal. It must have an area.
struct Triangle {
    Vec3 corners[3];
};

// These take a convex solid at `pose` in the triangle's frame, and answer in that frame. The triangle is shape A.

/// Replaces `out` with the points less than `margin` apart. The triangle is a solid of no thickness, with two faces.
JOSTLE_OUT_OF_LINE void collideTriangle(const Triangle& triangle, const ShapeView& shape, const RelativePose& pose,
                                        double margin, Manifold& out, const Vec3& lean = {});

/// Replaces `out` with the points of the shape's lowest face, side or end that are over the triangle or under it,
/// however deep, and less than `margin` above it. All have the triangle's normal.
JOSTLE_OUT_OF_LINE void collideTriangleFace(const Triangle& triangle, const ShapeView& shape, const RelativePose& pose,
                                            double margin, Manifold& out, const Vec3& lean = {});

/// As nearestPoint() in narrow_phase.h.
JOSTLE_OUT_OF_LINE bool nearestToTriangle(const Triangle& triangle, const ShapeView& shape, const RelativePose& pose,
                                          double margin, ManifoldPoint& out);

namespace collision {

/// For collideShapes() and nearestPoint(), with the shapes in their order.
JOSTLE_OUT_OF_LINE void collideConvex(const Collider& a, const Collider& b, double margin, const Vec3& lean_W,
                                      Manifold& out);
JOSTLE_OUT_OF_LINE bool nearestConvex(const Collider& a, const Collider& b, double margin, ManifoldPoint& out);

/// Whether the one is round, and so much larger that a face or a side of the other finds it almost flat.
JOSTLE_INLINE bool dwarfs(const ShapeView& giant, const ShapeView& other) {
    const double radius = giant.type == ShapeType::Cylinder ? giant.halfExtents.x : giant.radius;
    return radius > 30 * (largestOf(other.halfExtents) + other.radius) && other.halfExtents.z > 0;
}

/// Revises the manifold, which is not empty, of two shapes of which one dwarfs the other.
JOSTLE_OUT_OF_LINE void spreadOverGiant(const Collider& a, const Collider& b, double margin, const Vec3& lean_W,
                                        Manifold& out);

}  // namespace collision
}  // namespace jostle
