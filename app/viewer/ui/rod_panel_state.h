#pragma once

#include <string>
#include <vector>

#include "engine/math/vector.h"

namespace jostle::app {

/// What the user has chosen in the Rods tab.
struct RodPanelState {
    bool fibres = true;

    bool drawing = false;      ///< The next drag in the view draws a rod.
    std::vector<Vec3> stroke;  ///< That drag so far, in the world frame.

    // Of the rods to be drawn.
    double slenderness = 150;  ///< Length over diameter.
    double young = 2e9;        ///< [Pa]
    int elements = 12;

    // Of the last one drawn.
    std::string verdict;
    int unstableRod = -1;     ///< Its place among the rods, if gravity would topple it.
    double holdingYoung = 0;  ///< With which it would stand [Pa].
    int run = 0;              ///< SceneInfo::run, as it was drawn.
};

}  // namespace jostle::app
