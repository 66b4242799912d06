#pragma once

#include <span>
#include <vector>

#include "engine/state.h"

namespace jostle {

/// Replaces `out` with the last step's contacts and the `sleepers'`, sorted by their keys.
void recordContacts(const LastStep& last, std::span<const Contact> sleepers, std::vector<ContactRecord>& out);

}  // namespace jostle
