#pragma once

#include "app/viewer/ui/frame.h"

namespace jostle::app {

/// The overlays' switches over the view, cut from the left of `row`. Those that do not fit are in a menu.
void drawOverlayChips(const Frame& frame, Rect& row);

}  // namespace jostle::app
