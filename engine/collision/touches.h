// The contact points of any two shapes, of however many pieces.
#pragma once

#include <vector>

#include "engine/collision/piece_pairs.h"
#include "engine/collision/seams.h"
#include "engine/collision/touch_room.h"

namespace jostle {

struct TouchQuery {
    const Collider &a, &b;  ///< B is a solid.
    double margin;
    Corridor corridor;                    ///< Pieces outside it get no points.
    Vec3 lean{};                          ///< As for collideShapes().
    const Footings* elsewhere = nullptr;  ///< B's footings on other bodies that A may lie flush with.
};

/// Leaves the points less than the margin apart in the room's touches, unless it wants more patches. True if some were
/// changed for lying on a seam.
JOSTLE_OUT_OF_LINE bool findTouches(const TouchQuery& query, TouchRoom& room);

/// The same on the CPU, with as much room as it takes.
bool findTouches(const TouchQuery& query, std::vector<Touch>& out);

}  // namespace jostle
