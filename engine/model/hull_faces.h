#pragma once

#include <span>
#include <vector>

#include "engine/math/vector.h"

namespace jostle {

/// The faces of the points' hull, as indices of points, counter-clockwise as seen from outside. Facets that are within
/// `tolerance` of coplanar are merged. The points should be about the origin, of size 1. Empty if Qhull gave up.
std::vector<std::vector<int>> findHullFaces(std::span<const Vec3> points, double tolerance);

}  // namespace jostle
