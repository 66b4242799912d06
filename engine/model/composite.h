// The geometry of shapes that are made of many pieces, each in its shape's frame. The arrays belong to Shape::owner.
#pragma once

#include "engine/model/shape.h"

namespace jostle {

struct Compound {
    int partCount = 0;
    const CompoundPart* parts = nullptr;  ///< Convex solids.
};

struct TriangleMesh {
    int vertexCount = 0, triangleCount = 0;
    const Vec3* vertices = nullptr;
    const TriangleIndices* triangles = nullptr;
};

/// Ground that is solid beneath its surface.
struct HeightField {
    int columns = 0, rows = 0;
    TriangleMesh surface;  ///< Its vertices are the grid's, row after row.
};

}  // namespace jostle
