// Every shape as a set of convex pieces: a compound's parts, a surface's triangles, or the shape itself.
#pragma once

#include <cstdint>

#include "engine/collision/convex_pair.h"
#include "engine/model/composite.h"

namespace jostle {

inline bool isSurface(const ShapeView& shape) {
    return shape.type == ShapeType::Mesh || shape.type == ShapeType::HeightField;
}

inline bool isComposite(const ShapeView& shape) { return isSurface(shape) || shape.type == ShapeType::Compound; }

/// Of a surface.
inline const TriangleMesh& trianglesOf(const ShapeView& shape) {
    return shape.type == ShapeType::Mesh ? shape.mesh() : shape.heightField().surface;
}

/// A plane, a convex solid or a triangle, at its place in the world.
struct Piece {
    int index = 0;      ///< Within its shape.
    Collider collider;  ///< Of a triangle: that of its whole surface.
    Triangle triangle{};

    [[nodiscard]] bool isTriangle() const { return isSurface(collider.shape); }

    /// Of the triangle, in the world frame.
    [[nodiscard]] Vec3 normal() const;

    /// Of its bounding box, or of the triangle, in the world frame.
    [[nodiscard]] Vec3 middle() const;

    /// The largest value of axis . point, for a unit `axis` in the world frame. A plane takes only its own normal.
    [[nodiscard]] double reachAlong(const Vec3& axis) const;

    /// Whether one of its flat faces looks along the unit `axis`.
    [[nodiscard]] bool hasFaceAlong(const Vec3& axis) const;
};

Piece pieceOf(const Collider& whole, int index);

/// Of a solid, 1 unless it is a compound.
int partCount(const ShapeView& shape);

/// The radius of a ball that fits in the thinnest piece; 0 for a plane or a surface.
double halfWidthOf(const ShapeView& shape);

/// An overlap or a step between two shapes that is this small counts as none [m].
double grazeOf(const ShapeView& a, const ShapeView& b);

/// A ManifoldPoint in the world frame.
struct Touch {
    Vec3 coreA, coreB;
    Vec3 normal;  ///< From A to B.
    double radiusA = 0, radiusB = 0, gap = 0;
    std::uint32_t feature = 0;

    [[nodiscard]] Vec3 onA() const { return coreA + radiusA * normal; }
    [[nodiscard]] Touch swapped() const { return {coreB, coreA, -normal, radiusB, radiusA, gap, feature}; }
};

/// The manifold of two pieces, with the nearest point first.
struct Patch {
    int pieceA = 0, pieceB = 0;
    int count = 0;
    Touch points[kMaxPairContacts];

    [[nodiscard]] const Touch& nearest() const { return points[0]; }

    template <class Keep>
    void keepIf(const Keep& keep) {
        int kept = 0;
        for (int i = 0; i < count; ++i) {
            if (keep(points[i])) points[kept++] = points[i];
        }
        count = kept;
    }
};

// One of the two pieces is a solid. `lean` is as for collideShapes().

Patch collidePieces(const Piece& a, const Piece& b, double margin, const Vec3& lean = {});

/// The points of `solid` over the triangle or under it, however deep, with the normal of the face towards `side`.
Patch collideWithFace(const Piece& triangle, const Vec3& side, const Piece& solid, double margin);

/// Where they are nearest or deepest. False if they are `margin` apart or more.
bool findNearest(const Piece& a, const Piece& b, double margin, Touch& out);

/// The same for two shapes of one piece each.
bool findNearest(const Collider& a, const Collider& b, double margin, Touch& out);

/// If the middle of `solid` is under the height field: the plane of the triangle over it.
bool findGroundOver(const Collider& field, const Piece& solid, Piece& plane);

}  // namespace jostle
