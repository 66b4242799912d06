// How a rigid body turns when no torque acts.
#pragma once

#include "engine/math/pose.h"
#include "engine/math/scalar.h"

namespace jostle {

/// All in the body's frame as it was at the start, but for `spin`, which is in its frame at the end.
struct FreeRotation {
    Vec3 spin;
    Quat rotation;
    Vec3 turn;  ///< The integral of the angular velocity, whole turns included [rad].
};

/// Euler's equations are w' = gain * (wy wz, wz wx, wx wy), in the body's frame.
JOSTLE_INLINE Vec3 gyroscopicGain(const Vec3& moments) {
    const auto [x, y, z] = moments;
    return Vec3{(y - z) * y * z, (z - x) * z * x, (x - y) * x * y} / (x * y * z);
}

JOSTLE_INLINE Vec3 spinRate(const Vec3& gain, const Vec3& w) { return scaled(gain, {w.y * w.z, w.z * w.x, w.x * w.y}); }

/// Euler's equations over `h` seconds, by the implicit midpoint rule, with the body turned by the
/// Cayley rotation of the mean spin. That pair keeps the energy and the angular momentum in the world exactly (Simo and
/// Wong 1991), as far as it is iterated: to a relative `tolerance`.
JOSTLE_PORTABLE FreeRotation coast(const Vec3& moments, const Vec3& spin_B, double h, double tolerance) {
    constexpr double kMostTurn = 0.25;  // In one part [rad]. Each iteration then gains a factor of 8.
    constexpr int kMostParts = 4096, kMostIterations = 24;
    const double wanted = norm(spin_B) * h / kMostTurn;
    if (!(wanted < kMostParts)) return {spin_B, fromRotationVector(h * spin_B), h * spin_B};
    const int parts = static_cast<int>(wanted) + 1;
    const double part = h / parts;
    const Vec3 gain = gyroscopicGain(moments);
    FreeRotation free{spin_B, {}, {}};
    for (int i = 0; i < parts; ++i) {
        // The time is stretched by tan(a / 2) / (a / 2), so that a steady spin turns by its exact angle a.
        const double speed2 = squaredNorm(free.spin), s = speed2 * part * part / 4;
        const double half = part / 2 * (1 + s * (1.0 / 3 + s * (2.0 / 15 + s * (17.0 / 315 + s * (62.0 / 2835)))));
        Vec3 middle = free.spin;
        for (int iteration = 0; iteration < kMostIterations; ++iteration) {
            const Vec3 last = middle;
            middle = free.spin + half * spinRate(gain, last);
            if (squaredNorm(middle - last) <= square(tolerance) * speed2) break;
        }
        free.turn += rotate(free.rotation, part * middle);
        free.rotation = normalized(free.rotation * Quat{1, half * middle});
        free.spin = 2.0 * middle - free.spin;
    }
    return free;
}

JOSTLE_INLINE bool isIsotropic(const Vec3& moments) { return moments.x == moments.y && moments.y == moments.z; }

}  // namespace jostle
