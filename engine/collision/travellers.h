#pragma once

#include <span>
#include <vector>

#include "engine/collision/outlook.h"
#include "engine/collision/pair_contacts.h"

namespace jostle {

/// Finds the bodies for which contacts made at the start of the step may be false or missing. False if there are none.
bool findTravellers(const Outset& outset, std::span<const BodyPair> pairs, std::span<const Contact> contacts,
                    std::vector<Outlook>& outlooks);

}  // namespace jostle
