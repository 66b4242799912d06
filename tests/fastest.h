#pragma once

#include <algorithm>

#include "engine/simulation.h"

namespace jostle::test {

/// The highest speed of any centre of mass [m/s].
inline double fastest(const Simulation& simulation) {
    double speed = 0;
    for (const Twist& velocity : simulation.velocities()) speed = std::max(speed, norm(velocity.linear));
    return speed;
}

}  // namespace jostle::test
