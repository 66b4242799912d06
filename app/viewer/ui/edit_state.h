#pragma once

#include <optional>
#include <string>

#include "app/viewer/ui/projectiles.h"

namespace jostle::app {

/// What the Edit tab keeps from frame to frame.
struct EditState {
    /// Of the body to add. A round one is as wide as the size's x.
    Projectile shape = Projectile::Box;
    Vec3 size;
    bool isStatic = false;
    std::string sizedFor;  ///< The scene whose typical size that began as.

    std::string awaited;  ///< The name of a body that was added, and is to be selected once it is there.

    std::optional<double> dragged;  ///< What the slider in the hand last sent.

    /// The selected body, and its mass when it was selected.
    BodyIndex weighed = kWorld;
    double firstMass = 0;
};

}  // namespace jostle::app
