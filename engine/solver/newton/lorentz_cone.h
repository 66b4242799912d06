// The algebra of the cone x >= sqrt(y^2 + z^2), for an interior-point method (Vandenberghe 2010, "The CVXOPT linear
// and quadratic cone program solvers").
#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>

#include "engine/math/vector.h"

namespace jostle::newton {

inline double offAxis(const Vec3& a) { return std::sqrt(a.y * a.y + a.z * a.z); }

inline double minkowski(const Vec3& a, const Vec3& b) { return a.x * b.x - a.y * b.y - a.z * b.z; }

/// minkowski(a, a), in a form that keeps its digits near the boundary.
inline double determinant(const Vec3& a) {
    const double side = offAxis(a);
    return std::max((a.x - side) * (a.x + side), 1e-300);
}

inline Vec3 jordanProduct(const Vec3& a, const Vec3& b) {
    return {dot(a, b), a.x * b.y + b.x * a.y, a.x * b.z + b.x * a.z};
}

/// The q for which jordanProduct(divisor, q) = a.
inline Vec3 jordanQuotient(const Vec3& a, const Vec3& divisor) {
    const double x = minkowski(divisor, a) / determinant(divisor), scale = 1 / divisor.x;
    return {x, scale * (a.y - x * divisor.y), scale * (a.z - x * divisor.z)};
}

/// 1 / t for the largest t that keeps point + t * direction in the cone; not positive if nothing limits t.
inline double inverseReach(const Vec3& point, double inverseDeterminant, const Vec3& direction) {
    const double b = inverseDeterminant * minkowski(point, direction),
                 c = inverseDeterminant * minkowski(direction, direction);
    return std::sqrt(std::max(0.0, b * b - c)) - b;
}

/// The Nesterov-Todd scaling: the symmetric W with W x = W^-1 z. It is kept by its axes, which stay exact when its
/// stretches differ by many orders of magnitude.
struct Scaling {
    Mat3 axes = kIdentity;
    Vec3 stretch;

    /// The matrix with these axes and other stretches, times `a`.
    [[nodiscard]] Vec3 times(const Vec3& stretches, const Vec3& a) const {
        return axes * scaled(stretches, axes.transposedTimes(a));
    }
};

inline Scaling nesterovTodd(const Vec3& x, double determinantX, const Vec3& z, double determinantZ) {
    const double sizeX = std::sqrt(determinantX), sizeZ = std::sqrt(determinantZ), overall = std::sqrt(sizeZ / sizeX);
    const Vec3 unitX = x / sizeX, unitZ = z / sizeZ;
    const Vec3 w = (unitZ + Vec3{unitX.x, -unitX.y, -unitX.z}) / std::sqrt(2 + 2 * dot(unitX, unitZ));
    const double side = offAxis(w), boost = w.x + side;
    const Vec3 toward = side > 1e-14 ? Vec3{0, w.y, w.z} / side : Vec3{0, 1, 0};
    constexpr double kHalfRoot = std::numbers::sqrt2 / 2;
    return {{{kHalfRoot * Vec3{1, toward.y, toward.z},
              kHalfRoot * Vec3{1, -toward.y, -toward.z},
              {0, -toward.z, toward.y}}},
            {overall * boost, overall / boost, overall}};
}

}  // namespace jostle::newton
