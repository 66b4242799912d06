#pragma once

#include <span>

#include "engine/solver/context.h"
#include "engine/solver/pass.h"

namespace jostle {

/// How many segments a link touches.
int termCount(const Problem& problem, const LinkSource& source);

/// Fills a link's rows and terms for the present poses and travel, and returns its first guess.
Vec3f packLink(const SolveContext& context, const LinkSource& source, const Pass& pass, sweep::Link& link,
               std::span<sweep::Term> terms);

/// Gives the link's impulse to its joint or contact, as a force.
void unpackLink(const Problem& problem, const LinkSource& source, const Vec3f& impulse, double h);

/// Adds `sign` times the part of a block contact's gap that its ends' places make. Taking it out before they move and
/// putting it back afterwards keeps the gap up to date.
void addPlacesToGap(const SolveContext& context, BlockContact& contact, double sign);

}  // namespace jostle
