#include "engine/arm/trajectory.h"

#include <algorithm>

#include "engine/arm/servo.h"
#include "engine/math/scalar.h"

namespace jostle {
namespace {

constexpr double kKnotInterval = 0.1;  ///< At a pace of 1 [s].
constexpr double kCarefulSpeed = 0.2;  ///< Of the tool, in reaches a second.
constexpr double kSlowest = 20;        ///< An arm that is too weak for a move at any speed is not slowed more.

/// When the arm passes each waypoint, at a pace of 1.
std::vector<double> timesOf(Linkage& linkage, const std::vector<Waypoint>& route) {
    std::vector<double> times{0};
    for (int k = 1; k < sizeOf(route); ++k) {
        const JointValues &from = route[k - 1].positions, &to = route[k].positions;
        double time = 0;
        for (const int i : linkage.limb()) {
            time = std::max(time, std::fabs(to[i] - from[i]) / cruisingSpeed(linkage.axis(i), 1));
        }
        if (route[k].careful) {
            const Vec3 start = linkage.toolAt(from).position;
            time = std::max(time, norm(linkage.toolAt(to).position - start) / (kCarefulSpeed * linkage.arm().reach));
        }
        times.push_back(times.back() + time);
    }
    return times;
}

}  // namespace

Trajectory trajectoryAlong(Linkage& linkage, const std::vector<Waypoint>& route, const Rounding& rounding,
                           double pace) {
    const std::vector<double> times = timesOf(linkage, route);
    const int spans = static_cast<int>(times.back() * rounding.slowness / kKnotInterval) + 1;

    // Three equal points bring a cubic spline to rest, and each pass of smoothing uses one more up.
    const int still = 3 + rounding.passes;
    std::vector<JointValues> points(still, route.front().positions);
    for (int k = 1, leg = 1; k < spans; ++k) {
        const double time = times.back() * k / spans;
        while (times[leg] < time) ++leg;
        const double share = (time - times[leg - 1]) / (times[leg] - times[leg - 1]);
        points.push_back(between(route[leg - 1].positions, route[leg].positions, share));
    }
    points.insert(points.end(), still, route.back().positions);
    for (int pass = 0; pass < rounding.passes; ++pass) {
        const std::vector<JointValues> rough = points;
        for (int k = 1; k + 1 < sizeOf(points); ++k) {
            points[k] = between(rough[k], between(rough[k - 1], rough[k + 1], 0.5), 0.5);
        }
    }
    return {std::move(points), kKnotInterval / pace};
}

void fitToLimits(Linkage& linkage, Trajectory& trajectory) {
    const JointValues zeros(linkage.size());
    const int samples = 2 * (sizeOf(trajectory.points) - 3);
    double slowness = 1;
    for (int k = 0; k <= samples; ++k) {
        JointMotion motion = motionAt(trajectory, k * trajectory.interval / 2);
        const JointValues atRest = linkage.efforts({motion.positions, zeros, zeros}),
                          forwards = linkage.efforts(motion);
        for (double& speed : motion.speeds) speed = -speed;
        const JointValues backwards = linkage.efforts(motion);
        for (const int i : linkage.limb()) {
            const double speed = std::fabs(motion.speeds[i]), most = linkage.drive(i).motor.maxEffort;
            slowness = std::max(slowness, speed / cruisingSpeed(linkage.axis(i), kFastestPace));
            if (most == HUGE_VAL || most == 0) continue;

            // At 1 / s of the speed, effort = atRest + friction + viscous / s + inertial / s^2.
            const double drag = (forwards[i] - backwards[i]) / 2, inertial = forwards[i] - drag - atRest[i];
            const double friction = clamped(drag, -linkage.drive(i).friction, linkage.drive(i).friction);
            for (const double side : {-1.0, 1.0}) {
                const double spare = spareEffort(most, side * (atRest[i] + friction));
                const double viscous = side * (drag - friction), root = square(viscous) + 4 * spare * side * inertial;
                if (root > 0) slowness = std::max(slowness, (viscous + std::sqrt(root)) / (2 * spare));
            }
        }
    }
    trajectory.interval *= std::min(slowness, kSlowest);
}

double durationOf(const Trajectory& trajectory) { return (sizeOf(trajectory.points) - 3) * trajectory.interval; }

JointMotion motionAt(const Trajectory& trajectory, double time) {
    const double h = trajectory.interval, place = clamped(time, 0.0, durationOf(trajectory)) / h;
    const int span = std::min(static_cast<int>(place), sizeOf(trajectory.points) - 4);
    const double t = place - span;
    const JointValues* p = &trajectory.points[span];
    JointMotion motion{p[0], p[0], p[0]};
    for (int i = 0; i < sizeOf(p[0]); ++i) {
        // The derivatives at the span's start, for a unit interval.
        const double speed = (p[2][i] - p[0][i]) / 2, acceleration = (p[2][i] - p[1][i]) - (p[1][i] - p[0][i]);
        const double jerk = (p[3][i] - p[2][i]) - (p[2][i] - p[1][i]) - acceleration;
        motion.positions[i] = p[1][i] + acceleration / 6 + t * (speed + t * (acceleration / 2 + t * jerk / 6));
        motion.speeds[i] = (speed + t * (acceleration + t * jerk / 2)) / h;
        motion.accelerations[i] = (acceleration + t * jerk) / square(h);
    }
    return motion;
}

}  // namespace jostle
