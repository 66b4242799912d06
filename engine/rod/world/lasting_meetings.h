// Makes one list of what the spans found, and joins it to the contacts of the substep before.
#pragma once

#include "engine/rod/world/rod_contacts.h"

namespace jostle::rod {

/// Sorts them by bodies and then along the rod, and keeps the best of those that stand for one place.
void dropTwins(std::vector<Meeting>& meetings, std::vector<Meeting>& scratch);

/// Hands on forces and names. Two rods that have crossed by the solver's error are turned back, and two that are deep
/// in each other without having met pass on through.
void continueMeetings(const RodSet& rods, std::span<const ContactRecord> previous, std::vector<Meeting>& meetings);

}  // namespace jostle::rod
