// Between the engine's sorted lists of contacts and resistances, and a ContactList's.
#pragma once

#include <span>
#include <vector>

#include "engine/solver/problem.h"

namespace jostle::gpu {

/// The places of the contacts, in order of their pairs. A pair's points keep theirs.
void orderByPair(std::span<const Contact> contacts, std::vector<int>& order);

/// Replaces the two sorted lists. `resistances` is empty, or has each pair's at the place of its first point.
void sortContacts(std::span<const Contact> contacts, std::span<const Resistance> resistances, std::vector<int>& order,
                  std::vector<Contact>& sortedContacts, std::vector<Resistance>& sortedResistances);

/// The other way: `out` gets one entry for each contact. Both lists are sorted.
void spreadResistances(std::span<const Contact> contacts, std::span<const Resistance> resistances,
                       std::vector<Resistance>& out);

}  // namespace jostle::gpu
