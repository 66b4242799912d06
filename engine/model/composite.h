// The geometry of shapes that are made of many pieces, each in its shape's frame. The arrays belong to Shape::owner.
#pragma once

#include "engine/model/piece_tree.h"
#include "engine/model/shape.h"

namespace jostle {

struct Compound {
    int partCount = 0;
    const CompoundPart* parts = nullptr;  ///< Convex solids.
    PieceTree tree{};
};

/// A surface with two sides. It may be open, and wound in any way.
struct TriangleMesh {
    int vertexCount = 0, triangleCount = 0;
    const Vec3* vertices = nullptr;
    const TriangleIndices* triangles = nullptr;
    PieceTree tree{};

    [[nodiscard]] JOSTLE_INLINE Bounds boundsOf(int triangle) const {
        const Vec3 &a = vertices[triangles[triangle].x], &b = vertices[triangles[triangle].y],
                   &c = vertices[triangles[triangle].z];
        return merged(merged({a, a}, {b, b}), {c, c});
    }
};

/// Ground that is solid beneath its surface.
struct HeightField {
    int columns = 0, rows = 0;
    TriangleMesh surface;  ///< Its vertices are the grid's, row after row. Each cell has two triangles, in that order.
};

}  // namespace jostle
