#pragma once

#include <span>

#include "engine/crowd/crowd.h"
#include "engine/crowd/floor_plan.h"

namespace jostle::crowd {

/// Draws the crowd's people, and stands them on its ground, clear of each other, of the plan's obstacles and of
/// `loose`. Throws std::invalid_argument if they do not fit.
void addPeople(Crowd& crowd, std::span<const Obstacle> loose, Model& model);

}  // namespace jostle::crowd
