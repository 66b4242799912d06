// One contact's step towards its conditions, for float, double, SIMD batches and CUDA alike.
#pragma once

#include <cmath>

#include "engine/math/scalar.h"
#include "engine/solver/sweep/packed.h"

namespace jostle::sweep {

/// From the entries of the symmetric 3x3 response. The round cone needs one step length for both tangents, or friction
/// would not oppose the slip; it takes the stiffer direction's.
template <class T>
JOSTLE_INLINE Response<T> makeResponse(Friction friction, const Vector3<T>& diagonal, const T& normalTangent1,
                                       const T& normalTangent2, const T& tangentTangent) {
    using std::sqrt;
    Vector3<T> k = diagonal;
    if (friction == Friction::Cone) {
        k.y = T(0.5F) * (diagonal.y + diagonal.z) +
              sqrt(T(0.25F) * square(diagonal.y - diagonal.z) + square(tangentTangent));
        k.z = k.y;
    }
    const T zero(0), one(1), tiny(1e-30F);
    return {k.x,
            k.y,
            k.z,
            select(k.x > tiny, one / larger(k.x, tiny), zero),
            select(k.y > tiny, one / larger(k.y, tiny), zero),
            select(k.z > tiny, one / larger(k.z, tiny), zero),
            normalTangent1,
            normalTangent2};
}

/// The change of a normal impulse that stops the contact from closing, and never pulls.
template <class T>
JOSTLE_INLINE T normalStep(const T& impulse, const T& speed, const T& mass) {
    return larger(-mass * speed, -impulse);
}

/// Moves (y, z) to the nearest point of the polygon's nearest side, and returns whether it lay outside. A contact that
/// slides ends at a corner: the direction that dissipates most.
template <class T>
JOSTLE_INLINE auto moveToPolygon(const Polygon& polygon, const T& radius, T& y, T& z) {
    const float turnY = square(polygon.apothem) - square(polygon.halfSide),
                turnZ = 2 * polygon.apothem * polygon.halfSide;
    float sideY = polygon.apothem, sideZ = polygon.halfSide;
    T outY(sideY), outZ(sideZ), reach = outY * y + outZ * z;
    for (int side = 1; side < polygon.corners; ++side) {
        const float nextY = turnY * sideY - turnZ * sideZ;
        sideZ = turnZ * sideY + turnY * sideZ;
        sideY = nextY;
        const T along = T(sideY) * y + T(sideZ) * z;
        const auto farther = along > reach;
        outY = select(farther, T(sideY), outY);
        outZ = select(farther, T(sideZ), outZ);
        reach = larger(along, reach);
    }
    const T apothem = T(polygon.apothem) * radius, halfSide = T(polygon.halfSide) * radius;
    const T across = clamped(outY * z - outZ * y, -halfSide, halfSide);
    y = apothem * outY - across * outZ;
    z = apothem * outZ + across * outY;
    return reach > apothem;
}

/// The change of the impulse (normal, tangent, tangent): first the normal, then friction within the new limit.
/// It is returned as a change because under a large load the sum would round it away.
template <Friction Law, class T>
JOSTLE_INLINE Vector3<T> contactStep(const Vector3<T>& impulse, const Vector3<T>& speed, const Response<T>& response,
                                     const T& friction, const Polygon& polygon = {}) {
    using std::sqrt;
    const T push = normalStep(impulse.x, speed.x, response.normalMass);
    if constexpr (Law == Friction::None) return {push, T(0), T(0)};
    const T limit = friction * (impulse.x + push);
    const T stick1 = -response.tangent1Mass * (speed.y + response.coupling1 * push);
    const T stick2 = -response.tangent2Mass * (speed.z + response.coupling2 * push);
    if constexpr (Law == Friction::TwoAxis) {
        return {push, clamped(stick1, -limit - impulse.y, limit - impulse.y),
                clamped(stick2, -limit - impulse.z, limit - impulse.z)};
    }
    const T wanted1 = impulse.y + stick1, wanted2 = impulse.z + stick2;
    if constexpr (Law == Friction::Polygon) {
        T y = wanted1, z = wanted2;
        const auto outside = moveToPolygon(polygon, limit, y, z);
        return {push, select(outside, y - impulse.y, stick1), select(outside, z - impulse.z, stick2)};
    }
    const T wanted = sqrt(square(wanted1) + square(wanted2));
    const auto slips = wanted > limit;
    const T share = limit / larger(wanted, T(1e-30F));
    return {push, select(slips, share * wanted1 - impulse.y, stick1),
            select(slips, share * wanted2 - impulse.z, stick2)};
}

/// The speeds that a step corrects. They are zero only where the contact meets its conditions.
template <class T>
JOSTLE_INLINE Vector3<T> wrongSpeeds(const Vector3<T>& step, const Response<T>& response) {
    return {response.normal * step.x, response.tangent1 * step.y, response.tangent2 * step.z};
}

}  // namespace jostle::sweep
