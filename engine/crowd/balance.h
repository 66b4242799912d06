// What a person's legs and trunk do. The soles have no friction: the drive force stands for the feet's grip.
#pragma once

#include "engine/crowd/grid.h"
#include "engine/model/inertia.h"

namespace jostle::crowd {

inline constexpr double kRelaxationTime = 0.4;  ///< Of the velocity, towards the chosen one [s].
inline constexpr double kMostDrive = 6;         ///< The grip of a shoe [N/kg].
inline constexpr double kUprightRate = 14;      ///< Of a critically damped spring [rad/s].
inline constexpr double kMostTorque = 9;        ///< Enough to get up from the ground [N m/kg].
inline constexpr double kSpinTime = 0.1;        ///< In which a spin about the body's axis dies away [s].

struct Stance {
    Inertia inertia;
    double leg = 0;  ///< From the centre of mass to the centre of a cap [m].
    Vec3 axis;       ///< Of the body, towards the crown.
    Twist velocity;
    Vec3 gravity;
    Vec3 footing;  ///< The normal of what the person stands on; zero in the air.
};

/// The bounded drive force, which is level, and the bounded upright torque. Both are stable at any `dt`.
JOSTLE_PORTABLE Wrench loadOn(const Stance& stance, const Vec3f& chosen, double dt) {
    const Vec3 &axis = stance.axis, &spin = stance.velocity.angular;
    const double mass = stance.inertia.mass;

    // Device code can only refer to a copy of a constant.
    const double relaxation = larger(double{kRelaxationTime}, dt), spinTime = larger(double{kSpinTime}, dt);

    // The ground's push leans with the slope, and would tip a leaning body further.
    Vec3 drive, support;
    if (stance.footing.z > 0) {
        support = larger(-stance.gravity.z, 0.0) / stance.footing.z * stance.footing;
        drive = level((cast<double>(chosen) - stance.velocity.linear) / relaxation - support - stance.gravity);
    }
    const Vec3 tipping = mass * cross((axis.z > 0 ? -stance.leg : stance.leg) * axis, support);

    Vec3 lean = cross(axis, Vec3{0, 0, 1});
    if (axis.z < 0) lean = squaredNorm(lean) > 0 ? normalized(lean) : Vec3{1, 0, 0};
    const double rate = smaller(double{kUprightRate}, 0.4 / dt);
    const Vec3 twirl = dot(spin, axis) * axis;
    const Vec3 torque = stance.inertia.moments.x * rate * (rate * lean - 2.0 * (spin - twirl)) -
                        stance.inertia.moments.z / spinTime * twirl - tipping;
    return {mass * limited(drive, kMostDrive), limited(torque, mass * kMostTorque)};
}

}  // namespace jostle::crowd
