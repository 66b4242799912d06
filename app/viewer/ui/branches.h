// How the branches of a fork are told apart.
#pragma once

#include "app/viewer/ui/frame.h"

namespace jostle::app {

/// B's colour where A has the same solver. It stays apart from both solvers' under colour blindness.
inline constexpr ImU32 kTwinColor = hexColor(0xF3C4E4);

/// Its solver's colour, unless it is B and A has the same solver.
ImU32 branchColor(const Snapshot& snapshot, std::size_t branch);

/// The same for the solvers that ran when one of its samples was taken.
ImU32 branchColor(const Snapshot& snapshot, std::size_t branch, const Sample& sample);

/// Its solver's name, or "A" or "B" where both have the same solver.
std::string branchName(const Snapshot& snapshot, std::size_t branch);

inline std::string_view branchLetter(std::size_t branch) { return branch == 0 ? "A" : "B"; }

/// Its letter on a square of its colour, in the middle of `box`.
void drawBranchBadge(const Snapshot& snapshot, std::size_t branch, const Rect& box);

}  // namespace jostle::app
