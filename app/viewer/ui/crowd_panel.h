#pragma once

#include "app/viewer/ui/frame.h"

namespace jostle::app {

/// The Crowd tab, at the cursor of the present window.
void drawCrowdPanel(const Frame& frame);

/// Rows about the person at this place in Crowd::people, for the inspector.
void drawPersonFigures(const Frame& frame, int person);

/// Explains the people's colours, at the right end of `row` if it fits there.
void drawCrowdLegend(const Frame& frame, Rect row);

}  // namespace jostle::app
