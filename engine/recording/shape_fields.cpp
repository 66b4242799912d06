// Shapes come back bit for bit, so that they collide as they did.
#include <algorithm>
#include <cmath>

#include "engine/model/checks.h"
#include "engine/model/composite.h"
#include "engine/model/convex_hull.h"
#include "engine/recording/fields.h"

namespace jostle::jrec {

static void keep(const Field& field, ConvexHull::Face& face) {
    keepAll(field, face, "normal", face.normal, "offset", face.offset, "first", face.first, "count", face.count);
}

static void keep(const Field& field, CompoundPart& part) {
    keepAll(field, part, "shape", part.shape, "pose", part.pose, "density", part.density);
}

namespace {

constexpr std::array<std::string_view, 9> kTypes{"plane",    "mesh", "height_field", "compound", "hull",
                                                 "cylinder", "box",  "capsule",      "sphere"};

/// With its share of the tree of bounds, and of the lists that build that.
constexpr std::size_t kTriangleBytes = 200;

template <class T>
std::vector<T> copyOf(const T* items, int count) {
    return items == nullptr ? std::vector<T>() : std::vector<T>(items, items + count);
}

bool allBelow(const std::vector<int>& places, std::size_t count) {
    return std::ranges::all_of(places, [&](int place) { return place >= 0 && std::cmp_less(place, count); });
}

/// A shape's box is stored to keep its last bits, and must be the box round what it holds.
void checkBox(const ShapeView& shape, const Vec3& center, const Vec3& halfExtents) {
    require(norm(shape.center - center) + norm(shape.halfExtents - halfExtents) <= 1e-6 * norm(halfExtents),
            "a shape's bounding box does not fit it");
}

struct Lists {
    std::vector<int> starts, items;

    static Lists of(const ConvexHull::Lists& lists, int count) {
        if (lists.starts == nullptr) return {};
        return {copyOf(lists.starts, count + 1), copyOf(lists.items, lists.starts[count])};
    }

    [[nodiscard]] ConvexHull::Lists checked(std::size_t count, std::size_t itemCount) const {
        require(starts.size() == count + 1 && std::ranges::is_sorted(starts) && allBelow(starts, items.size() + 1) &&
                    allBelow(items, itemCount),
                "a hull's lists of neighbours make no sense");
        return {starts.data(), items.data()};
    }
};

void keep(const Field& field, Lists& lists) { keepAll(field, lists, "starts", lists.starts, "items", lists.items); }

/// All of it is stored: from its vertices alone, other faces might be merged.
struct StoredHull {
    ConvexHull hull;
    std::vector<Vec3> vertices;
    std::vector<ConvexHull::Face> faces;
    std::vector<int> corners, cellTops;
    Lists facesAround, neighbors;

    void copy(const ConvexHull& from) {
        hull = from;
        vertices = copyOf(from.vertices, from.vertexCount);
        faces = copyOf(from.faces, from.faceCount);
        corners = copyOf(from.corners, faces.back().first + faces.back().count);
        cellTops = copyOf(from.cellTops, kCellCount);
        facesAround = Lists::of(from.facesAround, from.vertexCount);
        neighbors = Lists::of(from.neighbors, from.vertexCount);
    }

    void link() {
        const auto isSound = [&](const ConvexHull::Face& face) {
            return face.first >= 0 && face.count >= 3 && face.count <= std::ssize(corners) - face.first &&
                   std::fabs(norm(face.normal) - 1) < 1e-6 && std::isfinite(face.offset);
        };
        require(vertices.size() >= 4 && std::ranges::all_of(vertices, [](const Vec3& v) { return isFinite(v); }) &&
                    faces.size() >= 2 && std::ranges::all_of(faces, isSound) && allBelow(corners, vertices.size()),
                "a hull's faces make no sense");
        hull = {static_cast<int>(vertices.size()),
                static_cast<int>(faces.size()),
                vertices.data(),
                faces.data(),
                corners.data(),
                facesAround.checked(vertices.size(), faces.size()),
                hull.centroid};
        checkFacesAround();
        if (hull.vertexCount <= ConvexHull::kFewVertices) return;
        require(cellTops.size() == kCellCount && allBelow(cellTops, vertices.size()),
                "a hull's extremes make no sense");
        hull.neighbors = neighbors.checked(vertices.size(), vertices.size());
        hull.cellTops = cellTops.data();
    }

    /// Collision looks for a vertex in each of its faces until it finds it.
    void checkFacesAround() const {
        std::vector<std::pair<int, int>> meetings;  // Of a vertex and a face.
        for (int face = 0; face < std::ssize(faces); ++face) {
            for (const int vertex : std::span(corners).subspan(faces[face].first, faces[face].count))
                meetings.emplace_back(vertex, face);
            require(meetings.size() <= corners.size(), "a hull's faces make no sense");
        }
        std::ranges::sort(meetings);
        for (int vertex = 0; vertex < std::ssize(vertices); ++vertex) {
            for (int i = facesAround.starts[vertex]; i < facesAround.starts[vertex + 1]; ++i) {
                require(std::ranges::binary_search(meetings, std::pair(vertex, facesAround.items[i])),
                        "a hull's vertex is not a corner of the faces round it");
            }
        }
    }

    static constexpr int kCellCount = ConvexHull::kCells * ConvexHull::kCells * ConvexHull::kCells;
};

void keepHull(const Field& field, Shape& shape) {
    const auto stored = std::make_shared<StoredHull>();
    if (!field.reading()) stored->copy(shape.hull());
    keepAll(field, stored->hull, "vertex_count", Apart{}, "face_count", Apart{}, "vertices", stored->vertices, "faces",
            stored->faces, "corners", stored->corners, "faces_around", Apart{}, "centroid", stored->hull.centroid,
            "neighbors", Apart{}, "cell_tops", stored->cellTops);
    keep(field["faces_around"], stored->facesAround);
    keep(field["neighbors"], stored->neighbors);
    jrec::keep(field["half_extents"], shape.halfExtents);
    jrec::keep(field["center"], shape.center);
    if (!field.reading()) return;
    stored->link();
    Bounds bounds{stored->vertices[0], stored->vertices[0]};
    for (const Vec3& vertex : stored->vertices) bounds = merged(bounds, {vertex, vertex});
    checkBox(shape, 0.5 * (bounds.high + bounds.low), 0.5 * (bounds.high - bounds.low));
    shape.geometry = &stored->hull;
    shape.owner = stored;
}

struct StoredCompound {
    Compound compound;
    std::vector<CompoundPart> parts;
    PieceTreeStore tree;
};

void keepCompound(const Field& field, Shape& shape) {
    const auto stored = std::make_shared<StoredCompound>();
    if (!field.reading()) stored->parts = copyOf(shape.compound().parts, shape.compound().partCount);
    jrec::keep(field["parts"], stored->parts);
    jrec::keep(field["half_extents"], shape.halfExtents);
    jrec::keep(field["center"], shape.center);
    if (!field.reading()) return;

    std::vector<Bounds> bounds;
    for (const CompoundPart& part : stored->parts) {
        require(part.shape.isConvexSolid(), "a part of a compound is not convex");
        const Vec3 middle = toWorld(part.pose, part.shape.center);
        bounds.push_back(
            grown(boundsOfBox(middle, toMatrix(part.pose.orientation), part.shape.halfExtents), part.shape.radius));
    }
    // It checks the parts. But it also normalises their orientations once more, which can change a last bit.
    const Shape nearly = Shape::compoundOf(stored->parts);
    checkBox(shape, nearly.center, nearly.halfExtents);
    stored->compound = {static_cast<int>(bounds.size()), stored->parts.data(), stored->tree.build(bounds)};
    shape.geometry = &stored->compound;
    shape.owner = stored;
}

void keepMesh(const Field& field, Shape& shape) {
    const TriangleMesh mesh = field.reading() ? TriangleMesh() : shape.mesh();
    std::vector<Vec3> vertices = copyOf(mesh.vertices, mesh.vertexCount);
    std::vector<TriangleIndices> triangles = copyOf(mesh.triangles, mesh.triangleCount);
    jrec::keep(field["vertices"], vertices);
    jrec::keep(field["triangles"], triangles);
    field.spend(triangles.size(), kTriangleBytes);
    if (field.reading()) shape = Shape::meshOf(vertices, triangles);
}

void keepHeightField(const Field& field, Shape& shape) {
    const HeightField ground = field.reading() ? HeightField() : shape.heightField();
    std::vector<double> heights(ground.surface.vertexCount);
    for (std::size_t i = 0; i < heights.size(); ++i) heights[i] = ground.surface.vertices[i].z;
    Vec3 size = heights.empty() ? Vec3() : -2.0 * ground.surface.vertices[0];
    int columns = ground.columns;
    detail::keepEach(field, "heights", heights, "columns", columns, "size_x", size.x, "size_y", size.y);
    field.spend(heights.size(), kTriangleBytes);
    if (field.reading()) shape = Shape::heightFieldOf(std::move(heights), columns, size.x, size.y);
}

}  // namespace

void keep(const Field& field, Shape& shape) {
    keepChoice(field["type"], shape.type, kTypes);
    void (*keepGeometry)(const Field&, Shape&) = nullptr;
    switch (shape.type) {
        case ShapeType::Mesh: keepGeometry = keepMesh; break;
        case ShapeType::HeightField: keepGeometry = keepHeightField; break;
        case ShapeType::Compound: keepGeometry = keepCompound; break;
        case ShapeType::Hull: keepGeometry = keepHull; break;
        case ShapeType::Plane:
        case ShapeType::Cylinder:
        case ShapeType::Box:
        case ShapeType::Capsule:
        case ShapeType::Sphere:
            keepAll(field, static_cast<ShapeView&>(shape), "type", Apart{}, "half_extents", shape.halfExtents, "radius",
                    shape.radius, "center", Apart{}, "geometry", Apart{});
            if (field.reading()) checkSize(shape);
            return;
    }
    Assets::Handle handle(shape.owner, shape.geometry);
    field["geometry"].asset(kTypes[static_cast<int>(shape.type)], handle, [&](const Field& contents) {
        const auto whole = std::make_shared<Shape>(shape);
        keepGeometry(contents, *whole);
        return whole;
    });
    if (!field.reading()) return;
    require(handle != nullptr, "a shape has no geometry");
    shape = *static_cast<const Shape*>(handle.get());
    shape.owner = handle;
    checkSize(shape);
    require(isFinite(shape.center), "a shape's centre is not finite");
}

}  // namespace jostle::jrec
