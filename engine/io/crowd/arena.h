#pragma once

#include "engine/crowd/crowd.h"

namespace jostle::crowd {

/// Adds the bodies of the crowd's plan: the ground first, and a floor round it if the model has none.
void addArena(Crowd& crowd, Model& model);

}  // namespace jostle::crowd
