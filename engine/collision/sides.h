// Decides on which side of a surface a body that is sunk in it comes out.
#pragma once

#include <vector>

#include "engine/collision/piece.h"

namespace jostle {

// The patches are those of the surface, as A, and the solid, as B. Some may be left empty.

/// Everything leaves a height field upwards.
void leaveUpwards(const Collider& field, const Collider& solid, double margin, std::vector<Patch>& patches);

/// Each triangle of a mesh pushes a part the shorter way out. Where that would wedge the body, one way is chosen.
void leaveOnOneSide(const Collider& mesh, const Collider& solid, double margin, std::vector<Patch>& patches);

}  // namespace jostle
