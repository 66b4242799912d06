// How the branches of a fork are told apart.
#pragma once

#include "app/viewer/ui/frame.h"

namespace jostle::app {

/// Its solver's colour, unless it is B and A has the same solver.
ImU32 branchColor(const Snapshot& snapshot, std::size_t branch);

/// Its solver's name, or "A" or "B" where both have the same solver.
std::string branchName(const Snapshot& snapshot, std::size_t branch);

}  // namespace jostle::app
