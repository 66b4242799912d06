#pragma once

#include "engine/math/scalar.h"
#include "engine/math/vector.h"

namespace jostle {

/// A right-handed frame whose columns are the unit normal and two tangents. The normal +z gets the tangents x and y.
/// Turning the normal over only changes the tangents' signs (Duff et al. 2017, "Building an orthonormal basis").
template <class T>
JOSTLE_INLINE Matrix3<T> contactFrame(const Vector3<T>& n) {
    const T sign = select(n.z < T(0), T(-1), T(1));
    const T a = T(-1) / (sign + n.z), b = n.x * n.y * a;
    return {{n, {T(1) + sign * n.x * n.x * a, sign * b, -sign * n.x}, {b, sign + n.y * n.y * a, -n.y}}};
}

}  // namespace jostle
