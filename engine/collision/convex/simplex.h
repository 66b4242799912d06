// The point of a segment, a triangle or a tetrahedron that is nearest to the origin.
#pragma once

#include "engine/collision/convex/solid.h"

namespace jostle::collision {

struct NearestOnSimplex {
    double weights[4] = {};  ///< Of the corners.
    double distance = HUGE_VAL;

    /// Towards the point, of any length. It is made from the corners and not from the point, so it is square to an edge
    /// or a face however small the distance.
    Vec3 direction;
};

JOSTLE_PORTABLE NearestOnSimplex nearestOnSegment(const Vec3* corners, int i, int j) {
    NearestOnSimplex out;
    const Vec3 along = corners[j] - corners[i];
    const double before = -dot(corners[i], along), after = dot(corners[j], along);
    if (before <= 0 || after <= 0) {
        const int end = before <= 0 ? i : j;
        out.weights[end] = 1;
        out.direction = corners[end];
    } else {
        out.weights[j] = before / (before + after);
        out.weights[i] = after / (before + after);
        out.direction = cross(along, cross(corners[before < after ? i : j], along)) / squaredNorm(along);
    }
    out.distance = norm(out.direction);
    return out;
}

JOSTLE_PORTABLE NearestOnSimplex nearestOnTriangle(const Vec3* corners, int i, int j, int k) {
    const int ring[4] = {i, j, k, i}, opposite[3] = {k, i, j};
    const Vec3 normal = areaNormal(corners[i], corners[j], corners[k]);
    NearestOnSimplex onSides, inside;
    double total = 0;
    for (int side = 0; side < 3; ++side) {
        const Vec3 &from = corners[ring[side]], &to = corners[ring[side + 1]];
        const double area = dot(normal, cross(from, to - from));
        inside.weights[opposite[side]] = area;
        total += area;
        if (area > 0) continue;
        const NearestOnSimplex here = nearestOnSegment(corners, ring[side], ring[side + 1]);
        if (here.distance < onSides.distance) onSides = here;
    }
    if (onSides.distance < HUGE_VAL) return onSides;
    for (double& weight : inside.weights) weight /= total;
    const double height = dot(normal, corners[i]);
    inside.direction = signOf(height) * normal;
    inside.distance = std::fabs(height) / norm(normal);
    return inside;
}

/// The origin is on the last corner's side of the other three. If it is inside, all four get a weight.
JOSTLE_PORTABLE NearestOnSimplex nearestOnTetrahedron(const Vec3* corners) {
    const double handedness = signOf(dot(areaNormal(corners[0], corners[1], corners[2]), corners[3] - corners[0]));
    NearestOnSimplex best;
    for (int i = 0; i < 3; ++i) {
        const int j = (i + 1) % 3;
        if (handedness * dot(areaNormal(corners[i], corners[j], corners[3]), corners[3]) > 0) continue;
        const NearestOnSimplex here = nearestOnTriangle(corners, i, j, 3);
        if (here.distance < best.distance) best = here;
    }
    return best.distance < HUGE_VAL ? best : NearestOnSimplex{{0.25, 0.25, 0.25, 0.25}, 0, {}};
}

/// Up to four points of B - A.
struct Simplex {
    int count = 0;
    Vec3 corners[4], onB[4];

    JOSTLE_INLINE void add(const DifferencePoint& point) {
        corners[count] = point.at;
        onB[count++] = point.onB;
    }

    [[nodiscard]] JOSTLE_PORTABLE NearestOnSimplex nearest() const {
        if (count == 4) return nearestOnTetrahedron(corners);
        return count == 3 ? nearestOnTriangle(corners, 0, 1, 2) : nearestOnSegment(corners, 0, count - 1);
    }

    [[nodiscard]] JOSTLE_PORTABLE Vec3 pointOnB(const NearestOnSimplex& point) const {
        Vec3 sum;
        for (int i = 0; i < count; ++i) sum += point.weights[i] * onB[i];
        return sum;
    }

    JOSTLE_PORTABLE void keepCornersOf(const NearestOnSimplex& point) {
        const int before = count;
        count = 0;
        for (int i = 0; i < before; ++i) {
            if (point.weights[i] > 0) add({corners[i], onB[i]});
        }
        if (count == 0) count = 1;  // The weights have overflowed.
    }
};

}  // namespace jostle::collision
