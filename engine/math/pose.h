#pragma once

#include "engine/math/vector.h"

namespace jostle {

struct Quat {
    double w = 1;
    Vec3 v;
};

JOSTLE_INLINE Quat operator*(const Quat& a, const Quat& b) {
    return {a.w * b.w - dot(a.v, b.v), a.w * b.v + b.w * a.v + cross(a.v, b.v)};
}

JOSTLE_INLINE Quat normalized(const Quat& q) {
    const double scale = 1 / std::sqrt(q.w * q.w + dot(q.v, q.v));
    return {scale * q.w, scale * q.v};
}

JOSTLE_INLINE Quat conjugate(const Quat& q) { return {q.w, -q.v}; }

JOSTLE_INLINE Vec3 rotate(const Quat& q, const Vec3& a) { return a + 2.0 * cross(q.v, cross(q.v, a) + q.w * a); }

JOSTLE_INLINE Mat3 toMatrix(const Quat& q) {
    const double w = q.w, x = q.v.x, y = q.v.y, z = q.v.z;
    return {{{1 - 2 * (y * y + z * z), 2 * (x * y + w * z), 2 * (x * z - w * y)},
             {2 * (x * y - w * z), 1 - 2 * (x * x + z * z), 2 * (y * z + w * x)},
             {2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y)}}};
}

/// The rotation by |angle| radians about `angle`. A series and repeated squaring stand in for sin and cos, whose
/// last bit differs between C libraries.
JOSTLE_PORTABLE Quat fromRotationVector(const Vec3& angle) {
    Vec3 half = 0.5 * angle;
    int doublings = 0;
    for (; squaredNorm(half) > 0.01 && doublings < 64; ++doublings) half = 0.5 * half;
    const double s = squaredNorm(half);
    Quat q{1 - s * (1.0 / 2 - s * (1.0 / 24 - s * (1.0 / 720 - s * (1.0 / 40320)))),
           (1 - s * (1.0 / 6 - s * (1.0 / 120 - s * (1.0 / 5040 - s * (1.0 / 362880))))) * half};
    for (; doublings > 0; --doublings) q = q * q;
    return q;
}

/// A body frame in the world. Its origin is the centre of mass and its axes are the principal axes.
struct Pose {
    Vec3 position;
    Quat orientation;
};

JOSTLE_INLINE Vec3 toWorld(const Pose& pose, const Vec3& point_B) {
    return pose.position + rotate(pose.orientation, point_B);
}

JOSTLE_INLINE Vec3 toBody(const Pose& pose, const Vec3& point_W) {
    return rotate(conjugate(pose.orientation), point_W - pose.position);
}

/// Velocity of the centre of mass [m/s] and angular velocity [rad/s], both in the world frame.
struct Twist {
    Vec3 linear, angular;
};

/// Velocity of the material point at `arm_W` from the centre of mass.
JOSTLE_INLINE Vec3 pointVelocity(const Twist& twist, const Vec3& arm_W) {
    return twist.linear + cross(twist.angular, arm_W);
}

}  // namespace jostle
