// Each method starts from `r`, runs for up to `iterations` or until `progress` has finished, and leaves its last
// iterate in `r`. That need not be its best.
#pragma once

#include "engine/exact/progress.h"

namespace jostle::exact {

/// Solves one triple after another, each exactly.
void gaussSeidel(System& system, Progress& progress, Triples& r, int iterations);

/// Takes one projected step with De Saxcé's term at each triple in turn, and skips those that are plainly open. These
/// sweeps cost a tenth as much, and settle in many piles where the exact ones circle for ever.
void projectedSweeps(System& system, Progress& progress, Triples& r, int iterations, double relaxation);

/// Nonsmooth Newton on Alart and Curnier's function with a line search, inside a proximal-point loop. The
/// loop's weight starts at `leastFirstProximal` or more.
void proximalNewton(System& system, Progress& progress, Triples& r, int iterations, double leastFirstProximal = 1e-8);

/// The alternating direction method of multipliers, with De Saxcé's term renewed in every iteration.
void admm(System& system, Progress& progress, Triples& r, int iterations);

/// A primal-dual path to Coulomb's law itself. It starts afresh, in another way for each `attempt`, and leaves its best
/// iterate. The direction of sliding comes out only to the root of the rounding error, so Newton adds the last digits.
void interiorPoint(System& system, Progress& progress, Triples& r, int iterations, int attempt);

}  // namespace jostle::exact
