#include "render/visuals.h"

#include <algorithm>
#include <array>
#include <unordered_map>

#include "render/scenery.h"

namespace jostle::render {
namespace {

constexpr int kMostHalvings = 9;             ///< Any finer level is the mesh itself.
constexpr std::size_t kFewTriangles = 1500;  ///< A mesh with no more is never simplified.
constexpr double kPullToMean = 0.02;         ///< Against that of the planes, which is 1.
constexpr float kSameSideCosine = 0.94F;     ///< Normals 20 degrees apart stay apart.
constexpr double kLargestHole = 0.002;       ///< As a share of the surface, that still counts as closed.

/// Twice the area, along the normal.
Vec3 areaOf(const VisualMesh& mesh, const TriangleIndices& triangle) {
    const Vec3f& first = mesh.vertices[triangle.x];
    return cross(cast<double>(mesh.vertices[triangle.y] - first), cast<double>(mesh.vertices[triangle.z] - first));
}

/// The vertices in one cube. They merge at the point nearest to the planes of their triangles, by least squares.
struct Cluster {
    Vec3 low{HUGE_VAL, HUGE_VAL, HUGE_VAL}, high{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL};
    Mat3 planes{};
    Vec3 offsets;
    std::vector<std::uint32_t> sides;  ///< Its vertices in the result, one for each side of a crease.

    void include(const Vec3& point, const Vec3& area) {
        const Vec3 normal = normalized(area);
        for (int k = 0; k < 3; ++k) {
            low[k] = std::min(low[k], point[k]);
            high[k] = std::max(high[k], point[k]);
            planes.column[k] += normal[k] * area;
        }
        offsets += dot(normal, point) * area;
    }

    [[nodiscard]] Vec3 merged() const {
        const double pull = kPullToMean * (planes.column[0].x + planes.column[1].y + planes.column[2].z);
        Mat3 system = planes;
        for (int k = 0; k < 3; ++k) system.column[k][k] += pull;
        Vec3 point = symmetricInverse(system) * (offsets + 0.5 * pull * (low + high));
        for (int k = 0; k < 3; ++k) point[k] = std::clamp(point[k], low[k], high[k]);
        return point;
    }
};

MeshData copied(const VisualMesh& mesh, const Vec3& centre) {
    MeshData copy;
    for (std::size_t i = 0; i < mesh.vertices.size(); ++i) {
        copy.vertices.push_back({cast<float>(cast<double>(mesh.vertices[i]) - centre), mesh.normals[i]});
    }
    for (const TriangleIndices& triangle : mesh.triangles) addTriangle(copy, triangle.x, triangle.y, triangle.z);
    return copy;
}

/// Numbers the cubes that hold a vertex, and gives each vertex its cube's number.
std::vector<std::size_t> cubesOf(const MeshData& mesh, double cell) {
    std::unordered_map<std::int64_t, std::size_t> numbers;
    std::vector<std::size_t> cubes;
    cubes.reserve(mesh.vertices.size());
    for (const MeshVertex& vertex : mesh.vertices) {
        std::int64_t key = 0;
        for (int k = 0; k < 3; ++k) key = key * (1 << 20) + std::llround(vertex.core[k] / cell);
        cubes.push_back(numbers.try_emplace(key, numbers.size()).first->second);
    }
    return cubes;
}

}  // namespace

MeshData simplified(const VisualMesh& mesh, const Vec3& centre, double cell) {
    MeshData whole = copied(mesh, centre);
    if (cell == 0 || whole.vertices.empty()) return whole;
    const std::vector<std::size_t> cubes = cubesOf(whole, cell);
    std::vector<Cluster> clusters(std::ranges::max(cubes) + 1);
    std::vector<TriangleIndices> kept;
    for (const TriangleIndices& t : mesh.triangles) {
        const Vec3 area = areaOf(mesh, t);
        if (!(squaredNorm(area) > 0)) continue;
        for (int k = 0; k < 3; ++k) clusters[cubes[t[k]]].include(cast<double>(whole.vertices[t[k]].core), area);
        if (cubes[t.x] != cubes[t.y] && cubes[t.y] != cubes[t.z] && cubes[t.z] != cubes[t.x]) kept.push_back(t);
    }
    // The largest triangles come first and so set the normals, or a bevel's would smear a whole face.
    std::ranges::stable_sort(kept, std::greater{},
                             [&](const TriangleIndices& t) { return squaredNorm(areaOf(mesh, t)); });
    MeshData result;
    for (const TriangleIndices& t : kept) {
        for (int k = 0; k < 3; ++k) {
            Cluster& cluster = clusters[cubes[t[k]]];
            const Vec3f& normal = mesh.normals[t[k]];
            auto side = std::ranges::find_if(cluster.sides, [&](std::uint32_t vertex) {
                return dot(result.vertices[vertex].normal, normal) > kSameSideCosine;
            });
            if (side == cluster.sides.end()) {
                side = cluster.sides.insert(side, static_cast<std::uint32_t>(result.vertices.size()));
                result.vertices.push_back({cast<float>(cluster.merged()), normal});
            }
            result.indices.push_back(*side);
        }
    }
    return result;
}

VisualLevels::VisualLevels(const std::shared_ptr<const VisualMesh>& source)
    : source_(source), bound_(boundingBall(*source)) {
    Vec3 hole;
    double surface = 0, volume = 0;
    for (const TriangleIndices& triangle : source->triangles) {
        const Vec3 area = areaOf(*source, triangle);
        hole += area;
        surface += norm(area);
        volume += dot(area, cast<double>(source->vertices[triangle.x]) - bound_.centre);
    }
    closed_ = volume > 0 && norm(hole) < kLargestHole * surface;
}

const Mesh& VisualLevels::within(double cell) {
    const std::shared_ptr<const VisualMesh> source = source_.lock();
    const double needed = std::ceil(std::log2(bound_.radius / cell));
    const bool whole = !(needed <= kMostHalvings) || source->triangles.size() <= kFewTriangles;
    const int halvings = whole ? kMostHalvings + 1 : static_cast<int>(std::max(needed, 1.0));
    auto found = levels_.find(halvings);
    if (found == levels_.end()) {
        const double width = whole ? 0 : std::ldexp(bound_.radius, -halvings);
        found = levels_.try_emplace(halvings, simplified(*source, bound_.centre, width)).first;
    }
    return found->second;
}

VisualLevels& VisualCache::levelsOf(const std::shared_ptr<const VisualMesh>& mesh) {
    return entries_.try_emplace(mesh.get(), mesh).first->second;
}

void VisualCache::dropUnused() {
    std::erase_if(entries_, [](const auto& entry) { return entry.second.expired(); });
}

}  // namespace jostle::render
