#include "engine/model/mass_properties.h"

namespace jostle {

namespace {

Vec3 unitMoments(const ShapeView& shape) {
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

}  // namespace

MassProperties massPropertiesOf(const ShapeView& shape) {
    const Vec3 moments = unitMoments(shape), &half = shape.halfExtents;
    const double r = shape.radius;
    return {8 * half.x * half.y * half.z + kPi * r * r * (2 * half.z + 4 * r / 3),
            {},
            {{{moments.x, 0, 0}, {0, moments.y, 0}, {0, 0, moments.z}}}};
}

}  // namespace jostle
