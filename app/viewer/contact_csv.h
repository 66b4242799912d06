#pragma once

#include "app/viewer/physics/snapshot.h"

namespace jostle::app {

/// A row for each contact point of each branch, in the snapshot's frame. docs/recordings.md gives the columns.
std::string contactsAsCsv(const Snapshot& snapshot);

}  // namespace jostle::app
