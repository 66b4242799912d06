#include "engine/collision/shape_distance.h"

#include <algorithm>

#include "engine/collision/narrow_phase.h"

namespace jostle {

std::optional<ShapeDistance> distanceBetween(const Collider& a, const Collider& b, double reach) {
    if (!a.shape.isSolid() && !b.shape.isSolid()) return std::nullopt;
    const bool inOrder = inCollisionOrder(a.shape, b.shape);
    const Collider &first = inOrder ? a : b, &second = inOrder ? b : a;
    Manifold manifold;
    collideShapes(first, second, reach, manifold);
    if (manifold.count == 0) return std::nullopt;

    const ManifoldPoint point =
        std::ranges::min(std::span(manifold.points, manifold.count), {}, &ManifoldPoint::distance);
    double gap = point.distance - first.shape.radius - second.shape.radius;
    if (second.shape.type == ShapeType::Box && first.shape.type == ShapeType::Box) {
        // A manifold favours faces, to be steady. The depth must not.
        const collision::BoxAxes axes = collision::findAxes(
            {first.shape.halfExtents, second.shape.halfExtents, relativePose(first, second)}, reach);
        gap = axes.distance() < 0 ? axes.distance() : std::max(gap, axes.distance());
    }
    const Vec3 middle = point.onB - (second.shape.radius + gap / 2) * point.normal;
    return ShapeDistance{gap, first.rotation * (inOrder ? point.normal : -point.normal),
                         first.position + first.rotation * middle};
}

std::optional<ShapeDistance> distanceBetween(const ShapeView& a, const Pose& poseA, const ShapeView& b,
                                             const Pose& poseB, double reach) {
    return distanceBetween(makeCollider(a, poseA), makeCollider(b, poseB), reach);
}

}  // namespace jostle
