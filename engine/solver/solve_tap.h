#pragma once

#include <functional>
#include <vector>

#include "engine/exact/problem.h"

namespace jostle {

/// One island's velocity solve, in the global form and in the solver's scaled changes of velocity: M = I and f = 0.
struct IslandProblem {
    int firstNode = 0;  ///< It orders the islands.
    exact::Problem problem;
    std::vector<double> impulses;  ///< By row: the solver's answer.

    /// By velocity. That of a rigid body is freeVelocity + v / rootMass: three in the world frame, and then three about
    /// its principal axes. A tree or a block has 0 and 1.
    std::vector<double> freeVelocity, rootMass;
};

/// A caller's hand in a solve. Either function may be empty, and is called from the solve's own threads.
class SolveTap {
public:
    /// Once it is true, the exact solver leaves the sweeps' answers in place.
    std::function<bool()> cancelled;

    /// Gets each island that has constraints, after its first substep's solve.
    std::function<void(IslandProblem)> takeIsland;
};

}  // namespace jostle
