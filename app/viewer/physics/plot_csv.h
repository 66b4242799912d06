#pragma once

#include "app/viewer/physics/snapshot.h"

namespace jostle::app {

/// The distance between the branches after the step that was under way at that time [m]. Not a number outside a fork.
float separationAt(const Snapshot& snapshot, double time);

/// Every series of every branch, over the whole history.
std::string plotsAsCsv(const Snapshot& snapshot);

}  // namespace jostle::app
