#include <stdexcept>

#include "engine/model/hull_faces.h"

namespace jostle {

std::vector<std::vector<int>> findHullFaces(std::span<const Vec3> /*points*/, double /*tolerance*/) {
    throw std::invalid_argument("this jostle was built without convex hulls: JOSTLE_HULLS needs Qhull");
}

}  // namespace jostle
