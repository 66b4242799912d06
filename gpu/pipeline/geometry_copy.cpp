#include "gpu/pipeline/geometry_copy.h"

#include <cstdint>
#include <cstring>
#include <unordered_map>

#include "engine/model/composite.h"
#include "engine/model/convex_hull.h"

namespace jostle::gpu {
namespace {

/// Writes an image of the geometry as it is to lie at `base`.
class Image {
public:
    explicit Image(const std::byte* base) : base_(reinterpret_cast<std::uintptr_t>(base)) {}

    [[nodiscard]] std::span<const std::byte> bytes() const { return bytes_; }

    Shape moved(const ShapeView& shape) {
        Shape copy{shape};
        if (shape.geometry == nullptr) return copy;
        if (!places_.contains(shape.geometry)) {
            const void* place = shape.type == ShapeType::Hull       ? addOne(moved(shape.hull()))
                                : shape.type == ShapeType::Compound ? addOne(moved(shape.compound()))
                                : shape.type == ShapeType::Mesh     ? addOne(moved(shape.mesh()))
                                                                    : addOne(moved(shape.heightField()));
            places_[shape.geometry] = place;
        }
        copy.geometry = places_[shape.geometry];
        return copy;
    }

private:
    template <class Item>
    const Item* add(const Item* items, int count) {
        if (items == nullptr) return nullptr;
        const std::size_t first = (bytes_.size() + alignof(Item) - 1) / alignof(Item) * alignof(Item);
        bytes_.resize(first + count * sizeof(Item));
        std::memcpy(bytes_.data() + first, static_cast<const void*>(items), count * sizeof(Item));
        return reinterpret_cast<const Item*>(base_ + first);
    }

    template <class Item>
    const void* addOne(const Item& item) {
        return add(&item, 1);
    }

    ConvexHull::Lists moved(const ConvexHull::Lists& lists, int count) {
        if (lists.starts == nullptr) return {};
        return {add(lists.starts, count + 1), add(lists.items, lists.starts[count])};
    }

    ConvexHull moved(ConvexHull hull) {
        const ConvexHull::Face& last = hull.faces[hull.faceCount - 1];
        hull.corners = add(hull.corners, last.first + last.count);
        hull.faces = add(hull.faces, hull.faceCount);
        hull.vertices = add(hull.vertices, hull.vertexCount);
        hull.facesAround = moved(hull.facesAround, hull.vertexCount);
        hull.neighbors = moved(hull.neighbors, hull.vertexCount);
        hull.cellTops = add(hull.cellTops, ConvexHull::kCells * ConvexHull::kCells * ConvexHull::kCells);
        return hull;
    }

    PieceTree moved(const PieceTree& tree, int pieces) {
        return {tree.nodeCount, add(tree.nodes, tree.nodeCount), add(tree.pieces, pieces)};
    }

    Compound moved(const Compound& compound) {
        std::vector<CompoundPart> parts(compound.parts, compound.parts + compound.partCount);
        for (CompoundPart& part : parts) part.shape = moved(part.shape);
        return {compound.partCount, add(parts.data(), compound.partCount), moved(compound.tree, compound.partCount)};
    }

    TriangleMesh moved(const TriangleMesh& mesh) {
        return {mesh.vertexCount, mesh.triangleCount, add(mesh.vertices, mesh.vertexCount),
                add(mesh.triangles, mesh.triangleCount), moved(mesh.tree, mesh.triangleCount)};
    }

    HeightField moved(const HeightField& field) { return {field.columns, field.rows, moved(field.surface)}; }

    std::uintptr_t base_;
    std::vector<std::byte> bytes_;
    std::unordered_map<const void*, const void*> places_;
};

}  // namespace

void moveGeometry(Heap& heap, std::span<Body> bodies, Buffer<std::byte>& store) {
    Image trial(nullptr);
    for (const Body& body : bodies) trial.moved(body.shape);
    Image image(store.reserve(heap, trial.bytes().size()).data());
    for (Body& body : bodies) body.shape = image.moved(body.shape);
    store.assign(heap, image.bytes());
}

}  // namespace jostle::gpu
