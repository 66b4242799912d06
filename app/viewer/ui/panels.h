#pragma once

#include "app/viewer/ui/frame.h"

namespace jostle::app {

// Each of these fills a part of the window.
void drawToolbar(const Frame& frame, const Layout& layout);
void drawCaption(const Frame& frame, const Rect& area);
void drawSceneBrowser(const Frame& frame, Rect area);
void drawSidebar(const Frame& frame, const Layout& layout);
void drawPlots(const Frame& frame, const Rect& area);

/// `frameRate` is empty where there are no frames to count, as in a screenshot.
void drawStatusBar(const Frame& frame, const Layout& layout, double gridSpacing, std::optional<FrameRate> frameRate);

/// The numbers of what is selected, or else of the run, at the cursor of the present window.
void drawInspector(const Frame& frame);

// These draw there too.
void drawViewTab(const Frame& frame);
void drawEventsPanel(const Frame& frame);
void drawEditPanel(const Frame& frame);
void drawLearningPanel(const Frame& frame);
void drawRodPanel(const Frame& frame);

}  // namespace jostle::app
