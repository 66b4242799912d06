#pragma once

#include "engine/io/mesh_file.h"
#include "engine/model/robot.h"

namespace jostle::robot {

/// Keeps `normals`, one for each vertex, if they fit the triangles. Otherwise the mesh is smooth but for its sharp
/// edges. Equal vertices become one, and triangles with no area go.
void appendVisualMesh(const MeshData& mesh, std::span<const Vec3> normals, VisualMesh& out);

}  // namespace jostle::robot
