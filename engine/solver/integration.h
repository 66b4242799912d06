// How a group's bodies and blocks move before and after a solve.
#pragma once

#include "engine/solver/bounce_threshold.h"
#include "engine/solver/context.h"
#include "engine/solver/packed_group.h"

namespace jostle {

/// Sets Motion::flying. A body that touches too slowly to bounce is about to be held, and counts as held.
void markFlyingBodies(const SolveContext& context, const Layout& layout, const BounceThreshold& threshold);

/// After a substep's solve: sets Motion::slides.
void markSlidingBodies(const SolveContext& context, const Layout& layout, double h);

/// Starts a substep: each body travels at its velocity.
void resetTravel(const SolveContext& context, const Layout& layout);

/// Brings the trees' inverse masses up to date with their poses.
void factorTrees(const SolveContext& context, const Layout& layout);

/// Adds `h` seconds of gravity and of the blocks' forces to the velocities, and of free rotation too to the travel.
void accelerate(const SolveContext& context, const Layout& layout, double h);

/// After sweeps: forecasts the trees' arcs again, if a contact or joint depends on them, for the speeds found so far.
/// Returns the largest change of a body's travel [m/s].
double refineTreeArcs(const SolveContext& context, const Layout& layout, const PackedGroup& packed, double h);

/// Applies the solved impulses and moves the bodies and blocks.
void integrate(const SolveContext& context, const Layout& layout, const PackedGroup& packed, const Pass& pass);

}  // namespace jostle
