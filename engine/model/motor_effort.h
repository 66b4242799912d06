#pragma once

#include <algorithm>
#include <limits>

#include "engine/model/joint.h"

namespace jostle {

/// What a joint's motor gave in the last step; of a ball joint's three parts, the largest.
inline double motorEffort(const JointState& state) {
    const Vec3& parts = state.motorEffort;
    return std::ranges::max({parts.x, parts.y, parts.z}, {}, [](double part) { return std::abs(part); });
}

/// The same as a share of its limit, from -1 to 1. Not a number for a motor that is off or has no limit.
inline double effortShare(const Joint& joint, const JointState& state) {
    const Motor& motor = joint.drive.motor;
    const bool limited = motor.mode != MotorMode::Off && motor.maxEffort > 0 && std::isfinite(motor.maxEffort);
    return limited ? motorEffort(state) / motor.maxEffort : std::numeric_limits<double>::quiet_NaN();
}

}  // namespace jostle
