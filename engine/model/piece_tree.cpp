#include "engine/model/piece_tree.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/base/parallel.h"

namespace jostle {
namespace {

constexpr int kLeafSize = 4;

struct Entry {
    Vec3 centre;
    int piece;
};

/// A float on the `side` of x, -1 or 1.
Vec3f roundedOut(const Vec3& x, double side) {
    return cast<float>(x + side * (0x1p-22 * absolute(x) + Vec3{1e-30, 1e-30, 1e-30}));
}

int widestAxis(std::span<const Entry> entries) {
    Bounds spread{entries[0].centre, entries[0].centre};
    for (const Entry& entry : entries) spread = merged(spread, {entry.centre, entry.centre});
    const Vec3 size = spread.high - spread.low;
    return size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
}

/// Halves the entries at their median. Ties and leaves go by piece, so every standard library builds the same tree.
Bounds addNodes(std::span<Entry> entries, std::span<const Bounds> bounds, std::vector<PieceTree::Node>& nodes,
                std::vector<int>& pieces) {
    const int index = sizeOf(nodes);
    nodes.emplace_back();
    Bounds all = bounds[entries[0].piece];
    if (sizeOf(entries) <= kLeafSize) {
        nodes[index].count = sizeOf(entries);
        nodes[index].next = sizeOf(pieces);
        std::ranges::sort(entries, {}, &Entry::piece);
        for (const Entry& entry : entries) {
            pieces.push_back(entry.piece);
            all = merged(all, bounds[entry.piece]);
        }
    } else {
        const int axis = widestAxis(entries), half = sizeOf(entries) / 2;
        std::ranges::nth_element(entries, entries.begin() + half, {},
                                 [axis](const Entry& entry) { return std::pair(entry.centre[axis], entry.piece); });
        all = addNodes(entries.first(half), bounds, nodes, pieces);
        all = merged(all, addNodes(entries.subspan(half), bounds, nodes, pieces));
        nodes[index].next = sizeOf(nodes);
    }
    nodes[index].low = roundedOut(all.low, -1);
    nodes[index].high = roundedOut(all.high, 1);
    return all;
}

}  // namespace

PieceTree PieceTreeStore::build(std::span<const Bounds> bounds) {
    std::vector<Entry> entries(bounds.size());
    for (int i = 0; i < sizeOf(bounds); ++i) entries[i] = {bounds[i].low + bounds[i].high, i};
    nodes_.clear();
    pieces_.clear();
    if (!entries.empty()) addNodes(entries, bounds, nodes_, pieces_);
    return {sizeOf(nodes_), nodes_.data(), pieces_.data()};
}

}  // namespace jostle
