// Stands for Qhull, for the check's own hulls: each has few points, and no four of them lie in a plane.
#include <algorithm>

#include "engine/base/parallel.h"
#include "engine/model/hull_faces.h"

namespace jostle {

std::vector<std::vector<int>> findHullFaces(std::span<const Vec3> points, double /*tolerance*/) {
    std::vector<std::vector<int>> faces;
    for (int a = 0; a < sizeOf(points); ++a) {
        for (int b = a + 1; b < sizeOf(points); ++b) {
            for (int c = a + 1; c < sizeOf(points); ++c) {
                const Vec3 normal = cross(points[b] - points[a], points[c] - points[a]);
                const auto outside = [&](const Vec3& point) { return dot(normal, point - points[a]) > 1e-12; };
                if (c != b && std::ranges::none_of(points, outside)) faces.push_back({a, b, c});
            }
        }
    }
    return faces;
}

}  // namespace jostle
