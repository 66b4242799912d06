#pragma once

#include "engine/arm/linkage.h"

namespace jostle {

struct Waypoint {
    JointValues positions;
    bool careful = false;  ///< The tool comes here slowly.
};

/// How closely a trajectory keeps to the corners of its route.
struct Rounding {
    int passes = 0;       ///< Of smoothing.
    double slowness = 1;  ///< It cuts less off a corner when it is slower.
};

/// Runs along the straight lines between the waypoints, with rounded corners, at the joints' cruising speeds.
Trajectory trajectoryAlong(Linkage& linkage, const std::vector<Waypoint>& route, const Rounding& rounding, double pace);

/// Slows all of it, if need be, until it keeps within the joints' speed and effort limits.
void fitToLimits(Linkage& linkage, Trajectory& trajectory);

double durationOf(const Trajectory& trajectory);

/// Before its start and after its end, it stands still.
JointMotion motionAt(const Trajectory& trajectory, double time);

}  // namespace jostle
