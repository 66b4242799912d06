#include "render/paving.h"

#include <algorithm>

#include "engine/model/composite.h"

namespace jostle::render {
namespace {

constexpr double kLeastCellPixels = 9;

}  // namespace

MeshData pavingMesh(const ShapeView& ground, int stride) {
    const HeightField& field = ground.heightField();
    const auto at = [&](int column, int row) {
        return field.surface
            .vertices[std::clamp(row, 0, field.rows - 1) * field.columns + std::clamp(column, 0, field.columns - 1)];
    };
    const auto kept = [&](int count) { return (count + stride - 2) / stride + 1; };
    const int columns = kept(field.columns), rows = kept(field.rows);
    MeshData mesh;
    for (int row = 0; row < rows; ++row) {
        for (int column = 0; column < columns; ++column) {
            const int x = column * stride, y = row * stride;
            const Vec3 area = cross(at(x + stride, y) - at(x - stride, y), at(x, y + stride) - at(x, y - stride));
            mesh.vertices.push_back({cast<float>(at(x, y) - ground.center), cast<float>(normalized(area))});
            if (row == 0 || column == 0) continue;
            // Cut as the field's first cell is.
            for (const TriangleIndices& triangle : std::span(field.surface.triangles, 2)) {
                const auto corner = [&](int k) {
                    return (row - 1 + triangle[k] / field.columns) * columns + column - 1 + triangle[k] % field.columns;
                };
                addTriangle(mesh, corner(0), corner(1), corner(2));
            }
        }
    }
    return mesh;
}

const Mesh& Paving::meshOf(const Shape& ground, const Camera& camera) {
    const int cells = ground.heightField().columns - 1;
    const double cellPixels = 2 * ground.halfExtents.x / cells / camera.metresPerPixel();
    const auto stride = static_cast<int>(std::min(std::ceil(kLeastCellPixels / cellPixels), 1.0 * cells));
    if (!mesh_ || owner_.lock() != ground.owner || stride != stride_) {
        owner_ = ground.owner;
        stride_ = stride;
        return mesh_.emplace(pavingMesh(ground, stride));
    }
    return *mesh_;
}

}  // namespace jostle::render
