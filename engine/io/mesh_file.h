#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "engine/io/text_file.h"
#include "engine/model/shape.h"

namespace jostle {

/// Vertices may repeat.
struct MeshData {
    std::vector<Vec3> vertices;
    std::vector<TriangleIndices> triangles;

    /// Axis by axis. Triangles still face outwards after a scale that mirrors.
    void scale(const Vec3& factors);

    void append(const MeshData& other);
};

/// The triangles of one object that have one material.
struct MeshPart : MeshData {
    std::vector<Vec3> normals;   ///< One for each vertex, of any length, if the file has smooth ones.
    std::optional<Vec3f> color;  ///< sRGB. None for a textured part.
    bool textured = false;
    int object = 0;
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

/// The same, part by part.
std::vector<MeshPart> readMeshParts(const std::filesystem::path& path, UpAxis up, const FileSource& files = {});

}  // namespace jostle
