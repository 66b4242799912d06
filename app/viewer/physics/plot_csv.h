#pragma once

#include "app/viewer/physics/snapshot.h"

namespace jostle::app {

/// Every series of every branch, over the whole history.
std::string plotsAsCsv(const Snapshot& snapshot);

}  // namespace jostle::app
