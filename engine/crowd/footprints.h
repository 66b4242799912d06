#pragma once

#include <vector>

#include "engine/crowd/floor_plan.h"
#include "engine/model/model.h"

namespace jostle::crowd {

/// The footprints of the model's solid bodies that stand in a walker's way: the static ones, or else the others.
/// The crowd's own are left out.
std::vector<Obstacle> footprintsOf(const Model& model, bool ofStatic);

}  // namespace jostle::crowd
