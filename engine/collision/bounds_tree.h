#pragma once

#include <array>
#include <span>
#include <vector>

#include "engine/model/piece_tree.h"

namespace jostle {

/// Finds the boxes near a box. The boxes are sorted by halving them across their longest spread, and grouped by eights,
/// level upon level, so the tree needs no pointers and its boxes may be of any mix of sizes.
class BoundsTree {
public:
    /// Holds bounds[i] for each i in `items`.
    void build(std::span<const Bounds> bounds, std::span<const int> items);

    /// Takes the new boxes of `moved`, which it must hold. It widens the groups that they are in, or fits all anew if
    /// many have moved, and sorts afresh only when that has happened often.
    void update(std::span<const Bounds> bounds, std::span<const int> moved);

    /// Appends every item whose box overlaps `bounds`, and perhaps some within rounding of it.
    void query(const Bounds& bounds, std::vector<int>& found) const;

private:
    static constexpr int kWidth = 8;

    /// The boxes of a node's children.
    struct Node {
        float low[3][kWidth], high[3][kWidth];
    };

    struct Entry {
        std::array<float, 3> centre;
        int item;
    };

    static void sortInSpace(std::span<Entry> entries);
    void rebuild(std::span<const Bounds> bounds);
    void refit();
    void addLevel(int children);
    void setLeaf(int place, const Bounds& bounds);

    std::vector<Entry> order_;
    std::vector<Node> nodes_;
    std::vector<int> levelStart_;  ///< The leaves come first and the root last.
    std::vector<int> placeOf_;     ///< In `order_`, by item.
    std::size_t moves_ = 0;        ///< Since the last sort.
};

}  // namespace jostle
