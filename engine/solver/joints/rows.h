// Constraints between two rigid bodies in physical terms, before they are scaled and packed for the sweeps.
#pragma once

#include <array>
#include <cstdint>

#include "engine/math/pose.h"

namespace jostle {

/// Where a row's work is booked, and whether the row forbids motion.
enum class RowRole : std::uint8_t {
    Holds,   ///< It forbids a motion and does no work.
    Brakes,  ///< It forbids a motion as far as it can, and its work is a loss.
    Motor,
    Spring,  ///< Its damper's work is a loss.
    Aids,    ///< It stands for a stiffness that is too fast for the substep.
};

/// One scalar constraint. Its rate is in m/s or rad/s, and its effort in N or N m. Between its bounds it makes
///     rate + curve + offset + compliance * effort * h = 0
/// where the rate is that of the bodies' travel over the substep. All vectors are in the world frame.
struct RigidRow {
    /// rate = linear . (vB - vA) + turnB . wB - turnA . wA
    Vec3 linear, turnA, turnB;

    /// Makes the rate a speed [m], so that one tolerance serves all rows: 1 for a linear row, 0 for an unused one.
    double lever = 0;

    double curve = 0;  ///< What the turning of the row itself adds to the coordinate's mean rate.
    double offset = 0, compliance = 0;
    double low = -HUGE_VAL, high = HUGE_VAL;
    RowRole role = RowRole::Holds;

    [[nodiscard]] JOSTLE_PORTABLE double rate(const Twist& a, const Twist& b) const {
        return dot(linear, b.linear - a.linear) + dot(turnB, b.angular) - dot(turnA, a.angular);
    }
};

JOSTLE_PORTABLE RigidRow linearRow(const Vec3& direction, const Vec3& armA, const Vec3& armB) {
    return {direction, cross(armA, direction), cross(armB, direction), 1};
}

JOSTLE_PORTABLE RigidRow angularRow(const Vec3& axis, double lever) { return {{}, axis, axis, lever}; }

/// One link's rows.
struct RigidRows {
    std::array<RigidRow, 3> rows;

    /// The first guess is kept as this times the efforts, so that rows which change direction can find it again.
    Mat3 guessFrame = kIdentity;

    /// The rows measure, along the columns of `arcFrame`, how the tips of two arms move. The solver follows the arcs on
    /// which those swing. Both arms are zero for other rows.
    Vec3 arcA, arcB;
    Mat3 arcFrame{};

    /// If not 0, row 0 is the length of a rod this long [m], and the others are its sideways motion.
    double rodLength = 0;

    Vec3 armB;  ///< From b's centre of mass to the point at which the load is reported.
};

/// One of the two bodies at the start of a substep. The world is a body at the origin. Nothing moves in a projection.
struct RigidEnd {
    Pose pose;
    Twist before;  ///< The velocity that it came with.
    Twist travel;  ///< Its mean velocity over the substep, if no constraint acts.
};

}  // namespace jostle
