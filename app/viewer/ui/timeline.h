#pragma once

#include "app/viewer/ui/frame.h"

namespace jostle::app {

/// The strip at the foot of the window: the transport, the track, and the history's memory.
void drawTimeline(const Frame& frame, const Rect& area);

/// The ruler, the branches, the lanes of events and changes, and the playhead.
void drawTrack(const Frame& frame, Rect area);

}  // namespace jostle::app
