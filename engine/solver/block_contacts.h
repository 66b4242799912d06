// A BlockContact as a link.
#pragma once

#include <span>

#include "engine/solver/context.h"
#include "engine/solver/pass.h"

namespace jostle {

/// Fills the link's rows and terms for the present poses and travel, and returns its first guess.
Vec3f packBlockContact(const SolveContext& context, const LinkSource& source, const Pass& pass, sweep::Link& link,
                       std::span<sweep::Term> terms);

/// Gives the link's impulse to the contact, as a force.
void unpackBlockContact(BlockContact& contact, const Vec3f& impulse, double h);

/// Adds `sign` times the part of a block contact's gap that its ends' places make. Taking it out before they move and
/// putting it back afterwards keeps the gap up to date.
void addPlacesToGap(const SolveContext& context, BlockContact& contact, double sign);

}  // namespace jostle
