// Seeded contact problems of the kinds that FCLIB collects, all in global form.
#pragma once

#include "engine/exact/problem.h"

namespace jostle::test {

struct Recipe {
    int size = 3;
    double friction = 0.5;  ///< The most; each contact has between half of it and all.
    double massRatio = 1;   ///< Between the heaviest and the lightest body, at most.
    double agitation = 0;   ///< Random speeds, over the speed that gravity adds in a step.
    unsigned seed = 1;
};

/// size^3 spheres in a box, each touching up to twelve others.
exact::Problem spherePile(const Recipe& recipe);

/// A wall of `size` courses of bricks, with four contacts between each pair: far more rows than velocities.
exact::Problem brickWall(const Recipe& recipe);

/// A lattice of size^3 masses and springs that lands on a plane. M is their implicit step's matrix, and massRatio the
/// springs' share in it.
exact::Problem elasticBlock(const Recipe& recipe);

/// The same problem with W and q, by Eigen and not by the solver's own algebra.
exact::Problem localForm(const exact::Problem& global);

/// FCLIB's error of these impulses, by the same.
double fclibError(const exact::Problem& problem, const std::vector<double>& impulses);

}  // namespace jostle::test
