#pragma once

#include "engine/model/model.h"

namespace jostle {

inline constexpr int kMostSeed = 1'000'000;

/// Makes a near twin of any world, to show how much of a result is chance. Each moving body's mass changes by up to 1%,
/// and one without joints gets up to 1 mm/s more along each axis. Seed 0 changes nothing.
void varyBySeed(Model& model, int seed);

}  // namespace jostle
