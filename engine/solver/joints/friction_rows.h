// Dry friction against turning: in a joint, and between two bodies that roll on each other.
#pragma once

#include "engine/solver/joints/rows.h"
#include "engine/solver/problem.h"

namespace jostle {

/// Stops a coordinate with an effort of up to `most`.
JOSTLE_PORTABLE RigidRow brakeRow(RigidRow row, double most) {
    row.low = -most;
    row.high = most;
    row.role = RowRole::Brakes;
    return row;
}

/// Friction that is the same in all directions, made of bounded rows. One row lies along the slip. Across it, the law
/// torque = -most * spin / |spin| is to first order a damper, which stiffens to rigid as the slip stops.
struct Slip {
    Vec3 before, free;  ///< The relative spin before the substep, and over it if nothing acts [rad/s].
    Vec3 lastTorque;
    double most = 0;  ///< [N m]
    double h = 0;

    /// Of the slip, or of the torque that prevents it.
    [[nodiscard]] JOSTLE_OUT_OF_LINE Vec3 direction(const Vec3& otherwise) const;

    [[nodiscard]] JOSTLE_OUT_OF_LINE RigidRow row(const Vec3& axis, double lever, bool across) const;
};

/// Row 0 resists spinning and the others rolling. Their bounds follow the normal force of the substep before.
JOSTLE_OUT_OF_LINE RigidRows resistanceRows(const Resistance& resistance, std::span<const Contact> contacts,
                                            const RigidEnd& a, const RigidEnd& b, double lever, double h);

}  // namespace jostle
