// What is drawn on bodies: centres of mass, trails, and the marks of the selected one.
#pragma once

#include "render/overlay.h"
#include "render/wakes.h"

namespace jostle::render {

/// Of each body that moves. That of a robot as a whole is larger, in kForceColor.
void addCentres(Picture& picture, const OverlayScale& scale);

/// The trails of the highlighted bodies and of the `limit` that have come farthest, up to the picture's `time` [s].
/// Returns how many more had moved.
std::size_t addWakes(Picture& picture, const Wakes& wakes, double time, const OverlayScale& scale, std::size_t limit);

/// Marks the origin and the centre of mass of a body in which they lie apart. A body too small to be found gets a
/// ring, and a person an arrow overhead.
void markBody(Picture& picture, BodyIndex body, const OverlayScale& scale);

}  // namespace jostle::render
