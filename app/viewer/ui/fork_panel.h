#pragma once

#include "app/viewer/ui/frame.h"

namespace jostle::app {

/// The Fork tab, at the cursor of the present window.
void drawForkPanel(const Frame& frame);

/// Says which branches of a fork take changes, and lets that be chosen.
void drawReachChoice(const Frame& frame, Rect row);

/// Forks at the present frame, and opens the tab.
void forkHere(const Frame& frame);

/// Seeks it, and selects its body.
void goToDivergence(const Frame& frame, const Divergence& divergence);

/// When, which body and how far.
std::string divergenceText(const Divergence& divergence, const Snapshot& snapshot);

}  // namespace jostle::app
