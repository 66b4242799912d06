#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "engine/math/vector.h"

namespace jostle {

/// An axis-aligned box in the world frame.
struct Bounds {
    Vec3 low, high;
};

inline bool overlap(const Bounds& a, const Bounds& b) {
    return a.low.x <= b.high.x && b.low.x <= a.high.x && a.low.y <= b.high.y && b.low.y <= a.high.y &&
           a.low.z <= b.high.z && b.low.z <= a.high.z;
}

/// Finds the boxes near a box. The boxes are sorted along a Morton curve and grouped by eights, level upon level, so a
/// build is one sort and a few maps, and boxes may be of any mix of sizes.
class BoundsTree {
public:
    /// Holds bounds[i] for each i in `items`.
    void build(std::span<const Bounds> bounds, std::span<const int> items);

    /// Appends every item whose box overlaps `bounds`, and perhaps some within rounding of it.
    void query(const Bounds& bounds, std::vector<int>& found) const;

private:
    static constexpr int kWidth = 8;

    /// The boxes of a node's children.
    struct Node {
        float low[3][kWidth], high[3][kWidth];
    };

    void sortAlongCurve(std::span<const Bounds> bounds, std::span<const int> items);
    void addLevel(int children);

    std::vector<std::pair<std::uint64_t, int>> order_;  ///< Morton code and item.
    std::vector<Node> nodes_;
    std::vector<int> levelStart_;  ///< The leaves come first and the root last.
};

}  // namespace jostle
