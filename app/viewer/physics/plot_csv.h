#pragma once

#include "app/viewer/physics/snapshot.h"

namespace jostle::app {

/// The last that was measured up to that time, which with short steps is not in every frame. Outside a fork, its
/// distance is not a number.
Separation separationAt(const Snapshot& snapshot, double time);

/// Every series of every branch, over the whole history.
std::string plotsAsCsv(const Snapshot& snapshot);

}  // namespace jostle::app
