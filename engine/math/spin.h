#pragma once

#include "engine/math/pose.h"

namespace jostle {

/// Whether two bodies turn as one, as a hand and what it holds do: their spins differ by under a tenth.
JOSTLE_INLINE bool spinAlike(const Vec3& a, const Vec3& b) { return squaredNorm(a - b) < 0.1 * 0.1 * squaredNorm(a); }

/// For the tip of an arm that turns for `h` seconds: its mean velocity along the chord, less that along the tangent.
JOSTLE_INLINE Vec3 chordLessTangent(const Vec3& spin, const Vec3& arm, double h) {
    return (rotate(fromRotationVector(h * spin), arm) - arm) / h - cross(spin, arm);
}

}  // namespace jostle
