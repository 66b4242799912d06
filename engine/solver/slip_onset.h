#pragma once

#include "engine/solver/newton_stage.h"

namespace jostle {

/// Whether the answer in the packed arrays lets a contact slip.
bool slips(const SweptIsland& island);

/// Whether a loaded contact came into this substep of `h` seconds with a slip well under way.
bool wasSlipping(const SweptIsland& island, double h);

}  // namespace jostle
