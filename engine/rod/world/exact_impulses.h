#pragma once

#include "engine/rod/world/impulses.h"

namespace jostle::rod {

struct ExactResult {
    int iterations = 0;
    bool converged = false;
    double error = 0;  ///< [m/s]
};

/// Hands some constraints, whose impulses are in the velocities already, to engine/exact, and takes the best that it
/// finds. With 0 `iterations` it goes on for as long as its rounds last.
ExactResult solveExactly(ImpulseProblem& problem, std::span<const int> members, double tolerance, int iterations,
                         int rounds);

}  // namespace jostle::rod
