#pragma once

#include "app/viewer/ui/frame.h"

namespace jostle::app {

/// The pairs of presets with their restitution against speed, and a way to teach one a measured bounce. It draws at
/// the cursor of the present window.
void drawRestitutionTable(const Frame& frame);

}  // namespace jostle::app
