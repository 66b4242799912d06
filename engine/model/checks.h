// What the functions that take in a body, a joint or an edit ask of its numbers.
#pragma once

#include "engine/base/require.h"
#include "engine/model/shape.h"

namespace jostle {

inline bool isFinite(const Vec3& a) { return std::isfinite(a.x + a.y + a.z); }
inline bool isFinite(const Twist& twist) { return isFinite(twist.linear) && isFinite(twist.angular); }
inline bool isAmount(double x) { return x >= 0 && std::isfinite(x); }

inline void checkSize(const ShapeView& shape) {
    for (const double size : {shape.halfExtents.x, shape.halfExtents.y, shape.halfExtents.z, shape.radius}) {
        require(isAmount(size), "the shape's size must be finite, and cannot be negative");
        require(size < 1e30, "the shape's size must be under 1e30 m");  // Collision takes a length to the eighth power.
    }
}

/// With its quaternion normalised.
inline Pose checkedPose(const Pose& pose) {
    const double size2 = pose.orientation.w * pose.orientation.w + squaredNorm(pose.orientation.v);
    require(isFinite(pose.position) && std::isfinite(size2), "a position and an orientation must be finite");
    require(size2 > 0, "a quaternion of zeros is no orientation");
    return {pose.position, normalized(pose.orientation)};
}

}  // namespace jostle
