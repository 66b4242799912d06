#pragma once

#include <optional>

#include "engine/model/shape.h"

namespace jostle {

struct Collider;

/// In the world frame.
struct ShapeDistance {
    double gap = 0;  ///< Between the surfaces; in overlap, minus the shortest separating translation [m].
    Vec3 normal;     ///< From a to b.
    Vec3 position;   ///< Of the nearest or deepest point, half way between the surfaces.
};

/// Of any two shapes, at least one of them a solid. Empty unless the gap is under `reach`. Where a shape has many
/// pieces, a depth is that of the deepest piece.
JOSTLE_OUT_OF_LINE std::optional<ShapeDistance> distanceBetween(const ShapeView& a, const Pose& poseA,
                                                                const ShapeView& b, const Pose& poseB, double reach);
JOSTLE_OUT_OF_LINE std::optional<ShapeDistance> distanceBetween(const Collider& a, const Collider& b, double reach);

}  // namespace jostle
