#include "engine/collision/bounds_tree.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "engine/base/parallel.h"

namespace jostle {
namespace {

constexpr float kInfinity = std::numeric_limits<float>::infinity();

/// Puts two zero bits after each of the low 21.
std::uint64_t spreadBits(std::uint64_t x) {
    x = (x | x << 32U) & 0x001f00000000ffffULL;
    x = (x | x << 16U) & 0x001f0000ff0000ffULL;
    x = (x | x << 8U) & 0x100f00f00f00f00fULL;
    x = (x | x << 4U) & 0x10c30c30c30c30c3ULL;
    return (x | x << 2U) & 0x1249249249249249ULL;
}

}  // namespace

void BoundsTree::sortAlongCurve(std::span<const Bounds> bounds) {
    const auto centre = [&](int item) { return 0.5 * (bounds[item].low + bounds[item].high); };
    Vec3 low = centre(order_[0].second), high = low;
    for (const auto& [code, item] : order_) {
        const Vec3 c = centre(item);
        low = {std::min(low.x, c.x), std::min(low.y, c.y), std::min(low.z, c.z)};
        high = {std::max(high.x, c.x), std::max(high.y, c.y), std::max(high.z, c.z)};
    }
    static constexpr double kLastCell = (1U << 21U) - 1;
    const double scale = kLastCell / std::max({high.x - low.x, high.y - low.y, high.z - low.z, 1e-9});
    const auto cell = [](double x) {
        return spreadBits(x > 0 ? static_cast<std::uint64_t>(std::min(x, kLastCell)) : 0);
    };
    for (auto& [code, item] : order_) {
        const Vec3 c = scale * (centre(item) - low);
        code = cell(c.x) | cell(c.y) << 1U | cell(c.z) << 2U;
    }
    std::ranges::sort(order_, {}, [](const auto& entry) { return entry.first; });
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
    for (const int item : items) order_.emplace_back(0, item);
    placeOf_.resize(bounds.size());
    rebuild(bounds);
}

void BoundsTree::update(std::span<const Bounds> bounds, std::span<const int> moved) {
    moves_ += moved.size();
    if (moves_ > 2 * order_.size()) {
        rebuild(bounds);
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
    sortAlongCurve(bounds);

    addLevel(sizeOf(order_));
    for (int i = 0; i < sizeOf(order_); ++i) {
        placeOf_[order_[i].second] = i;
        setLeaf(i, bounds[order_[i].second]);
    }
    while (sizeOf(nodes_) - levelStart_.back() > 1) {
        const int first = levelStart_.back(), children = sizeOf(nodes_) - first;
        addLevel(children);
        for (int i = 0; i < children; ++i) {
            Node& parent = nodes_[levelStart_.back() + i / kWidth];
            for (int axis = 0; axis < 3; ++axis) {
                parent.low[axis][i % kWidth] = std::ranges::min(nodes_[first + i].low[axis]);
                parent.high[axis][i % kWidth] = std::ranges::max(nodes_[first + i].high[axis]);
            }
        }
    }
}

void BoundsTree::query(const Bounds& bounds, std::vector<int>& found) const {
    if (nodes_.empty()) return;
    // Finite, so that not even an endless box reaches the empty places in a node.
    const auto rounded = [](const Vec3& p) {
        constexpr double kMost = std::numeric_limits<float>::max();
        return cast<float>(
            Vec3{std::clamp(p.x, -kMost, kMost), std::clamp(p.y, -kMost, kMost), std::clamp(p.z, -kMost, kMost)});
    };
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
        while (visit.level == 0 && depth > end) found.push_back(order_[stack[--depth].index].second);
    }
}

}  // namespace jostle
