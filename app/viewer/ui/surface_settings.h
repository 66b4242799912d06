#pragma once

#include "app/viewer/ui/frame.h"

namespace jostle::app {

struct SurfaceChange {
    SetMaterial edit;
    double value = 0;  ///< Of the control that changed.
};

/// The friction and restitution of the material at `index`, under those keys. One with a preset has a switch between
/// its learned laws and a stated restitution.
std::optional<SurfaceChange> drawSurface(const Frame& frame, int index, Material material,
                                         const std::string& frictionKey, const std::string& restitutionKey);

}  // namespace jostle::app
