#pragma once

#include "engine/crowd/floor_plan.h"
#include "engine/model/shape.h"

namespace jostle::crowd {

inline constexpr double kRoughest = 0.5;       ///< [m]
inline constexpr double kLowestGround = 0.05;  ///< Clear of a floor at z = 0 [m].

/// A height field of smooth bumps under the plan. Outside the walls it sinks beneath z = 0.
struct Terrain {
    Terrain(const FloorPlan& plan, int seed, double roughness);

    Shape shape;
    Pose pose;
};

/// The height at which the centre of a ball rests on a height field [m], or nothing if it would pass beside it.
std::optional<double> restingHeight(const ShapeView& ground, const Pose& pose, const Vec3& place, double radius);

}  // namespace jostle::crowd
