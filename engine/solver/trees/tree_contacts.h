// A contact on a tree as a link.
#pragma once

#include <span>

#include "engine/solver/context.h"
#include "engine/solver/pass.h"

namespace jostle {

/// Fills the link's rows and terms for the present poses and travel, and returns its first guess.
Vec3f packTreeContact(const SolveContext& context, const LinkSource& source, const Pass& pass, sweep::Link& link,
                      std::span<sweep::Term> terms);

/// The force of the link's impulse [N].
Vec3f treeContactForce(const Contact& contact, const Vec3f& impulse, double h);

}  // namespace jostle
