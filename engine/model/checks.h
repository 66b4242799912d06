// What the functions that take in a body, a joint or an edit ask of its numbers.
#pragma once

#include "engine/base/require.h"
#include "engine/model/shape.h"

namespace jostle {

inline bool isFinite(const Vec3& a) { return std::isfinite(a.x + a.y + a.z); }
inline bool isFinite(const Twist& twist) { return isFinite(twist.linear) && isFinite(twist.angular); }
inline bool isAmount(double x) { return x >= 0 && std::isfinite(x); }

/// Of a length, a speed or gravity [m], [m/s], [m/s^2]. It is far beyond any scene, and what a step makes of it, such
/// as collision's eighth power, is still finite.
inline constexpr double kLargestMeasure = 1e12;

inline bool isInRange(double x) { return std::fabs(x) <= kLargestMeasure; }
inline bool isInRange(const Vec3& a) { return isInRange(a.x) && isInRange(a.y) && isInRange(a.z); }
inline bool isInRange(const Twist& twist) { return isInRange(twist.linear) && isInRange(twist.angular); }

inline void checkVelocity(const Twist& velocity) {
    require(isInRange(velocity), "the velocity must be finite, and at most 1e12");
}

inline void checkSize(const ShapeView& shape) {
    for (const double size : {shape.halfExtents.x, shape.halfExtents.y, shape.halfExtents.z, shape.radius}) {
        require(isAmount(size), "the shape's size must be finite, and cannot be negative");
        require(isInRange(size), "the shape's size must be at most 1e12 m");
    }
}

/// With its quaternion normalised.
inline Pose checkedPose(const Pose& pose) {
    const double size2 = pose.orientation.w * pose.orientation.w + squaredNorm(pose.orientation.v);
    require(isFinite(pose.position) && std::isfinite(size2), "a position and an orientation must be finite");
    require(isInRange(pose.position), "a position must be within 1e12 m of the origin");
    require(size2 > 0, "a quaternion of zeros is no orientation");
    return {pose.position, normalized(pose.orientation)};
}

}  // namespace jostle
