#pragma once

#include "app/viewer/ui/frame.h"
#include "app/viewer/ui/overlay_table.h"

namespace jostle::app {

/// The overlays' switches over the view, cut from the left of `row`. Those that do not fit are in a menu.
void drawOverlayChips(const Frame& frame, Rect& row);

/// The switches of one group, at the cursor of the present window.
void drawOverlayGroup(const Frame& frame, OverlayGroup group);

}  // namespace jostle::app
