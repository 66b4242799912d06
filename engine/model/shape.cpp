#include "engine/model/shape.h"

namespace jostle {

Vec3 unitInertia(const Shape& shape) {
    if (shape.type == ShapeType::Plane) return {};
    if (shape.type == ShapeType::Box) {
        const Vec3 squares = scaled(shape.halfExtents, shape.halfExtents);
        return Vec3{squares.y + squares.z, squares.x + squares.z, squares.x + squares.y} / 3.0;
    }
    // A tube and two half balls, whose centres of mass lie 3r/8 beyond its ends. A sphere has no tube.
    const double r = shape.radius, length = 2 * shape.halfExtents.z;
    const double tubeShare = length / (length + 4 * r / 3), capShare = 1 - tubeShare;
    const double across = tubeShare * (length * length / 12 + r * r / 4) +
                          capShare * (0.4 * r * r + length * length / 4 + 3 * length * r / 8);
    return {across, across, tubeShare * r * r / 2 + capShare * (0.4 * r * r)};
}

}  // namespace jostle
