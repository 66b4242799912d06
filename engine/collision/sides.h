// Decides on which side of a surface a body that is sunk in it comes out.
#pragma once

#include "engine/base/short_list.h"
#include "engine/collision/piece.h"

namespace jostle {

// The patches are those of the surface, as A, and the solid, as B. Some may be left empty.

/// Everything leaves a height field upwards.
JOSTLE_OUT_OF_LINE void leaveUpwards(const Collider& field, const Collider& solid, double margin,
                                     ShortList<Patch>& patches);

/// Each triangle of a mesh pushes a part the shorter way out. Where that would wedge the body, one way is chosen.
JOSTLE_OUT_OF_LINE void leaveOnOneSide(const Collider& mesh, const Collider& solid, double margin,
                                       ShortList<Patch>& patches);

}  // namespace jostle
