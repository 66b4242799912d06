#pragma once

#include <vector>

#include "engine/crowd/crowd.h"
#include "engine/crowd/floor_plan.h"

namespace jostle::crowd {

/// The footprints of the model's solid bodies that stand in a walker's way: the static ones, or else the others.
std::vector<Obstacle> footprintsOf(const Model& model, bool ofStatic);

/// Adds the bodies of the crowd's plan: the ground first, and a floor round it if the model has none.
void addArena(Crowd& crowd, Model& model);

}  // namespace jostle::crowd
