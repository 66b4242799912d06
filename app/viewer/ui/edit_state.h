#pragma once

#include <string>

#include "app/viewer/ui/projectiles.h"

namespace jostle::app {

/// What the Edit tab keeps from frame to frame.
struct EditState {
    /// Of the body to add. With no size, it is as large as is typical in the scene.
    Projectile shape = Projectile::Box;
    Vec3 size;
    bool isStatic = false;
    int run = 0;  ///< For which that size was chosen.

    std::string awaited;  ///< The name of a body that was added, and is to be selected once it is there.

    /// The control in the hand, and its value, which physics may not have seen yet.
    unsigned held = 0;
    Vec3 heldValue;
    bool heldChanged = false;
};

}  // namespace jostle::app
