#pragma once

#include <span>

#include "engine/model/contact.h"

namespace jostle {

/// Does as matchPoints() for every pair. Both lists are sorted by pair.
void continuePoints(const Model& model, std::span<const Contact> old, std::span<Contact> fresh);

}  // namespace jostle
