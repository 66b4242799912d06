// Every shape as a set of convex pieces: a compound's parts, a surface's triangles, or the shape itself.
#pragma once

#include <cstdint>

#include "engine/collision/convex_pair.h"
#include "engine/model/composite.h"

namespace jostle {

JOSTLE_PORTABLE bool isSurface(const ShapeView& shape) {
    return shape.type == ShapeType::Mesh || shape.type == ShapeType::HeightField;
}

JOSTLE_PORTABLE bool isComposite(const ShapeView& shape) {
    return isSurface(shape) || shape.type == ShapeType::Compound;
}

/// Of a surface.
JOSTLE_PORTABLE const TriangleMesh& trianglesOf(const ShapeView& shape) {
    return shape.type == ShapeType::Mesh ? shape.mesh() : shape.heightField().surface;
}

/// A plane, a convex solid or a triangle, at its place in the world.
struct Piece {
    int index = 0;      ///< Within its shape.
    Collider collider;  ///< Of a triangle: that of its whole surface.
    Triangle triangle{};

    [[nodiscard]] JOSTLE_INLINE bool isTriangle() const { return isSurface(collider.shape); }

    /// Of the triangle, in the world frame.
    [[nodiscard]] JOSTLE_OUT_OF_LINE Vec3 normal() const;

    /// Of its bounding box, or of the triangle, in the world frame.
    [[nodiscard]] JOSTLE_OUT_OF_LINE Vec3 middle() const;

    /// The largest value of axis . point, for a unit `axis` in the world frame. A plane takes only its own normal.
    [[nodiscard]] JOSTLE_OUT_OF_LINE double reachAlong(const Vec3& axis) const;

    /// Whether one of its flat faces looks along the unit `axis`.
    [[nodiscard]] JOSTLE_OUT_OF_LINE bool hasFaceAlong(const Vec3& axis) const;
};

JOSTLE_OUT_OF_LINE Piece pieceOf(const Collider& whole, int index);

/// Of a solid, 1 unless it is a compound.
JOSTLE_OUT_OF_LINE int partCount(const ShapeView& shape);

/// The radius of a ball that fits in the thinnest piece; 0 for a plane or a surface.
JOSTLE_OUT_OF_LINE double halfWidthOf(const ShapeView& shape);

/// An overlap or a step between two shapes that is this small counts as none [m].
JOSTLE_OUT_OF_LINE double grazeOf(const ShapeView& a, const ShapeView& b);

/// A ManifoldPoint in the world frame.
struct Touch {
    Vec3 coreA, coreB;
    Vec3 normal;  ///< From A to B.
    double radiusA = 0, radiusB = 0, gap = 0;
    std::uint32_t feature = 0;

    [[nodiscard]] JOSTLE_INLINE Vec3 onA() const { return coreA + radiusA * normal; }
    [[nodiscard]] JOSTLE_INLINE Touch swapped() const {
        return {coreB, coreA, -normal, radiusB, radiusA, gap, feature};
    }
};

/// The manifold of two pieces, with the nearest point first.
struct Patch {
    int pieceA = 0, pieceB = 0;
    int count = 0;
    Touch points[kMaxPairContacts];

    [[nodiscard]] JOSTLE_INLINE const Touch& nearest() const { return points[0]; }

    template <class Keep>
    JOSTLE_INLINE void keepIf(const Keep& keep) {
        int kept = 0;
        for (int i = 0; i < count; ++i) {
            if (keep(points[i])) points[kept++] = points[i];
        }
        count = kept;
    }
};

// One of the two pieces is a solid. `lean` is as for collideShapes().

JOSTLE_OUT_OF_LINE Patch collidePieces(const Piece& a, const Piece& b, double margin, const Vec3& lean = {});

/// The points of `solid` over the triangle or under it, however deep, with the normal of the face towards `side`.
JOSTLE_OUT_OF_LINE Patch collideWithFace(const Piece& triangle, const Vec3& side, const Piece& solid, double margin);

/// Where they are nearest or deepest. False if they are `margin` apart or more.
JOSTLE_OUT_OF_LINE bool findNearest(const Piece& a, const Piece& b, double margin, Touch& out);

/// The same for two shapes of one piece each.
JOSTLE_OUT_OF_LINE bool findNearest(const Collider& a, const Collider& b, double margin, Touch& out);

/// If the middle of `solid` is under the height field: the plane of the triangle over it.
JOSTLE_OUT_OF_LINE bool findGroundOver(const Collider& field, const Piece& solid, Piece& plane);

}  // namespace jostle
