#pragma once

#include "engine/rod/filament.h"

namespace jostle::rod {

struct Fit {
    Pose clamp;
    double length = 0;
    std::vector<Vec3> curvatures;
    double error = 0;  ///< The farthest that one of the points is from the rod [m].
};

/// The rod from the first of the points that follows them best, in least squares. It reads only the filament's kind and
/// number of elements, and whether it is planar. The points may be few, uneven or shaky.
/// Throws std::invalid_argument if they make no curve.
Fit fitCurve(const Filament& filament, std::span<const Vec3> points);

}  // namespace jostle::rod
