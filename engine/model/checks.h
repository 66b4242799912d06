// What the functions that take in a body, a joint or an edit ask of its numbers.
#pragma once

#include "engine/base/require.h"
#include "engine/math/pose.h"

namespace jostle {

inline bool isFinite(const Vec3& a) { return std::isfinite(a.x + a.y + a.z); }
inline bool isFinite(const Twist& twist) { return isFinite(twist.linear) && isFinite(twist.angular); }
inline bool isAmount(double x) { return x >= 0 && std::isfinite(x); }

}  // namespace jostle
