#pragma once

#include "app/viewer/ui/frame.h"

namespace jostle::app {

/// Marks the events along `lane`, which spans the times `from` to `to` [s], with their tooltips and clicks.
void drawEventMarks(const Frame& frame, const Rect& lane, double from, double to);

/// Goes to the next event that is not hidden, or with -1 to the one before, and selects its culprit.
void goToNextEvent(const Frame& frame, int direction);

/// Shows an event that has paused the run.
void showEventStop(const Frame& frame, const EventStop& stop);

}  // namespace jostle::app
