#pragma once

#include <optional>

#include "engine/model/shape.h"

namespace jostle {

struct Ray {
    Vec3 origin;
    Vec3 direction;  ///< Of unit length.

    [[nodiscard]] Vec3 at(double distance) const { return origin + distance * direction; }
};

struct ShapeHit {
    double distance = 0;  ///< [m]
    Vec3 normal;          ///< Outward, in the world frame.
};

/// Where a ray first passes from outside a shape into it, within `maxDistance`. A ray that starts inside must leave
/// before it can hit, so a sensor does not see the body that it sits in. A mesh has no inside, and is hit on either
/// side. `origin` is the pose of the shape's own frame.
std::optional<ShapeHit> castRay(const Ray& ray, const ShapeView& shape, const Pose& origin,
                                double maxDistance = HUGE_VAL);

}  // namespace jostle
