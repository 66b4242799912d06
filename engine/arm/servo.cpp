#include "engine/arm/servo.h"

#include <algorithm>

#include "engine/math/scalar.h"

namespace jostle {
namespace {

constexpr double kCruisingShare = 0.6, kFastestShare = 0.95;  ///< Of the speed limit.

/// Of the effort limit. A joint that gravity alone nearly overloads still plans with the latter.
constexpr double kPlannedEffortShare = 0.75, kLeastSpareShare = 0.05;

constexpr double kClosingRate = 12;    ///< Of the last bit of a move [1/s].
constexpr double kBrakingShare = 0.6;  ///< Of the acceleration limit, which may fall on the way.
constexpr double kArrived = 1e-9;

/// From which a joint can stop within `distance`: on a parabola, which ends in an exponential.
double approachSpeed(double distance, double braking, double rate) {
    const double knee = braking / rate;
    return 2 * braking * distance / (std::sqrt(2 * braking * distance + square(knee)) + knee);
}

}  // namespace

double cruisingSpeed(const ArmAxis& axis, double pace) {
    return std::min(kCruisingShare * pace, kFastestShare) * axis.topSpeed;
}

double spareEffort(double limit, double used) {
    return std::max(kPlannedEffortShare * limit - used, kLeastSpareShare * limit);
}

MotionLimits motionLimits(Linkage& linkage, const ArmState& arm) {
    const int n = linkage.size();
    const double pace = arm.command.pace;
    MotionLimits limits{JointValues(n), JointValues(n)};
    for (int i = 0; i < n; ++i) {
        limits.speeds[i] = cruisingSpeed(linkage.axis(i), pace);
        // A slow pace does not weaken the brakes, because it may be chosen at full speed.
        limits.accelerations[i] = std::max(pace, 1.0) * cruisingSpeed(linkage.axis(i), 1) / kRunUpTime;
    }
    const JointValues steady = linkage.efforts({arm.positions, arm.speeds, JointValues(n)});
    const JointValues weight = linkage.gravityEfforts();
    const std::vector<JointValues> mass = linkage.massMatrix();
    JointValues shares(n, 1);
    for (int i = 0; i < n; ++i) {
        const JointDrive& drive = linkage.drive(i);
        const double most = drive.motor.maxEffort;
        if (linkage.axis(i).leader >= 0 || most == HUGE_VAL || most == 0) continue;
        if (drive.spring.damping > 0) {
            const double room = spareEffort(most, std::fabs(weight[i]) + drive.friction);
            limits.speeds[i] = std::min(limits.speeds[i], room / (2 * drive.spring.damping));
        }
        if (linkage.axis(i).finger) continue;
        double worst = 0;
        for (const int j : linkage.limb()) worst += std::fabs(mass[i][j]) * limits.accelerations[j];
        for (const int j : linkage.limb()) {
            if (mass[i][j] != 0) shares[j] = std::min(shares[j], spareEffort(most, std::fabs(steady[i])) / worst);
        }
    }
    for (int i = 0; i < n; ++i) {
        limits.accelerations[i] *= shares[i];
        // Centrifugal efforts go with the square of the speed.
        limits.speeds[i] = std::min(limits.speeds[i], std::sqrt(limits.accelerations[i] * linkage.axis(i).scale));
    }
    return limits;
}

void approach(const Linkage& linkage, std::span<const int> axes, const JointValues& goal, const MotionLimits& limits,
              JointMotion& reference) {
    const double dt = linkage.model().dt, closing = std::min(kClosingRate, 0.25 / dt);
    JointValues &positions = reference.positions, &speeds = reference.speeds;
    const auto goalOf = [&](int i) { return clamped(goal[i], linkage.limits(i).low, linkage.limits(i).high); };
    const auto aheadOf = [&](int i) {
        return (linkage.axis(i).finger ? goal[i] : goalOf(i)) - positions[i] - dt * speeds[i];
    };
    double rate = closing;  // speed = rate * distance, for all of them
    for (const int i : axes) {
        const double distance = std::fabs(aheadOf(i));
        const double speed = approachSpeed(distance, kBrakingShare * limits.accelerations[i], closing);
        if (distance > kArrived) rate = std::min(rate, std::min(speed, limits.speeds[i]) / distance);
    }
    double hurry = 1;
    for (const int i : axes) {
        hurry = std::max(hurry, std::fabs(rate * aheadOf(i) - speeds[i]) / (dt * limits.accelerations[i]));
    }
    for (const int i : axes) {
        const double ahead = aheadOf(i), wanted = rate * ahead - speeds[i], most = dt * limits.accelerations[i];
        if (std::fabs(ahead) < kArrived && std::fabs(speeds[i]) < kArrived) {
            speeds[i] = 0;
            continue;
        }
        // They gain speed in step, but each brakes as hard as it needs to.
        const double change = wanted * speeds[i] < 0 ? clamped(wanted, -most, most) : wanted / hurry;
        positions[i] += dt * (speeds[i] + change / 2);
        speeds[i] += change;
    }
}

JointValues stoppingPlace(std::span<const int> axes, const ArmState& arm, const MotionLimits& limits) {
    JointValues place = arm.positions;
    for (const int i : axes) place[i] += arm.speeds[i] * std::fabs(arm.speeds[i]) / (2 * limits.accelerations[i]);
    return place;
}

void driveMotors(Linkage& linkage, const JointMotion& next, ArmState& arm, std::span<JointState> joints) {
    const double dt = linkage.model().dt;
    JointMotion mean{between(arm.positions, next.positions, 0.5), arm.speeds, arm.speeds};
    for (int i = 0; i < linkage.size(); ++i) {
        mean.speeds[i] = (next.positions[i] - arm.positions[i]) / dt;
        mean.accelerations[i] = (next.speeds[i] - arm.speeds[i]) / dt;
    }
    const JointValues efforts = linkage.efforts(mean);
    const JointValues spared = arm.command.compensateGravity ? JointValues(linkage.size()) : linkage.gravityEfforts();
    for (int i = 0; i < linkage.size(); ++i) {
        if (linkage.axis(i).leader >= 0) continue;
        const double acceleration = mean.accelerations[i], speed = mean.speeds[i] - acceleration * dt / 2;
        joints[linkage.robot().joints[i]].command = {true, arm.positions[i], speed, efforts[i] - spared[i],
                                                     acceleration};
    }
    arm.positions = linkage.geared(next.positions);
    arm.speeds = next.speeds;
}

}  // namespace jostle
