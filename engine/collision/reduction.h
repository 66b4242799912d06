#pragma once

#include "engine/collision/touch_room.h"

namespace jostle {

/// The most points that two shapes of many pieces keep.
inline constexpr int kMostTouches = 24;

/// Keeps the few points that hold a pair as all of them would. Those with one normal stand together, the nearest first.
JOSTLE_OUT_OF_LINE void reduceTouches(TouchRoom& room);

}  // namespace jostle
