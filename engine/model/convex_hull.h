#pragma once

#include "engine/math/scalar.h"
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

    /// A list for each vertex: those of vertex v are items[starts[v]] up to items[starts[v + 1]].
    struct Lists {
        const int *starts = nullptr, *items = nullptr;
    };

    /// A hull with more vertices than this is searched by climbing along its edges.
    static constexpr int kFewVertices = 24;

    /// Directions are sorted into a cube of this many cells a side.
    static constexpr int kCells = 5;

    int vertexCount = 0, faceCount = 0;
    const Vec3* vertices = nullptr;
    const Face* faces = nullptr;
    const int* corners = nullptr;  ///< Each face's vertices, counter-clockwise as seen from outside.
    Lists facesAround{};
    Vec3 centroid{};  ///< Of its volume.

    // Only with more than kFewVertices.
    Lists neighbors{};              ///< Along the edges that the hull has before any facets are merged.
    const int* cellTops = nullptr;  ///< For each cell of directions, the vertex that is farthest along its middle.

    /// The vertex that lies farthest along `direction`, which is not zero.
    [[nodiscard]] JOSTLE_PORTABLE int vertexToward(const Vec3& direction) const {
        const bool climbs = vertexCount > kFewVertices;
        int best = climbs ? cellTops[cellOf(direction)] : 0;
        double top = dot(vertices[best], direction);
        const auto consider = [&](int vertex) {
            const double height = dot(vertices[vertex], direction);
            best = height > top ? vertex : best;
            top = larger(height, top);
        };
        for (int i = 1; !climbs && i < vertexCount; ++i) consider(i);
        for (int from = -1; climbs && from != best;) {
            from = best;
            for (int i = neighbors.starts[from]; i < neighbors.starts[from + 1]; ++i) consider(neighbors.items[i]);
        }
        return best;
    }

private:
    [[nodiscard]] JOSTLE_INLINE static int cellOf(const Vec3& direction) {
        const Vec3 size = absolute(direction);
        const double scale = (kCells - 1) / (2 * larger(larger(size.x, size.y), size.z));
        // The bounds also catch what is not a number.
        const auto place = [&](double x) {
            return static_cast<int>(clamped(scale * x + kCells / 2.0, 0.0, kCells - 1.0));
        };
        return place(direction.x) + kCells * (place(direction.y) + kCells * place(direction.z));
    }
};

}  // namespace jostle
