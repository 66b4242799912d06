// How a joint is divided into links of three rows.
#pragma once

#include <array>
#include <cstdint>

#include "engine/model/joint.h"

namespace jostle {

enum class JointPart : std::uint8_t {
    None,
    Point,     ///< Keeps the anchors together.
    Line,      ///< Keeps b's anchor on a's axis.
    Length,    ///< Keeps the anchors a distance apart, or within the upper limit.
    Align,     ///< Keeps the axes parallel.
    Lock,      ///< Forbids all turning.
    Rolling,   ///< Forbids two spheres to slip.
    Limits,    ///< Lower, upper and swing.
    Drive,     ///< Motor, friction and spring, along one coordinate.
    Coupling,  ///< To another coordinate of its tree.
    BallMotor,
    BallFriction,
    BallSpring,
};

/// Each keeps its place, and so its first guess in JointState, when others come and go.
JOSTLE_PORTABLE std::array<JointPart, kMaxJointParts> partsOf(const Joint& joint) {
    using enum JointPart;
    const JointDrive& drive = joint.drive;
    const auto when = [](bool present, JointPart part) { return present ? part : None; };
    const bool motor = drive.motor.mode != MotorMode::Off;
    const JointPart limits = when(drive.limits.any() || drive.swingLimit < HUGE_VAL, Limits);
    const JointPart driven = when(motor || drive.friction > 0 || drive.spring.acts(), Drive);
    const JointPart coupled = when(joint.coupling.leader >= 0, Coupling);
    switch (joint.type) {
        case JointType::Ball:
            return {Point, when(drive.spring.acts(), BallSpring), when(motor, BallMotor),
                    when(drive.friction > 0, BallFriction), limits};
        case JointType::Hinge: return {Point, Align, driven, limits, coupled};
        case JointType::Slider: return {Line, Lock, driven, limits, coupled};
        case JointType::Fixed: return {Point, Lock};
        case JointType::Distance: return {Length, None, driven, when(drive.limits.low > 0, Limits)};
        case JointType::SphereOnSphere: break;
    }
    return {Length, when(joint.rolling, Rolling)};
}

/// Whether the part forbids what its joint's type does. A joint of a tree needs none of those.
JOSTLE_PORTABLE bool holds(JointPart part) { return part != JointPart::None && part < JointPart::Limits; }

JOSTLE_PORTABLE void clearLoads(JointState& state) {
    state.force = state.torque = state.motorEffort = {};
    state.motorWork = state.loss = 0;
    state.saturated = false;
}

/// The place of the Drive part.
inline constexpr int kDrivePart = 2;

}  // namespace jostle
