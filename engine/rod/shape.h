// Where a whole rod is, from its clamp and its curvatures.
#pragma once

#include <span>
#include <vector>

#include "engine/rod/arc.h"
#include "engine/rod/filament.h"

namespace jostle::rod {

/// Replaces `arcs` with the rod's elements, and returns its last section.
Section layArcs(const Filament& filament, const Pose& clamp, std::span<const Vec3> curvatures, std::vector<Arc>& arcs);

/// The mass is lumped at each element's Gauss points.
struct GaussPoint {
    double place, share;  ///< Of the element's length, and of its mass.
};
std::span<const GaussPoint> gaussPointsOf(const Filament& filament);

/// A place on a rod.
struct Site {
    int element = 0;
    double s = 0;  ///< From that element's start [m].
};
Site siteAt(const Filament& filament, double along);

/// Elastic, and in gravity [J].
double potentialEnergy(const Filament& filament, std::span<const Vec3> curvatures, std::span<const Arc> arcs,
                       const Vec3& gravity);

/// From the velocities of the mass points, and their spins about the tangent [J].
double kineticEnergy(const Filament& filament, std::span<const Vec3> velocities, std::span<const double> spins);

/// A rod's place, with how it moves as its curvatures change. A Twist that it calls *spatial* is the velocity of a
/// section as it would be at the rod's origin, which is where the clamp is.
struct Shape {
    Vec3 origin;
    std::vector<Arc> arcs;
    std::vector<Reach> points;   ///< The mass points.
    std::vector<Reach> ends;     ///< By element. Their twists are spatial.
    std::vector<double> masses;  ///< Of one element's points [kg].

    void place(const Filament& filament, const Pose& clamp, std::span<const Vec3> curvatures);
};

}  // namespace jostle::rod
