#pragma once

#include <cmath>

#include "engine/math/portable.h"

namespace jostle {

/// T is float, double or a SIMD batch.
template <class T>
struct Vector3 {
    T x{}, y{}, z{};

    JOSTLE_INLINE T& operator[](int i) { return i == 0 ? x : i == 1 ? y : z; }
    JOSTLE_INLINE const T& operator[](int i) const { return i == 0 ? x : i == 1 ? y : z; }

    JOSTLE_INLINE friend Vector3 operator+(const Vector3& a, const Vector3& b) {
        return {a.x + b.x, a.y + b.y, a.z + b.z};
    }
    JOSTLE_INLINE friend Vector3 operator-(const Vector3& a, const Vector3& b) {
        return {a.x - b.x, a.y - b.y, a.z - b.z};
    }
    JOSTLE_INLINE friend Vector3 operator-(const Vector3& a) { return {-a.x, -a.y, -a.z}; }
    JOSTLE_INLINE friend Vector3 operator*(const T& s, const Vector3& a) { return {s * a.x, s * a.y, s * a.z}; }
    JOSTLE_INLINE friend Vector3 operator/(const Vector3& a, const T& s) { return (T(1) / s) * a; }
    JOSTLE_INLINE Vector3& operator+=(const Vector3& b) { return *this = *this + b; }
    JOSTLE_INLINE Vector3& operator-=(const Vector3& b) { return *this = *this - b; }
    bool operator==(const Vector3&) const = default;
};

using Vec3 = Vector3<double>;
using Vec3f = Vector3<float>;

template <class To, class From>
JOSTLE_INLINE Vector3<To> cast(const Vector3<From>& a) {
    return {static_cast<To>(a.x), static_cast<To>(a.y), static_cast<To>(a.z)};
}

template <class T>
JOSTLE_INLINE T dot(const Vector3<T>& a, const Vector3<T>& b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

template <class T>
JOSTLE_INLINE Vector3<T> cross(const Vector3<T>& a, const Vector3<T>& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// Component by component.
template <class T>
JOSTLE_INLINE Vector3<T> scaled(const Vector3<T>& a, const Vector3<T>& b) {
    return {a.x * b.x, a.y * b.y, a.z * b.z};
}

template <class T>
JOSTLE_INLINE T squaredNorm(const Vector3<T>& a) {
    return dot(a, a);
}

template <class T>
JOSTLE_INLINE T norm(const Vector3<T>& a) {
    using std::sqrt;
    return sqrt(dot(a, a));
}

template <class T>
JOSTLE_INLINE Vector3<T> normalized(const Vector3<T>& a) {
    return a / norm(a);
}

JOSTLE_INLINE Vec3 absolute(const Vec3& a) { return {std::fabs(a.x), std::fabs(a.y), std::fabs(a.z)}; }

/// Stored by columns. As a rotation, its columns are the body's axes in the world frame.
template <class T>
struct Matrix3 {
    Vector3<T> column[3];

    JOSTLE_INLINE Vector3<T> operator*(const Vector3<T>& a) const {
        return a.x * column[0] + a.y * column[1] + a.z * column[2];
    }
    JOSTLE_INLINE Vector3<T> transposedTimes(const Vector3<T>& a) const {
        return {dot(column[0], a), dot(column[1], a), dot(column[2], a)};
    }
};

using Mat3 = Matrix3<double>;

inline constexpr Mat3 kIdentity{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

JOSTLE_INLINE Vec3 unitAlong(int axis) { return {axis == 0 ? 1.0 : 0.0, axis == 1 ? 1.0 : 0.0, axis == 2 ? 1.0 : 0.0}; }

template <class To, class From>
JOSTLE_INLINE Matrix3<To> cast(const Matrix3<From>& m) {
    return {{cast<To>(m.column[0]), cast<To>(m.column[1]), cast<To>(m.column[2])}};
}

JOSTLE_INLINE Mat3 symmetricInverse(const Mat3& m) {
    const Vec3* c = m.column;
    const double determinant = dot(c[0], cross(c[1], c[2]));
    return {{cross(c[1], c[2]) / determinant, cross(c[2], c[0]) / determinant, cross(c[0], c[1]) / determinant}};
}

}  // namespace jostle
