#pragma once

#include "app/viewer/ui/frame.h"

namespace jostle::app {

/// Makes a rod of RodPanelState::stroke, which rests in just that shape, and says how that went.
void addDrawnRod(const Frame& frame);

/// A validation scene's results over its master curve, at the cursor of the present window.
void drawStudyPlot(const Frame& frame);

}  // namespace jostle::app
