// What a triple of rows must obey, in the forms that the methods need.
#pragma once

#include <algorithm>

#include "engine/exact/triples.h"
#include "engine/solver/newton/lorentz_cone.h"

namespace jostle::exact {

using newton::offAxis;

/// The nearest point of the cone |r_T| <= friction r_N.
inline Vec3 projectOnCone(const Vec3& r, double friction) {
    const double side = offAxis(r);
    if (friction * side <= -r.x) return {};
    if (side <= friction * r.x) return r;
    const double normal = (r.x + friction * side) / (1 + friction * friction), share = friction * normal / side;
    return {normal, share * r.y, share * r.z};
}

/// Zero just where a contact obeys Signorini's and Coulomb's laws. De Saxcé's term, friction |u_T|, makes them a
/// complementarity of cones.
inline Vec3 coulombResidual(const Vec3& r, const Vec3& u, double friction) {
    return r - projectOnCone(r - u - Vec3{friction * offAxis(u), 0, 0}, friction);
}

struct Law {
    bool isContact = false;
    double friction = 0;
    Vec3 low, high;  ///< For a contact, those of a frictionless one.

    static Law ofContact(double friction) { return {true, friction, {}, {HUGE_VAL, 0, 0}}; }

    /// Otherwise the bounds say it all.
    [[nodiscard]] bool hasCone() const { return friction > 0; }

    [[nodiscard]] Vec3 project(const Vec3& r) const {
        if (hasCone()) return projectOnCone(r, friction);
        return {std::clamp(r.x, low.x, high.x), std::clamp(r.y, low.y, high.y), std::clamp(r.z, low.z, high.z)};
    }

    [[nodiscard]] Vec3 residual(const Vec3& r, const Vec3& u) const {
        if (hasCone()) return coulombResidual(r, u, friction);
        Vec3 wrong;
        for (int k = 0; k < 3; ++k) wrong[k] = std::clamp(u[k], r[k] - high[k], r[k] - low[k]);
        return wrong;
    }
};

}  // namespace jostle::exact
