#pragma once

#include "app/commands/output.h"
#include "app/study/journal.h"

namespace jostle::app {

/// A table: an array of objects that have the same keys, and no nested values.
Json runsTable(const Study& study);

/// Of a whole study: where it came from, and its tables, which are the members that are arrays of objects.
Json toJson(const Study& study);

/// Of a table. An empty one gives no text.
std::string toCsv(const Json& table);

}  // namespace jostle::app
