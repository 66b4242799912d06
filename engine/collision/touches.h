// The contact points of any two shapes, of however many pieces.
#pragma once

#include <span>
#include <vector>

#include "engine/collision/piece_pairs.h"
#include "engine/collision/seams.h"

namespace jostle {

struct TouchQuery {
    const Collider &a, &b;  ///< B is a solid.
    double margin;
    Corridor corridor;                     ///< Pieces outside it get no points.
    Vec3 lean{};                           ///< As for collideShapes().
    std::span<const Footing> elsewhere{};  ///< B's footings on other bodies that A may lie flush with.
};

/// Replaces `out` with the points less than the margin apart. True if some were changed for lying on a seam.
bool findTouches(const TouchQuery& query, std::vector<Touch>& out);

}  // namespace jostle
