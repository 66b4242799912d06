#include "engine/collision/bounds_tree.h"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>

#include "engine/base/parallel.h"

#include "engine/base/hot.h"

namespace jostle {
namespace {

constexpr int kEntriesPerTask = 4096;

/// For each item, before the tree is sorted afresh.
constexpr std::size_t kMostMoves = 4;

constexpr float kInfinity = std::numeric_limits<float>::infinity();

/// Finite, so that not even an endless box reaches the empty places in a node.
Vec3f rounded(const Vec3& p) {
    constexpr double kMost = std::numeric_limits<float>::max();
    return cast<float>(Vec3{clamped(p.x, -kMost, kMost), clamped(p.y, -kMost, kMost), clamped(p.z, -kMost, kMost)});
}

}  // namespace

/// Orders the entries so that each run of 2^k of them, from a multiple of 2^k, lies close together.
void BoundsTree::sortInSpace(std::span<Entry> entries) {
    while (entries.size() > kWidth) {
        std::array<float, 3> low = entries[0].centre, high = low;
        for (const Entry& entry : entries) {
            for (int k = 0; k < 3; ++k) {
                low[k] = std::min(low[k], entry.centre[k]);
                high[k] = std::max(high[k], entry.centre[k]);
            }
        }
        int axis = 0;
        for (int k = 1; k < 3; ++k) axis = high[k] - low[k] > high[axis] - low[axis] ? k : axis;
        const auto split = static_cast<std::ptrdiff_t>(std::bit_floor(entries.size() - 1));
        std::ranges::nth_element(entries, entries.begin() + split, {},
                                 [axis](const Entry& entry) { return entry.centre[axis]; });
        if (entries.size() > kEntriesPerTask) {
            forEach(2, 1, [&](int half) { sortInSpace(half == 0 ? entries.first(split) : entries.subspan(split)); });
            return;
        }
        sortInSpace(entries.subspan(split));
        entries = entries.first(split);
    }
}

void BoundsTree::addLevel(int children) {
    Node empty{};
    for (int axis = 0; axis < 3; ++axis) {
        std::ranges::fill(empty.low[axis], kInfinity);
        std::ranges::fill(empty.high[axis], -kInfinity);
    }
    levelStart_.push_back(sizeOf(nodes_));
    nodes_.resize(nodes_.size() + chunkCount(children, kWidth), empty);
}

// Rounding never reverses an order, so boxes that overlap as doubles still do as floats.
void BoundsTree::setLeaf(int place, const Bounds& bounds) {
    for (int axis = 0; axis < 3; ++axis) {
        nodes_[place / kWidth].low[axis][place % kWidth] = static_cast<float>(bounds.low[axis]);
        nodes_[place / kWidth].high[axis][place % kWidth] = static_cast<float>(bounds.high[axis]);
    }
}

void BoundsTree::build(std::span<const Bounds> bounds, std::span<const int> items) {
    order_.clear();
    for (const int item : items) order_.push_back({{}, item});
    placeOf_.resize(bounds.size());
    rebuild(bounds);
}

void BoundsTree::update(std::span<const Bounds> bounds, std::span<const int> moved) {
    moves_ += moved.size();
    if (moves_ > kMostMoves * order_.size()) {
        rebuild(bounds);
        return;
    }
    if (moved.size() > order_.size() / kWidth) {
        forEach(sizeOf(moved), kEntriesPerTask, [&](int i) { setLeaf(placeOf_[moved[i]], bounds[moved[i]]); });
        refit();
        return;
    }
    for (const int item : moved) {
        int place = placeOf_[item];
        setLeaf(place, bounds[item]);
        const Vec3f low = cast<float>(bounds[item].low), high = cast<float>(bounds[item].high);
        for (int level = 1; level < sizeOf(levelStart_); ++level) {
            place /= kWidth;
            Node& node = nodes_[levelStart_[level] + place / kWidth];
            for (int axis = 0; axis < 3; ++axis) {
                node.low[axis][place % kWidth] = std::min(node.low[axis][place % kWidth], low[axis]);
                node.high[axis][place % kWidth] = std::max(node.high[axis][place % kWidth], high[axis]);
            }
        }
    }
}

void BoundsTree::rebuild(std::span<const Bounds> bounds) {
    nodes_.clear();
    levelStart_.clear();
    moves_ = 0;
    if (order_.empty()) return;
    for (Entry& entry : order_) {
        const Vec3f centre = rounded(0.5 * (bounds[entry.item].low + bounds[entry.item].high));
        entry.centre = {centre.x, centre.y, centre.z};
    }
    sortInSpace(order_);

    addLevel(sizeOf(order_));
    for (int i = 0; i < sizeOf(order_); ++i) {
        placeOf_[order_[i].item] = i;
        setLeaf(i, bounds[order_[i].item]);
    }
    while (sizeOf(nodes_) - levelStart_.back() > 1) addLevel(sizeOf(nodes_) - levelStart_.back());
    refit();
}

void BoundsTree::refit() {
    for (int level = 1; level < sizeOf(levelStart_); ++level) {
        const int first = levelStart_[level - 1];
        for (int i = 0; first + i < levelStart_[level]; ++i) {
            Node& parent = nodes_[levelStart_[level] + i / kWidth];
            for (int axis = 0; axis < 3; ++axis) {
                parent.low[axis][i % kWidth] = std::ranges::min(nodes_[first + i].low[axis]);
                parent.high[axis][i % kWidth] = std::ranges::max(nodes_[first + i].high[axis]);
            }
        }
    }
}

JOSTLE_HOT void BoundsTree::query(const Bounds& bounds, std::vector<int>& found) const {
    if (nodes_.empty()) return;
    const Vec3f low = rounded(bounds.low), high = rounded(bounds.high);
    struct Visit {
        int level, index;
    };
    std::array<Visit, 96> stack;  // NOLINT(*-member-init): eleven levels of eight hold any int; filled before use.
    int depth = 0;
    stack[depth++] = {sizeOf(levelStart_) - 1, 0};
    while (depth > 0) {
        const Visit visit = stack[--depth];
        const Node& node = nodes_[levelStart_[visit.level] + visit.index];
        std::array<float, kWidth> apart{};
        for (int k = 0; k < kWidth; ++k) {
            const float x = std::max(node.low[0][k] - high.x, low.x - node.high[0][k]);
            const float y = std::max(node.low[1][k] - high.y, low.y - node.high[1][k]);
            const float z = std::max(node.low[2][k] - high.z, low.z - node.high[2][k]);
            apart[k] = std::max(std::max(x, y), z);
        }
        const int first = visit.index * kWidth, end = depth;
        for (int k = 0; k < kWidth; ++k) {  // Without branches, which would be a coin toss.
            stack[depth] = {visit.level - 1, first + k};
            depth += static_cast<int>(apart[k] <= 0);
        }
        while (visit.level == 0 && depth > end) found.push_back(order_[stack[--depth].index].item);
    }
}

}  // namespace jostle
