#pragma once

#include "engine/math/vector.h"

namespace jostle {

inline constexpr double kPi = 3.141592653589793;  // NOLINT(modernize-use-std-numbers): for CUDA too.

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

/// The angle from +x to (x, y), within +-pi. Like fromRotationVector(), it gives the same bits everywhere.
JOSTLE_PORTABLE double angleOf(double x, double y) {
    if (y == 0) return x < 0 ? kPi : 0;
    const double length = std::sqrt(x * x + y * y);
    double t = y / (length + std::fabs(x));  // The tangent of half the angle from the nearer end of the x axis.
    for (int i = 0; i < 3; ++i) t /= 1 + std::sqrt(1 + t * t);
    double series = 0;
    for (int n = 15; n > 0; n -= 2) series = 1.0 / n - t * t * series;
    return x < 0 ? std::copysign(kPi, y) - 16 * t * series : 16 * t * series;
}

/// Undoes fromRotationVector(), by the shorter way round.
JOSTLE_PORTABLE Vec3 toRotationVector(const Quat& q) {
    const double sine = norm(q.v);
    return sine > 0 ? std::copysign(2 * angleOf(std::fabs(q.w), sine) / sine, q.w) * q.v : Vec3{};
}

/// Undoes toMatrix().
JOSTLE_PORTABLE Quat toQuat(const Mat3& m) {
    const Vec3 &x = m.column[0], &y = m.column[1], &z = m.column[2];
    // Each is the answer times four times one of its components. The largest of those loses the fewest digits.
    if (x.x + y.y + z.z > 0) return normalized(Quat{1 + x.x + y.y + z.z, {y.z - z.y, z.x - x.z, x.y - y.x}});
    if (x.x >= y.y && x.x >= z.z) return normalized(Quat{y.z - z.y, {1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z}});
    if (y.y >= z.z) return normalized(Quat{z.x - x.z, {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y}});
    return normalized(Quat{x.y - y.x, {z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z}});
}

/// One frame in another. A body's pose is that of its mass frame in the world.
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

/// Frame C in frame A, from B in A and C in B.
JOSTLE_INLINE Pose operator*(const Pose& b_A, const Pose& c_B) {
    return {toWorld(b_A, c_B.position), b_A.orientation * c_B.orientation};
}

JOSTLE_INLINE Pose inverse(const Pose& pose) { return {toBody(pose, {}), conjugate(pose.orientation)}; }

/// Velocity of the centre of mass [m/s] and angular velocity [rad/s], both in the world frame.
struct Twist {
    Vec3 linear, angular;
};

/// Velocity of the material point at `arm_W` from the centre of mass.
JOSTLE_INLINE Vec3 pointVelocity(const Twist& twist, const Vec3& arm_W) {
    return twist.linear + cross(twist.angular, arm_W);
}

}  // namespace jostle
