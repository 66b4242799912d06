#pragma once

#include "app/viewer/ui/event_list.h"

namespace jostle::app {

ImU32 colorOf(EventKind kind);

/// In the middle of `box`. Each kind has a shape of its own beside its colour. `radius` is in design units.
void drawEventSign(EventKind kind, const Rect& box, float radius = 5.5F, unsigned alpha = 255);

/// Marks the events along `lane`, which spans the times `from` to `to` [s], with their tooltips and clicks.
void drawEventMarks(const Frame& frame, const Rect& lane, double from, double to);

}  // namespace jostle::app
