// A joint's coordinates, which the solver and the readings share.
#pragma once

#include "engine/math/scalar.h"
#include "engine/model/joint.h"

namespace jostle {

/// `turn` is always b's joint frame in a's. This is its part about the x axis, within +-pi [rad].
JOSTLE_INLINE double twistOf(const Quat& turn) {
    return 2 * angleOf(std::fabs(turn.w), turn.w < 0 ? -turn.v.x : turn.v.x);
}

/// The angle between the two x axes [rad].
JOSTLE_INLINE double swingOf(const Quat& turn) {
    return 2 * angleOf(std::sqrt(square(turn.w) + square(turn.v.x)), std::sqrt(square(turn.v.y) + square(turn.v.z)));
}

/// `angle` plus the whole turns that bring it nearest to `near`.
JOSTLE_INLINE double unwrapped(double angle, double near) {
    return angle + 2 * kPi * std::floor((near - angle) / (2 * kPi) + 0.5);
}

JOSTLE_INLINE double beyond(const Limits& range, double position) {
    return larger(0.0, larger(range.low - position, position - range.high));
}

/// The lengths that a distance or sphere-on-sphere joint allows.
JOSTLE_INLINE Limits lengthRange(const Joint& joint) {
    return joint.drive.any() ? joint.drive.limits : Limits{joint.length, joint.length};
}

/// A ball joint's twist, counted from the middle of its limits so that it does not jump near them.
JOSTLE_INLINE double limitedTwist(const Limits& limits, const Quat& turn) {
    return limits.any() ? unwrapped(twistOf(turn), (limits.low + limits.high) / 2) : twistOf(turn);
}

}  // namespace jostle
