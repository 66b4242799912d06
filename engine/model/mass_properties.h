#pragma once

#include "engine/model/shape.h"

namespace jostle {

/// Of a solid shape, in its own frame.
struct MassProperties {
    double volume = 0;  ///< [m^3]
    Vec3 centerOfMass;
    Mat3 unitInertia{};  ///< About the centre of mass, per unit mass [m^2].
};

/// All zero for a shape that is not solid.
MassProperties massPropertiesOf(const ShapeView& shape);

}  // namespace jostle
