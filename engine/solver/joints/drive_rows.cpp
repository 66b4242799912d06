#include "engine/solver/joints/drive_rows.h"

#include <algorithm>

#include "engine/math/contact_frame.h"
#include "engine/model/joint_geometry.h"
#include "engine/solver/joints/friction_rows.h"

namespace jostle {
namespace {

/// A position motor without gains closes its error at this rate [1/s], or by half in each substep if that is slower.
constexpr double kServoRate = 20;

/// A pass undoes at most this much of an angle beyond its limit [rad].
constexpr double kMostTurnUndone = 0.1;

/// A coupling closes a larger error than this [m] no faster.
constexpr double kMostCouplingError = 0.02;

/// The free coordinate of a hinge, slider or distance joint, or a ball joint's twist.
struct Coordinate {
    RigidRow row;
    double position = 0;
};

JOSTLE_PORTABLE Vec3 centripetal(const Vec3& spin, const Vec3& arm) { return cross(spin, cross(spin, arm)); }

JOSTLE_PORTABLE RigidRow rowAlong(const JointView& view, const Vec3& direction, const Vec3& armA) {
    RigidRow row = linearRow(direction, armA, view.armB);
    if (view.isCoordinate) return row;
    const Vec3 swing = centripetal(view.b.travel.angular, view.armB) - centripetal(view.a.travel.angular, armA);
    row.curve = view.pass.h / 2 * dot(direction, swing);
    return row;
}

JOSTLE_PORTABLE Coordinate lengthOf(const JointView& view) {
    const Vec3 direction = view.direction();
    Coordinate length{rowAlong(view, direction, view.armA), norm(view.offset)};
    const Vec3 velocity = pointVelocity(view.b.before, view.armB) - pointVelocity(view.a.before, view.armA);
    const double h = view.pass.h, sideways = h * norm(cross(direction, velocity));
    length.row.curve += (std::sqrt(square(length.position) + square(sideways)) - length.position) / h;
    return length;
}

JOSTLE_PORTABLE Coordinate coordinateOf(const JointView& view) {
    const Vec3& axis = view.axesA.column[0];
    switch (view.joint.type) {
        case JointType::Slider: return {rowAlong(view, axis, view.armA + view.offset), dot(axis, view.offset)};
        case JointType::Distance: return lengthOf(view);
        case JointType::Ball: {
            // The twist has no meaning where the axes are opposite.
            const Vec3 between = (axis + view.axisB) / larger(1 + dot(axis, view.axisB), 0.01);
            return {angularRow(between, view.lever), limitedTwist(view.joint.drive.limits, view.turn)};
        }
        default: return {angularRow(axis, view.lever), unwrapped(twistOf(view.turn), view.state.angle)};
    }
}

JOSTLE_PORTABLE double giveOf(const JointView& view, const RigidRow& row) {
    return row.linear == Vec3{} ? view.angularGive : view.linearGive;
}

/// Newmark's rule: the force is taken at (q_before + 2 q + q_after) / 4. It is stable at any stiffness and, unlike
/// implicit Euler, takes no energy. The damper is implicit.
JOSTLE_PORTABLE RigidRow springRow(const JointView& view, RigidRow row, double stretch) {
    const auto& [stiffness, damping, rest] = view.joint.drive.spring;
    const double h = view.pass.h, lag = stiffness * h / 4, before = row.rate(view.a.before, view.b.before) - row.curve;
    row.offset = (stiffness * stretch - lag * before) / (lag + damping);
    row.compliance = 1 / (h * (lag + damping));
    row.role = RowRole::Spring;
    return row;
}

/// `goal` is the effort, the speed, or the position's error, by the motor's mode. Gains act implicitly.
JOSTLE_PORTABLE RigidRow motorRow(const JointView& view, RigidRow row, double goal) {
    const Motor& motor = view.joint.drive.motor;
    const double h = view.pass.h;
    row.role = RowRole::Motor;
    row.low = -motor.maxEffort;
    row.high = motor.maxEffort;
    if (motor.mode == MotorMode::Torque) {
        row.low = row.high = clamped(goal, row.low, row.high);
        return row;
    }
    const bool positions = motor.mode == MotorMode::Position;
    const double gain = motor.damping + (positions ? h * motor.stiffness : 0);
    const double rate = gain > 0 ? motor.stiffness / gain : smaller(kServoRate, 0.5 / h);
    row.offset = -(positions ? clamped(rate * goal, -motor.maxSpeed, motor.maxSpeed) : goal);
    if (gain > 0) {
        row.compliance = 1 / (h * gain);
    } else if (motor.maxEffort == HUGE_VAL) {
        row.compliance = kSpeedRowGiveShare * giveOf(view, row);
    }
    return row;
}

JOSTLE_PORTABLE RigidRow commandedRow(const JointView& view, RigidRow row, double position) {
    const Motor& motor = view.joint.drive.motor;
    const auto& [given, target, speed, feedForward, acceleration] = view.state.command;
    const double t = view.elapsed, h = view.pass.h;
    row = motorRow(view, row, target + t * (speed + acceleration * t / 2) - position);
    row.offset -= speed + acceleration * (t + h / 2) +
                  h * row.compliance * (motor.stiffness + motor.damping > 0 ? feedForward : 0);
    return row;
}

JOSTLE_PORTABLE RigidRows axisDriveRows(const JointView& view) {
    const JointDrive& drive = view.joint.drive;
    const auto [row, position] = coordinateOf(view);
    RigidRows link;
    if (const Motor& motor = drive.motor; motor.mode != MotorMode::Off) {
        const bool positions = motor.mode == MotorMode::Position;
        link.rows[0] = positions && view.state.command.given
                           ? commandedRow(view, row, position)
                           : motorRow(view, row, motor.target.x - (positions ? position : 0));
        if (motor.maxEffort == HUGE_VAL && motor.stiffness == 0 && motor.damping == 0) {
            // Nothing could stop it, so it stops at the limits by itself.
            const double share = view.pass.jointShare / view.pass.h;
            const auto most = [&](double gap) { return gap > 0 ? gap / view.pass.h : share * gap; };
            link.rows[0].offset =
                clamped(link.rows[0].offset, -most(drive.limits.high - position), most(position - drive.limits.low));
        }
    }
    if (drive.friction > 0) link.rows[1] = brakeRow(row, drive.friction);
    if (drive.spring.acts()) link.rows[2] = springRow(view, row, position - drive.spring.rest);
    return link;
}

JOSTLE_PORTABLE RigidRows ballFrictionRows(const JointView& view, const Vec3& lastTorque) {
    const Slip slip{view.b.before.angular - view.a.before.angular, view.b.travel.angular - view.a.travel.angular,
                    lastTorque, view.joint.drive.friction, view.pass.h};
    RigidRows link;
    link.guessFrame = contactFrame(slip.direction(view.axesA.column[0]));
    for (int k = 0; k < 3; ++k) link.rows[k] = slip.row(link.guessFrame.column[k], view.lever, k > 0);
    return link;
}

}  // namespace

JOSTLE_OUT_OF_LINE RigidRow limitRow(const JointView& view, RigidRow row, double gap, double side, double lastEffort) {
    double allowance = view.pass.limitLaw.allowance(gap * row.lever, lastEffort != 0) / row.lever;
    if (row.linear == Vec3{}) allowance = larger(allowance, -kMostTurnUndone);
    row.offset = side * allowance / view.pass.h;
    if (view.joint.type == JointType::Distance)
        row.compliance = view.linearGive;  // Ropes can be taut against each other.
    (side > 0 ? row.low : row.high) = 0;
    row.role = RowRole::Brakes;
    return row;
}

JOSTLE_OUT_OF_LINE RigidRows limitRows(const JointView& view, const Vec3f& lastEfforts) {
    const JointDrive& drive = view.joint.drive;
    const auto [row, position] = coordinateOf(view);
    RigidRows link;
    if (drive.limits.low > -HUGE_VAL) link.rows[0] = limitRow(view, row, position - drive.limits.low, 1, lastEfforts.x);
    if (drive.limits.high < HUGE_VAL && view.joint.type != JointType::Distance) {
        link.rows[1] = limitRow(view, row, drive.limits.high - position, -1, lastEfforts.y);
    }
    if (drive.swingLimit < kPi) {
        // About the axis that the swing has half way through the substep, so that sliding along the cone follows it.
        const Vec3& axis = view.axesA.column[0];
        const Vec3 spin = view.b.before.angular - view.a.before.angular;
        const Vec3 tilt = cross(axis, view.axisB + view.pass.h / 2 * cross(spin, view.axisB));
        if (squaredNorm(tilt) > 0) {
            const double gap = drive.swingLimit - swingOf(view.turn);
            link.rows[2] = limitRow(view, angularRow(normalized(tilt), view.lever), gap, -1, lastEfforts.z);
        }
    }
    return link;
}

JOSTLE_OUT_OF_LINE RigidRows couplingRows(const JointView& view, const Vec3f& lastEfforts) {
    const auto& [leader, ratio, range] = view.joint.coupling;
    auto [row, position] = coordinateOf(view);
    position -= ratio * view.leaderPosition;
    row.compliance = giveOf(view, row);  // It may contradict the joints' limits.
    RigidRows link;
    if (range.low == range.high) {
        const double most = kMostCouplingError / row.lever;
        row.offset = view.pass.jointShare * clamped(position - range.low, -most, most) / view.pass.h;
        link.rows[0] = row;
        return link;
    }
    if (range.low > -HUGE_VAL) link.rows[0] = limitRow(view, row, position - range.low, 1, lastEfforts.x);
    if (range.high < HUGE_VAL) link.rows[1] = limitRow(view, row, range.high - position, -1, lastEfforts.y);
    return link;
}

JOSTLE_OUT_OF_LINE RigidRows driveRows(const JointView& view, int part) {
    const JointPart kind = partsOf(view.joint)[part];
    if (kind == JointPart::Drive) return axisDriveRows(view);
    if (kind == JointPart::BallFriction) return ballFrictionRows(view, cast<double>(view.state.guesses[part]));

    const Motor& motor = view.joint.drive.motor;
    Vec3 goal = motor.target;
    if (kind == JointPart::BallSpring) {
        goal = toRotationVector(view.turn);
    } else if (motor.mode == MotorMode::Position) {
        goal = toRotationVector(fromRotationVector(motor.target) * conjugate(view.turn));
    }
    RigidRows link;
    for (int k = 0; k < 3; ++k) {
        const RigidRow row = angularRow(view.axesA.column[k], view.lever);
        link.rows[k] = kind == JointPart::BallSpring ? springRow(view, row, goal[k]) : motorRow(view, row, goal[k]);
    }
    return link;
}

}  // namespace jostle
