#include "engine/model/composite.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "engine/base/parallel.h"
#include "engine/model/checks.h"

namespace jostle {
namespace {

/// A triangle that is thinner than this share of its length has a normal made of rounding.
constexpr double kThinnest = 1e-10;

Bounds mergedAll(std::span<const Bounds> bounds) {
    return std::accumulate(bounds.begin(), bounds.end(), bounds[0],
                           [](const Bounds& a, const Bounds& b) { return merged(a, b); });
}

Shape shapeOf(ShapeType type, const Bounds& bounds, const void* geometry, std::shared_ptr<const void> owner) {
    return {{type, 0.5 * (bounds.high - bounds.low), 0, 0.5 * (bounds.high + bounds.low), geometry}, std::move(owner)};
}

struct CompoundStore {
    Compound compound;
    std::vector<CompoundPart> parts;
    PieceTreeStore tree;
};

struct SurfaceStore {
    HeightField field;  ///< A mesh uses only its `surface`.
    std::vector<Vec3> vertices;
    std::vector<TriangleIndices> triangles;
    PieceTreeStore tree;

    /// Completes `field.surface` from the vertices and triangles, and returns its bounds.
    Bounds finish() {
        TriangleMesh& mesh = field.surface = {sizeOf(vertices), sizeOf(triangles), vertices.data(), triangles.data()};
        std::vector<Bounds> bounds(triangles.size());
        for (int i = 0; i < mesh.triangleCount; ++i) bounds[i] = mesh.boundsOf(i);
        mesh.tree = tree.build(bounds);
        return mergedAll(bounds);
    }
};

/// For each of `count` items, the first that has the same key.
template <class Key>
std::vector<int> firstEquals(int count, const Key& keyOf) {
    std::vector<std::pair<decltype(keyOf(0)), int>> sorted(count);
    for (int i = 0; i < count; ++i) sorted[i] = {keyOf(i), i};
    std::ranges::sort(sorted);
    std::vector<int> first(count);
    for (int i = 0; i < count; ++i) {
        const bool repeats = i > 0 && sorted[i].first == sorted[i - 1].first;
        first[sorted[i].second] = repeats ? first[sorted[i - 1].second] : sorted[i].second;
    }
    return first;
}

bool hasArea(const Vec3& a, const Vec3& b, const Vec3& c) {
    return norm(cross(b - a, c - a)) >
           kThinnest * std::max({squaredNorm(b - a), squaredNorm(c - b), squaredNorm(a - c)});
}

/// The triangles that have an area, with the first of equal vertices standing for them all.
std::vector<TriangleIndices> welded(std::span<const Vec3> vertices, std::span<const TriangleIndices> triangles) {
    const std::vector<int> first =
        firstEquals(sizeOf(vertices), [&](int i) { return std::array{vertices[i].x, vertices[i].y, vertices[i].z}; });
    std::vector<TriangleIndices> kept;
    for (const auto& [a, b, c] : triangles) {
        require(std::min({a, b, c}) >= 0 && std::max({a, b, c}) < sizeOf(vertices),
                "a triangle of the mesh names a vertex that does not exist");
        if (hasArea(vertices[a], vertices[b], vertices[c])) kept.push_back({first[a], first[b], first[c]});
    }
    return kept;
}

}  // namespace

Shape Shape::compoundOf(std::span<const CompoundPart> parts) {
    require(!parts.empty(), "the compound has no parts");
    const auto store = std::make_shared<CompoundStore>();
    for (const auto& [shape, given, density] : parts) {
        require(shape.isSolid(), "a part of a compound must be a solid, not a plane, a mesh or a height field");
        require(density > 0 && std::isfinite(density), "the density of a part must be positive");
        const Pose pose{given.position, normalized(given.orientation)};
        require(isInRange(pose.position), "the position of a part is not finite");
        require(std::isfinite(pose.orientation.w + squaredNorm(pose.orientation.v)),
                "the orientation of a part is zero or not finite");
        if (shape.type != ShapeType::Compound) {
            const auto& [x, y, z] = shape.halfExtents;
            require(isInRange(shape.halfExtents) && isInRange(shape.radius) && std::min({x, y, z, shape.radius}) >= 0 &&
                        std::min({x, y, z}) + shape.radius > 0,
                    "the size of a part must be positive");
            store->parts.push_back({shape, pose, density});
            continue;
        }
        for (const CompoundPart& inner : std::span(shape.compound().parts, shape.compound().partCount)) {
            store->parts.push_back({inner.shape, pose * inner.pose, density * inner.density});
        }
    }
    std::vector<Bounds> bounds;
    for (const auto& [shape, pose, density] : store->parts) {
        bounds.push_back(grown(boundsOfBox(toWorld(pose, shape.center), toMatrix(pose.orientation), shape.halfExtents),
                               shape.radius));
    }
    store->compound = {sizeOf(store->parts), store->parts.data(), store->tree.build(bounds)};
    return shapeOf(ShapeType::Compound, mergedAll(bounds), &store->compound, store);
}

Shape Shape::heightFieldOf(std::vector<double> heights, int columns, double sizeX, double sizeY) {
    require(columns >= 2 && sizeOf(heights) / columns >= 2, "a height field needs at least 2 rows of 2 heights");
    require(sizeOf(heights) % columns == 0, "the rows of the height field differ in length");
    require(sizeX > 0 && sizeY > 0 && isInRange(Vec3{sizeX, sizeY, 0}), "the size of a height field must be positive");
    const int rows = sizeOf(heights) / columns;
    const auto store = std::make_shared<SurfaceStore>();
    for (int i = 0; i < sizeOf(heights); ++i) {
        const int column = i % columns, row = i / columns;
        require(isInRange(heights[i]), "a height of the height field is not finite");
        store->vertices.push_back(
            {sizeX * (column / (columns - 1.0) - 0.5), sizeY * (row / (rows - 1.0) - 0.5), heights[i]});
        if (column + 1 == columns || row + 1 == rows) continue;
        store->triangles.push_back({i, i + 1, i + columns + 1});
        store->triangles.push_back({i, i + columns + 1, i + columns});
    }
    store->field.columns = columns;
    store->field.rows = rows;
    return shapeOf(ShapeType::HeightField, store->finish(), &store->field, store);
}

Shape Shape::meshOf(std::span<const Vec3> vertices, std::span<const TriangleIndices> triangles) {
    require(!triangles.empty(), "the mesh has no triangles");
    require(std::ranges::all_of(vertices, [](const Vec3& vertex) { return isInRange(vertex); }),
            "a vertex of the mesh is not finite");
    const std::vector<TriangleIndices> kept = welded(vertices, triangles);
    require(!kept.empty(), "no triangle of the mesh has an area");

    // Meshes that are meant to show from both sides hold each triangle twice.
    const std::vector<int> first = firstEquals(sizeOf(kept), [&](int i) {
        std::array corners{kept[i].x, kept[i].y, kept[i].z};
        std::ranges::sort(corners);
        return corners;
    });
    const auto store = std::make_shared<SurfaceStore>();
    std::vector<int> place(vertices.size(), -1);
    const auto renumbered = [&](int vertex) {
        if (place[vertex] < 0) {
            place[vertex] = sizeOf(store->vertices);
            store->vertices.push_back(vertices[vertex]);
        }
        return place[vertex];
    };
    for (int i = 0; i < sizeOf(kept); ++i) {
        if (first[i] != i) continue;
        store->triangles.push_back({renumbered(kept[i].x), renumbered(kept[i].y), renumbered(kept[i].z)});
    }
    return shapeOf(ShapeType::Mesh, store->finish(), &store->field.surface, store);
}

}  // namespace jostle
