#pragma once

#include "app/viewer/ui/frame.h"

// A scene's expectations, as they pass or fail.
namespace jostle::app {

/// The Checks tab, at the cursor of the present window.
void drawChecksPanel(const Frame& frame);

/// The count of one solver's checks, cut from the left of `row`. A click on it opens the tab.
void drawChecksFlag(const Frame& frame, const WorldSnapshot& world, Rect& row);

/// Why the results may not be the scene's own; empty if they are.
std::string doubtAboutChecks(const Snapshot& snapshot);

/// "190 mm to 210 mm", "at most 1 mm/s". Both this and the value have as many digits as tell the two ends apart.
std::string rangeText(const Expectation& expectation);
std::string valueText(const Expectation& expectation, double value);

}  // namespace jostle::app
