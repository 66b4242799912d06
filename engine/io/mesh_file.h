#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "engine/model/shape.h"

namespace jostle {

/// All the geometry of a file. Vertices may repeat.
struct MeshData {
    std::vector<Vec3> vertices;
    std::vector<TriangleIndices> triangles;

    /// Axis by axis. Triangles still face outwards after a scale that mirrors.
    void scale(const Vec3& factors);
};

/// The axis of a file's coordinates that becomes +z.
enum class UpAxis : std::uint8_t {
    FromFile,  ///< y for glTF, what a DAE file declares, and z for OBJ and STL, which do not say.
    Y,
    Z,
};

/// Reads OBJ, STL, DAE, glTF or GLB, by the name's extension. Each mesh is placed by its nodes' transforms, a DAE
/// file's unit is applied, and polygons are cut into triangles. Coordinates have single precision. The result has
/// vertices, all finite, but may have no triangles. Throws InputError.
MeshData readMeshFile(const std::filesystem::path& path, UpAxis up = UpAxis::FromFile);

}  // namespace jostle
