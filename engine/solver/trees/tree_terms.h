// The terms of links that act on trees.
#pragma once

#include <array>
#include <span>

#include "engine/solver/context.h"
#include "engine/solver/link_terms.h"

namespace jostle {

/// Writes the terms of those of the link's two bodies that move, a's first, with no arcs. Two bodies of one tree share
/// their terms.
void writeBodyTerms(const SolveContext& context, const LinkSource& source, const BodyRows& onA, const BodyRows& onB,
                    std::span<sweep::Term> terms);

/// A row of the link that answers less than this is locked by a tree's joints [1/kg]. It is 0 if the link is on no
/// tree.
double lockedResponse(const Problem& problem, const LinkSource& source);

/// The part that one of a tree's coordinates has in a link's three speeds.
struct CoordinateRows {
    int dof = 0;
    Vec3 weights;
};

/// For a link on the coordinates of the tree that `body` is in.
void writeCoordinateTerms(const SolveContext& context, BodyIndex body, std::span<const CoordinateRows> rows,
                          std::span<sweep::Term> terms);

}  // namespace jostle
