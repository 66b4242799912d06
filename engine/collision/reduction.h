#pragma once

#include <vector>

#include "engine/collision/piece.h"

namespace jostle {

/// The most points that two shapes of many pieces keep.
inline constexpr int kMostTouches = 24;

/// Keeps the few points that hold a pair as all of them would. Those with one normal stand together, the nearest first.
void reduceTouches(std::vector<Touch>& touches);

}  // namespace jostle
