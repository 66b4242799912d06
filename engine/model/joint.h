#pragma once

#include <cmath>
#include <cstdint>

#include "engine/math/pose.h"
#include "engine/model/body_index.h"

namespace jostle {

enum class JointType : std::uint8_t { Ball, Hinge, Slider, Fixed, Distance, SphereOnSphere };

// A joint's *position* is a hinge's angle about its axis [rad], a slider's travel along it [m], or a distance joint's
// length [m]. Its *effort* is the torque [N m] or force [N] that goes with that. Both are b's, relative to a. Where a
// Vec3 holds one, it is x. A ball joint has all three: its position is the rotation vector in a's joint frame.

struct Limits {
    double low = -HUGE_VAL, high = HUGE_VAL;

    [[nodiscard]] JOSTLE_INLINE bool any() const { return low > -HUGE_VAL || high < HUGE_VAL; }
    bool operator==(const Limits&) const = default;
};

/// effort = -stiffness (position - rest) - damping speed. A ball joint rests at position 0.
struct Spring {
    double stiffness = 0, damping = 0, rest = 0;

    [[nodiscard]] JOSTLE_INLINE bool acts() const { return stiffness > 0 || damping > 0; }
    bool operator==(const Spring&) const = default;
};

enum class MotorMode : std::uint8_t { Off, Position, Velocity, Torque };

struct Motor {
    MotorMode mode = MotorMode::Off;
    Vec3 target;  ///< A position, a speed or an effort.
    double maxEffort = HUGE_VAL;
    double maxSpeed = HUGE_VAL;  ///< At which a position motor approaches its target.

    /// The gains of a position motor, effort = stiffness (target - position) - damping speed, and of a velocity motor,
    /// effort = damping (target - speed). With none, the motor uses whatever effort it needs, up to `maxEffort`.
    double stiffness = 0, damping = 0;

    bool operator==(const Motor&) const = default;
};

/// What restrains and drives the motion that a ball, hinge, slider or distance joint leaves free.
struct JointDrive {
    Limits limits;                 ///< Of the position. On a ball joint, of the twist about its axis, within +-pi.
    double swingLimit = HUGE_VAL;  ///< Of a ball joint: the largest angle between the two bodies' axes [rad].
    Spring spring;
    double friction = 0;  ///< The largest effort of dry friction.
    Motor motor;

    /// A distance joint is a rigid rod unless this holds.
    [[nodiscard]] JOSTLE_INLINE bool any() const {
        return limits.any() || swingLimit < HUGE_VAL || spring.acts() || friction > 0 || motor.mode != MotorMode::Off;
    }
    bool operator==(const JointDrive&) const = default;
};

/// Ties a hinge or slider of a tree to another: position - ratio * (the leader's position) stays within `range`.
/// A range of one value is a gear or a mimic joint, and a wider one a tendon with slack.
struct Coupling {
    int leader = -1;  ///< Its place among the joints; -1 for no coupling.
    double ratio = 1;
    Limits range{0, 0};
};

/// The part of a sphere-on-sphere joint that can change while running.
struct SpherePair {
    Vec3 centerA, centerB;  ///< Each in its body's frame [m].
    double radiusA = 0, radiusB = 0;
    bool rolling = true;
};

/// All that describes a joint, for adding one. Points and the axis are in the world frame, with the bodies in their
/// initial poses, where a ball joint's position is 0.
struct JointSpec {
    JointType type = JointType::Ball;
    BodyIndex a = kWorld, b = kWorld;
    Vec3 anchor{};       ///< Of a ball joint or a hinge, or a distance joint's on a.
    Vec3 anchorB{};      ///< A distance joint's on b.
    Vec3 axis{0, 0, 1};  ///< Of a hinge or a slider, or of a ball joint's limits. Any length but 0.
    JointDrive drive{};
    SpherePair spheres{};
    double position = 0;  ///< Of a hinge or a slider, in those poses.

    /// A ball, hinge, slider or fixed joint can be a coordinate of a tree, and then has no error at all. One that would
    /// close a loop stays a constraint.
    bool reduced = false;
    double armature = 0;  ///< In a tree: inertia of its own motion, such as a geared rotor's [kg m^2], [kg].
};

/// Anchors and frames are in each body's mass frame; for kWorld that is the world frame.
struct Joint {
    BodyIndex a = kWorld, b = kWorld;
    Vec3 anchorA, anchorB;  ///< On a sphere-on-sphere joint, the centres.
    JointType type = JointType::Ball;
    Quat frameA{}, frameB{};  ///< They coincide at position 0, and x is the axis. For spheres, the body frames.
    JointDrive drive{};
    double length = 0;  ///< Between the anchors of a rigid distance joint, or the spheres' centres [m].
    double radiusA = 0, radiusB = 0;
    bool rolling = false;
    bool reduced = false;
    double armature = 0;
    double startPosition = 0;
    Coupling coupling{};

    /// With one of its bodies. It keeps its place and its type, but has no drive, and both its ends are at that body's
    /// centre.
    bool removed = false;
};

/// What a controller asks of a hinge's or slider's position motor with gains, for one step and in place of its target:
///     effort = feedForward + stiffness (error of position) + damping (error of speed)
/// against a motion that starts the step at `target` and `speed`, and has a steady `acceleration`. The gains act
/// implicitly, and the sum is cut off at the effort limit.
struct MotorCommand {
    bool given = false;
    double target = 0, speed = 0, feedForward = 0, acceleration = 0;
};

inline constexpr int kMaxJointParts = 5;

/// What the solver keeps of a joint from step to step, and tells of the last one.
struct JointState {
    double angle = 0;  ///< A hinge's, with its whole turns [rad].

    Vec3 speed;  ///< Kept for a joint of a tree only.
    MotorCommand command;

    // Means over the step. Body a gets the opposite of the force and the torque, at the same point.
    Vec3 force;        ///< On b, world frame, at its anchor or at the spheres' contact point [N].
    Vec3 torque;       ///< On b, world frame, beside the moment of that force [N m].
    Vec3 motorEffort;  ///< The motor's part in them.

    bool saturated = false;  ///< In some substep, a position or velocity motor needed more than its effort limit.

    double motorWork = 0;  ///< Done on the bodies in the step [J].
    double loss = 0;       ///< Taken by friction, damping and hitting a limit in the step [J].

    Vec3f guesses[kMaxJointParts]{};  ///< Each part's three efforts in the last substep; the next solve's first guess.
};

}  // namespace jostle
