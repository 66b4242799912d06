#pragma once

#include <algorithm>
#include <iterator>
#include <vector>

#include "engine/state.h"

namespace jostle {

/// Moves the chosen entries from one list that is sorted by pair to another.
template <class Constraint, class Chosen>
void moveByPair(std::vector<Constraint>& from, std::vector<Constraint>& to, const Chosen& chosen) {
    const auto before = std::ssize(to);
    std::ranges::copy_if(from, std::back_inserter(to), chosen);
    std::ranges::inplace_merge(to, to.begin() + before, {}, bodiesOf);
    std::erase_if(from, chosen);
}

}  // namespace jostle
