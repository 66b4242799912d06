// Rigid bodies leave open how a pinch is spread over its points. Coulomb's law then has many answers, and in the
// lopsided ones the body twists out of a grip that could hold it. Elastic bodies spread the load evenly.
#pragma once

#include "engine/solver/newton_stage.h"

namespace jostle {

/// Whether the answer in the packed arrays lets a contact slip.
bool slips(const SweptIsland& island);

/// Whether a loaded contact came into this substep of `h` seconds with a slip well under way.
bool wasSlipping(const SweptIsland& island, double h);

/// Before a substep's solve, in a small island: moves the first guess of each sliding pair towards an even load. The
/// solve restores whatever unevenness the motion needs.
void evenOutSlidingLoads(const SweptIsland& island, double h);

/// Spreads the normal impulse of each pair with a tree evenly, and takes away its friction. `impulses` are those of the
/// island's constraints, its links last.
void evenOutTreeContacts(const SweptIsland& island, std::span<Vec3> impulses);

}  // namespace jostle
