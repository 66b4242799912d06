#pragma once

#include "engine/model/shape.h"

namespace jostle {

/// A convex polyhedron whose coplanar facets are merged, in its shape's frame. Its arrays belong to Shape::owner.
struct ConvexHull {
    struct Face {
        Vec3 normal;        ///< Outward.
        double offset = 0;  ///< normal . point, on the face.
        int first = 0;      ///< In `corners`.
        int count = 0;
    };

    int vertexCount = 0, faceCount = 0;
    const Vec3* vertices = nullptr;
    const Face* faces = nullptr;
    const int* corners = nullptr;  ///< Each face's vertices, counter-clockwise as seen from outside.
};

}  // namespace jostle
