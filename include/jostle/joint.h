// A joint's *position* is a hinge's angle [rad], a slider's travel or a distance joint's length [m]. Its *effort* is
// the torque [N m] or force [N] that goes with that. Both are b's, relative to a.
#pragma once

#include <jostle/body.h>

namespace jostle::v1 {

enum class JointId : std::int32_t {};

enum class JointType : std::uint8_t { Ball, Hinge, Slider, Fixed, Distance };

enum class MotorMode : std::uint8_t { Off, Position, Speed, Effort };

/// Of a hinge, a slider or a distance joint.
struct Motor {
    MotorMode mode = MotorMode::Off;
    double target = 0;  ///< A position, a speed or an effort.
    double maxEffort = kUnlimited;
    double maxSpeed = kUnlimited;  ///< At which a position motor approaches its target.

    /// effort = stiffness (target - position) - damping speed, or for a speed motor damping (target - speed).
    /// With neither, the motor uses whatever effort it needs, up to `maxEffort`.
    double stiffness = 0, damping = 0;
};

/// Points and the axis are in the world frame, with the bodies where they are when it is added. There a hinge's or
/// slider's position is 0. The two bodies no longer collide.
struct JointDesc {
    JointType type = JointType::Ball;
    BodyId a = kWorld, b = kWorld;
    Vec3 anchor{};       ///< Of a ball joint or a hinge, or a distance joint's on a.
    Vec3 axis{0, 0, 1};  ///< Of a hinge or a slider, or of a ball joint's limits.
    Vec3 anchorB{};      ///< A distance joint's on b. It is a rigid rod unless it has a limit, a spring or the like.

    double low = -kUnlimited, high = kUnlimited;  ///< Of the position, or of a ball joint's twist about its axis.
    double swingLimit = kUnlimited;               ///< Of a ball joint: the largest angle between the bodies' axes.

    double stiffness = 0, damping = 0, rest = 0;  ///< A spring: effort = stiffness (rest - position) - damping speed.
    double friction = 0;                          ///< The largest effort of dry friction.
    Motor motor{};

    /// It is a coordinate of a tree, as a robot's joints are, and so cannot open at all. Not for a distance joint.
    bool reduced = false;

    std::string name{};
};

struct JointState {
    double position = 0, speed = 0;  ///< 0 unless it is a hinge, a slider or a distance joint.

    // Means over the last step. Body a gets the opposite.
    Vec3 force{};            ///< On b at its anchor, in the world frame [N].
    Vec3 torque{};           ///< On b, beside the moment of that force [N m].
    double motorEffort = 0;  ///< The motor's part in them.
    bool saturated = false;  ///< The motor needed more than its largest effort.
};

}  // namespace jostle::v1
