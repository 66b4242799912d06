// The ground of a crowd, which may have far more triangles than the view has room for.
#pragma once

#include <memory>
#include <optional>

#include "engine/model/shape.h"
#include "render/camera.h"
#include "render/meshes.h"

namespace jostle::render {

/// Of every `stride`th row and column of a height field, and the last. With a stride of 1 it has the field's own
/// triangles. Each vertex's `core` is its position from the shape's `center`.
MeshData pavingMesh(const ShapeView& ground, int stride);

/// Keeps the mesh last drawn on the card.
class Paving {
public:
    /// With cells that are some pixels wide at the camera's target.
    const Mesh& meshOf(const Shape& ground, const Camera& camera);

    /// Lets go of the mesh once its scene has gone.
    void dropUnused() {
        if (owner_.expired()) mesh_.reset();
    }

private:
    std::weak_ptr<const void> owner_;
    int stride_ = 0;
    std::optional<Mesh> mesh_;
};

}  // namespace jostle::render
