// What bodies may do within the next step, which decides the speculative contacts that they need.
#pragma once

#include "engine/collision/manifold.h"

namespace jostle {

/// A body's motion over one step at its present velocity, in the world frame.
struct Travel {
    Vec3 shift;            ///< [m]
    Vec3 turn;             ///< [rad]; without the part that leaves the core where it is.
    double distance = 0;   ///< The length of `shift`.
    double arm = 0;        ///< No point of the core is farther from the centre of mass [m].
    double radius = 0;     ///< Nor of the surface; infinite unless the shape is a solid [m].
    double byTurning = 0;  ///< The most that `turn` moves a point of the core [m].

    [[nodiscard]] JOSTLE_INLINE double farthest() const { return distance + byTurning; }
};

/// `massCentre` is in the shape's frame.
JOSTLE_INLINE Travel travelOf(const Collider& collider, const Vec3& massCentre, const Twist& velocity, double dt) {
    const Vec3 shift = dt * velocity.linear, &axis = collider.rotation.column[2];
    Vec3 turn = dt * velocity.angular;
    const bool onAxis = massCentre.x == 0 && massCentre.y == 0;
    const ShapeType type = collider.shape.type;
    if (onAxis && (type == ShapeType::Capsule || type == ShapeType::Cylinder)) turn -= dot(turn, axis) * axis;
    const double arm = norm(absolute(collider.shape.center - massCentre) + collider.shape.halfExtents);
    const double chord = smaller(norm(turn), 2.0);  // None exceeds two radii.
    return {shift,      turn, norm(shift), arm, collider.shape.isSolid() ? arm + collider.shape.radius : HUGE_VAL,
            chord * arm};
}

/// By how much the gap between two bodies can shrink [m]. Either may be stopped within the step, so bodies that move
/// together count too.
JOSTLE_INLINE double mostClosing(const Travel& a, const Travel& b) {
    return larger(larger(a.distance, b.distance), norm(b.shift - a.shift)) + a.byTurning + b.byTurning;
}

/// Between shapes of many pieces, contacts are made only this far ahead [m]. A pair that goes farther is swept.
JOSTLE_INLINE double lookAhead(const Travel& a, const Travel& b) { return 4 * smaller(a.radius, b.radius); }

struct MovingPair {
    const Collider &a, &b;
    const Travel &travelA, &travelB;
    double graze;  ///< An overlap this small counts as none [m].

    /// Whether a plane across the unit `axis` parts the bodies from the start of the step to its end.
    [[nodiscard]] JOSTLE_INLINE bool stayApartAlong(const Vec3& axis) const {
        const auto middle = [](const Collider& body) { return body.position + body.rotation * body.shape.center; };
        const auto extent = [&](const Collider& body) {
            return dot(absolute(body.rotation.transposedTimes(axis)), body.shape.halfExtents) + body.shape.radius;
        };
        const double offset = dot(axis, middle(b) - middle(a)), gap = std::fabs(offset) - extent(a) - extent(b);
        if (gap < -graze) return false;
        const double byTurning =
            norm(cross(travelA.turn, axis)) * travelA.arm + norm(cross(travelB.turn, axis)) * travelB.arm;
        return gap + signOf(offset) * dot(axis, travelB.shift - travelA.shift) - byTurning >= -graze;
    }

    /// Whether the bodies will miss each other, though they cross the plane of a contact with this `normal`. That
    /// contact would stop them in mid-air.
    [[nodiscard]] JOSTLE_PORTABLE bool passBy(const Vec3& normal) const {
        const auto endless = [](const Collider& body) {
            return body.shape.type == ShapeType::Plane || body.shape.type == ShapeType::HeightField;
        };
        if (endless(a) || endless(b)) return false;
        const Vec3 path = travelB.shift - travelA.shift, aside = cross(path, cross(normal, path));
        if (squaredNorm(aside) > 0 && stayApartAlong(normalized(aside))) return true;
        for (int k = 0; k < 3; ++k) {
            if (a.shape.type == ShapeType::Box && stayApartAlong(a.rotation.column[k])) return true;
            if (b.shape.type == ShapeType::Box && stayApartAlong(b.rotation.column[k])) return true;
        }
        return false;
    }
};

}  // namespace jostle
