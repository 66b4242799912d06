#pragma once

#include <span>
#include <vector>

#include "engine/collision/travellers.h"

namespace jostle {

/// Follows the travellers through the step, from blow to blow. It gives them contacts where they will strike, and takes
/// away those that would stop them anywhere else. A body that one of them strikes may become a traveller too.
void forecastContacts(const Outset& outset, std::span<const BodyPair> pairs, std::span<Outlook> outlooks,
                      std::vector<Contact>& contacts);

}  // namespace jostle
