#pragma once

#include "app/viewer/ui/frame.h"

// What floats over the 3D view.
namespace jostle::app {

/// Of the strip above each pane, in design units.
inline constexpr float kHeaderHeight = 52;

/// Round the edge of the view, and of the row of controls at its bottom. In design units.
inline constexpr float kViewMargin = 10, kChipHeight = 28;

/// Names the pane's branch and solver, and gives its headline figures.
void drawPaneHeader(const Snapshot& snapshot, std::size_t branch, Rect header);

/// In the pane's top corners: how its checks and its arms stand, what a robot's file needed, and how many bodies sleep.
void drawPaneFlags(const Frame& frame, const WorldSnapshot& world, const Rect& area);

/// The overlay switches, what to throw, and a flag while time is paused or slowed.
void drawViewControls(const Frame& frame, const Rect& view);

/// The latest notice, until it is closed.
void drawNotice(const Frame& frame, const Rect& view);

/// Says what `load` is loading, and for how many seconds it has been.
void drawLoadingCard(const Frame& frame, const Rect& view, const Command& load, double seconds);

/// The inspector, for when the panels are hidden.
void drawFloatingInspector(const Frame& frame, const Rect& view);

}  // namespace jostle::app
