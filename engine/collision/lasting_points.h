#pragma once

#include <span>

#include "engine/model/contact.h"

namespace jostle {

/// Gives each `fresh` contact the Contact::point and age of the `old` one that it continues, or else a new number. That
/// comes from its feature, so a corner that lifts and lands again gets the same. Both lists are sorted by pair.
void continuePoints(const Model& model, std::span<const Contact> old, std::span<Contact> fresh);

}  // namespace jostle
