#pragma once

#include "engine/rod/fit.h"

namespace jostle::rod {

struct HeldShape : Fit {
    double stiffnessNeeded = 0;  ///< See statics.h: over 1, the shape is unstable.
};

/// Fits the filament to a curve, and gives it the length and the natural curvatures with which it rests in that shape.
/// Throws std::invalid_argument, with the cause, if there is no curve, or the rod is far too limp to hold it.
HeldShape holdCurve(Filament& filament, std::span<const Vec3> points, const Vec3& gravity);

}  // namespace jostle::rod
