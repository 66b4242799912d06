#include <utility>

#include "engine/io/mesh_file.h"

namespace jostle {

void MeshData::scale(const Vec3& factors) {
    for (Vec3& vertex : vertices) vertex = scaled(vertex, factors);
    if (factors.x * factors.y * factors.z > 0) return;
    for (TriangleIndices& triangle : triangles) std::swap(triangle.y, triangle.z);
}

void MeshData::append(const MeshData& other) {
    const int first = static_cast<int>(vertices.size());
    vertices.insert(vertices.end(), other.vertices.begin(), other.vertices.end());
    for (const TriangleIndices& triangle : other.triangles) {
        triangles.push_back(triangle + TriangleIndices{first, first, first});
    }
}

}  // namespace jostle
