#pragma once

#include <span>
#include <vector>

#include "engine/solver/problem.h"

namespace jostle {

/// Whether any of its materials resists rolling or spinning.
bool anyResistance(const Model& model);

/// Replaces `out` with one entry for each pair among `contacts` whose materials resist rolling or spinning. Each takes
/// over its pair's torque in `previous`. All three are sorted by pair.
void findResistances(const Model& model, std::span<const Contact> contacts, std::span<const Resistance> previous,
                     std::vector<Resistance>& out);

}  // namespace jostle
