#pragma once

#include "app/viewer/ui/frame.h"
#include "render/ghost.h"

namespace jostle::app {

/// What the legend must know of the pictures. Its figures cover all panes.
struct Legend {
    double force = 0;       ///< [N]
    float forceLength = 0;  ///< Of that force's arrow, in the window's coordinates.
    bool spheres = false;   ///< A sphere-on-sphere joint is drawn.
    bool patches = false;   ///< Each patch of contacts is drawn as one.
    std::size_t contactsLeftOut = 0, trailsLeftOut = 0;

    double chainForce = 0;   ///< Half that of the widest link [N].
    double weakestLink = 0;  ///< Links that bear less are left out [N].

    /// The highest value on the heat map, for each pane that has one.
    std::vector<double> hottest{};

    std::optional<std::size_t> ghost{};  ///< The branch that is one.
    std::optional<render::Stray> stray{};
};

/// Explains the overlays that are on, at the bottom of the view.
void drawLegend(const Frame& frame, const Rect& view, const Legend& legend);

}  // namespace jostle::app
