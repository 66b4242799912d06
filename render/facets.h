// Meshes for the shapes that bring their own geometry.
#pragma once

#include <map>
#include <memory>

#include "engine/model/shape.h"
#include "render/meshes.h"

namespace jostle::render {

/// Of a hull, a height field or a triangle mesh. Each vertex's `core` is its position from the shape's `center`.
/// A hull is shaded flat. A surface is shaded smoothly, except across a crease.
MeshData facetMesh(const ShapeView& shape);

/// Keeps each geometry's mesh on the card for as long as any shape has that geometry.
class FacetCache {
public:
    const Mesh& meshOf(const Shape& shape);

    /// Call it before each picture: new geometry may lie where some that has gone did.
    void dropUnused();

    [[nodiscard]] std::size_t size() const { return entries_.size(); }

private:
    struct Entry {
        std::weak_ptr<const void> owner;
        Mesh mesh;
    };

    std::map<const void*, Entry> entries_;
};

}  // namespace jostle::render
