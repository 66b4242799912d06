#include "render/facets.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "engine/model/composite.h"
#include "engine/model/convex_hull.h"

namespace jostle::render {
namespace {

constexpr double kCreaseCosine = 0.82;      ///< Triangles that meet at more than 35 degrees form a crease.
constexpr int kMostLinedTriangles = 60000;  ///< Lines on more could not be seen, and they take six times the vertices.
constexpr std::size_t kMostSmoothed = 256;  ///< Triangles at one vertex; the work grows with its square.
constexpr double kSkirtDepth = 0.025;       ///< Under a height field's lowest point, as a share of its longer side.

/// What is drawn along a triangle's edge. shaders/body.frag has the same order.
enum class Edge : std::uint8_t { Crease, Inner, Hidden };

/// Edge k lies opposite corner k.
using Edges = std::array<Edge, 3>;

/// Each component is the corner's barycentric coordinate, plus four times the kind of the edge on which that is 0.
Vec3f edgeCode(const Edges& edges, int corner) {
    Vec3f code;
    for (int k = 0; k < 3; ++k) code[k] = 4 * static_cast<float>(edges[k]) + (k == corner ? 1.0F : 0.0F);
    return code;
}

void addVertex(MeshData& mesh, const MeshVertex& vertex) {
    mesh.indices.push_back(static_cast<std::uint32_t>(mesh.vertices.size()));
    mesh.vertices.push_back(vertex);
}

void addFlatTriangle(MeshData& mesh, const std::array<Vec3, 3>& corners, const Vec3& normal, const Edges& edges) {
    for (int k = 0; k < 3; ++k) addVertex(mesh, {cast<float>(corners[k]), cast<float>(normal), edgeCode(edges, k)});
}

MeshData hullMesh(const ConvexHull& hull, const Vec3& centre) {
    MeshData mesh;
    for (const ConvexHull::Face& face : std::span(hull.faces, hull.faceCount)) {
        const auto corner = [&](int k) { return hull.vertices[hull.corners[face.first + k]] - centre; };
        for (int k = 2; k < face.count; ++k) {
            addFlatTriangle(mesh, {corner(0), corner(k - 1), corner(k)}, face.normal,
                            {Edge::Crease, k + 1 == face.count ? Edge::Crease : Edge::Hidden,
                             k == 2 ? Edge::Crease : Edge::Hidden});
        }
    }
    return mesh;
}

/// Which triangles of a surface run smoothly into each other. Neighbours need not be wound the same way.
class Creases {
public:
    explicit Creases(const TriangleMesh& surface)
        : surface_(surface), normals_(surface.triangleCount), first_(surface.vertexCount + 1) {
        for (int t = 0; t < surface.triangleCount; ++t) {
            const Vec3 area = cross(point(t, 1) - point(t, 0), point(t, 2) - point(t, 0));
            normals_[t] = norm(area) > 0 ? normalized(area) : Vec3{0, 0, 1};
            for (int k = 0; k < 3; ++k) ++first_[surface.triangles[t][k]];
        }
        std::partial_sum(first_.begin(), first_.end(), first_.begin());
        fans_.resize(first_.back());
        for (int t = 0; t < surface.triangleCount; ++t) {
            for (int k = 0; k < 3; ++k) fans_[--first_[surface.triangles[t][k]]] = {t, k, angleAt(t, k)};
        }
    }

    [[nodiscard]] Vec3 point(int triangle, int corner) const {
        return surface_.vertices[surface_.triangles[triangle][corner % 3]];
    }

    /// Each triangle counts by its angle there, so that how a face is cut into triangles does not show.
    [[nodiscard]] Vec3 normalAt(int triangle, int corner) const {
        const Vec3& own = normals_[triangle];
        const auto fan = fanAt(triangle, corner);
        if (fan.size() > kMostSmoothed) return own;
        Vec3 sum;
        for (const Corner& other : fan) {
            const double agreement = dot(own, normals_[other.triangle]);
            if (std::abs(agreement) > kCreaseCosine) {
                sum += std::copysign(other.angle, agreement) * normals_[other.triangle];
            }
        }
        return norm(sum) > 0 ? normalized(sum) : own;
    }

    [[nodiscard]] Edge edgeOpposite(int triangle, int corner) const {
        int from = (corner + 1) % 3, to = (corner + 2) % 3;
        if (fanAt(triangle, from).size() > fanAt(triangle, to).size()) std::swap(from, to);
        const int end = surface_.triangles[triangle][to];
        const bool continues = std::ranges::any_of(fanAt(triangle, from), [&](const Corner& other) {
            const TriangleIndices& corners = surface_.triangles[other.triangle];
            return other.triangle != triangle &&
                   (corners[(other.corner + 1) % 3] == end || corners[(other.corner + 2) % 3] == end) &&
                   std::abs(dot(normals_[triangle], normals_[other.triangle])) > kCreaseCosine;
        });
        return continues ? Edge::Inner : Edge::Crease;
    }

private:
    struct Corner {
        int triangle = 0, corner = 0;
        double angle = 0;
    };

    [[nodiscard]] double angleAt(int triangle, int corner) const {
        const Vec3 u = point(triangle, corner + 1) - point(triangle, corner);
        const Vec3 v = point(triangle, corner + 2) - point(triangle, corner);
        return std::atan2(norm(cross(u, v)), dot(u, v));
    }

    [[nodiscard]] std::span<const Corner> fanAt(int triangle, int corner) const {
        const int vertex = surface_.triangles[triangle][corner];
        return std::span(fans_).subspan(first_[vertex], first_[vertex + 1] - first_[vertex]);
    }

    const TriangleMesh& surface_;
    std::vector<Vec3> normals_;
    std::vector<int> first_;    ///< In `fans_`, by vertex.
    std::vector<Corner> fans_;  ///< The corners at each vertex.
};

MeshData surfaceMesh(const TriangleMesh& surface, const Vec3& centre) {
    const Creases creases(surface);
    const bool lined = surface.triangleCount <= kMostLinedTriangles;
    std::vector<int> lastCopy(surface.vertexCount, -1);
    MeshData mesh;
    for (int t = 0; t < surface.triangleCount; ++t) {
        Edges edges{Edge::Hidden, Edge::Hidden, Edge::Hidden};
        for (int k = 0; lined && k < 3; ++k) edges[k] = creases.edgeOpposite(t, k);
        for (int k = 0; k < 3; ++k) {
            const Vec3f normal = cast<float>(creases.normalAt(t, k));
            int& copy = lastCopy[surface.triangles[t][k]];
            if (!lined && copy >= 0 && mesh.vertices[copy].normal == normal) {
                mesh.indices.push_back(copy);
                continue;
            }
            copy = static_cast<int>(mesh.vertices.size());
            addVertex(mesh, {cast<float>(creases.point(t, k) - centre), normal, edgeCode(edges, k)});
        }
    }
    return mesh;
}

/// Walls round a height field, which show that it is solid beneath.
void addSkirt(MeshData& mesh, const ShapeView& shape) {
    const HeightField& field = shape.heightField();
    const double bottom = -shape.halfExtents.z - 2 * kSkirtDepth * std::max(shape.halfExtents.x, shape.halfExtents.y);
    const auto addSide = [&](int first, int stride, int count, const Vec3& outward) {
        for (int i = 0; i + 1 < count; ++i) {
            const Vec3 p = field.surface.vertices[first + i * stride] - shape.center;
            const Vec3 q = field.surface.vertices[first + (i + 1) * stride] - shape.center;
            const Vec3 belowP{p.x, p.y, bottom}, belowQ{q.x, q.y, bottom};
            addFlatTriangle(mesh, {belowP, q, p}, outward, {Edge::Crease, Edge::Hidden, Edge::Hidden});
            addFlatTriangle(mesh, {q, belowP, belowQ}, outward, {Edge::Crease, Edge::Hidden, Edge::Hidden});
        }
    };
    const int columns = field.columns, rows = field.rows;
    addSide(0, 1, columns, {0, -1, 0});
    addSide(columns - 1, columns, rows, {1, 0, 0});
    addSide(rows * columns - 1, -1, columns, {0, 1, 0});
    addSide((rows - 1) * columns, -columns, rows, {-1, 0, 0});
}

}  // namespace

MeshData facetMesh(const ShapeView& shape) {
    if (shape.type == ShapeType::Hull) return hullMesh(shape.hull(), shape.center);
    if (shape.type == ShapeType::Mesh) return surfaceMesh(shape.mesh(), shape.center);
    MeshData mesh = surfaceMesh(shape.heightField().surface, shape.center);
    addSkirt(mesh, shape);
    return mesh;
}

const Mesh& FacetCache::meshOf(const Shape& shape) {
    auto found = entries_.find(shape.geometry);
    if (found == entries_.end()) {
        found = entries_.emplace(shape.geometry, Entry{shape.owner, Mesh(facetMesh(shape))}).first;
    }
    return found->second.mesh;
}

void FacetCache::dropUnused() {
    std::erase_if(entries_, [](const auto& entry) { return entry.second.owner.expired(); });
}

}  // namespace jostle::render
