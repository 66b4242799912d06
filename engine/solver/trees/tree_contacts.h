// A contact on a tree as a link.
#pragma once

#include <span>

#include "engine/solver/context.h"
#include "engine/solver/pass.h"

namespace jostle {

/// Fills the link's rows and terms for the present poses and travel, and returns its first guess.
Vec3f packTreeContact(const SolveContext& context, const LinkSource& source, const Pass& pass, sweep::Link& link,
                      std::span<sweep::Term> terms);

/// Of b's point relative to a's, over the substep before the one that is being solved.
Vec3 lastTravelVelocity(const SolveContext& context, const Contact& contact, const ContactGeometry& at, double h);

}  // namespace jostle
