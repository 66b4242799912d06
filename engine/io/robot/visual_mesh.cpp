#include "engine/io/robot/visual_mesh.h"

#include <algorithm>
#include <array>

namespace jostle::robot {
namespace {

/// Faces that meet at a smaller angle than the one with this cosine, 35 degrees, are one curved surface.
constexpr double kSmooth = 0.819;

/// More corners than this at one point are not compared each with each.
constexpr std::size_t kMostCorners = 2048;

struct Corner {
    Vec3f position;
    int triangle = 0, index = 0;
};

bool isNear(const Vec3& normal, const Vec3& face) { return dot(normal, face) > kSmooth * norm(normal) * norm(face); }

/// Many exporters smooth normals across sharp edges, which shows as smudges.
bool fit(const MeshData& mesh, std::span<const Vec3> faces, std::span<const Vec3> normals) {
    if (normals.size() != mesh.vertices.size()) return false;
    std::size_t near = 0;
    for (std::size_t t = 0; t < faces.size(); ++t) {
        for (int k = 0; k < 3; ++k) near += isNear(normals[mesh.triangles[t][k]], faces[t]) ? 1 : 0;
    }
    return static_cast<double>(near) >= 0.95 * 3 * static_cast<double>(faces.size());
}

/// Weighted by area, so that a large flat face stays flat beside a small fillet.
Vec3 smoothNormal(const Vec3& own, std::span<const Corner> around, std::span<const Vec3> faces) {
    if (around.size() > kMostCorners) return own;

    Vec3 sum;
    for (const Corner& other : around) {
        const Vec3& face = faces[other.triangle];
        if (isNear(own, face)) sum += face;
    }
    return squaredNorm(sum) > 0 ? sum : own;
}

}  // namespace

void appendVisualMesh(const MeshData& mesh, std::span<const Vec3> normals, VisualMesh& out) {
    std::vector<Vec3> faces;
    std::vector<Corner> corners;
    std::vector<std::size_t> placeOf;
    for (const TriangleIndices& triangle : mesh.triangles) {
        const Vec3& a = mesh.vertices[triangle.x];
        const int t = static_cast<int>(faces.size());
        faces.push_back(cross(mesh.vertices[triangle.y] - a, mesh.vertices[triangle.z] - a));
        placeOf.push_back(out.triangles.size());
        if (squaredNorm(faces[t]) == 0) continue;
        out.triangles.emplace_back();
        for (int k = 0; k < 3; ++k) corners.push_back({cast<float>(mesh.vertices[triangle[k]]), t, k});
    }
    const bool keepsNormals = fit(mesh, faces, normals);
    std::ranges::stable_sort(corners, {},
                             [](const Corner& c) { return std::array{c.position.x, c.position.y, c.position.z}; });

    for (auto first = corners.begin(); first != corners.end();) {
        const auto last =
            std::find_if(first, corners.end(), [&](const Corner& c) { return c.position != first->position; });
        const std::size_t start = out.normals.size();
        for (const Corner& corner : std::span(first, last)) {
            const Vec3& face = faces[corner.triangle];
            const Vec3 given = keepsNormals ? normals[mesh.triangles[corner.triangle][corner.index]] : Vec3{};
            const bool usable = isNear(given, face);
            const Vec3f normal = cast<float>(normalized(usable ? given : smoothNormal(face, {first, last}, faces)));
            const auto vertex = std::find(out.normals.begin() + start, out.normals.end(), normal) - out.normals.begin();
            if (vertex == std::ssize(out.normals)) {
                out.vertices.push_back(corner.position);
                out.normals.push_back(normal);
            }
            out.triangles[placeOf[corner.triangle]][corner.index] = static_cast<int>(vertex);
        }
        first = last;
    }
}

}  // namespace jostle::robot
