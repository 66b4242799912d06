#pragma once

#include <span>
#include <vector>

#include "engine/math/scalar.h"
#include "engine/math/vector.h"

namespace jostle {

/// An axis-aligned box.
struct Bounds {
    Vec3 low, high;
};

JOSTLE_INLINE bool overlap(const Bounds& a, const Bounds& b) {
    const Vec3 ahead = a.low - b.high, behind = b.low - a.high;  // One comparison, as six branches would mostly miss.
    return larger(larger(larger(ahead.x, behind.x), larger(ahead.y, behind.y)), larger(ahead.z, behind.z)) <= 0;
}

JOSTLE_INLINE Bounds merged(const Bounds& a, const Bounds& b) {
    return {{smaller(a.low.x, b.low.x), smaller(a.low.y, b.low.y), smaller(a.low.z, b.low.z)},
            {larger(a.high.x, b.high.x), larger(a.high.y, b.high.y), larger(a.high.z, b.high.z)}};
}

JOSTLE_INLINE Bounds grown(const Bounds& bounds, double by) {
    return {bounds.low - Vec3{by, by, by}, bounds.high + Vec3{by, by, by}};
}

/// Round a box with half sides `half` that is turned and then centred on `middle`.
JOSTLE_INLINE Bounds boundsOfBox(const Vec3& middle, const Mat3& rotation, const Vec3& half) {
    const Vec3* axes = rotation.column;
    const Vec3 spread = Mat3{{absolute(axes[0]), absolute(axes[1]), absolute(axes[2])}} * half;
    return {middle - spread, middle + spread};
}

/// Nested boxes round a shape's triangles or parts, in the shape's frame. It does not own its arrays.
struct PieceTree {
    /// Each is followed by all that lie under it.
    struct Node {
        Vec3f low, high;
        int count = 0;  ///< Of a leaf's pieces; 0 for the other nodes.
        int next = 0;   ///< A leaf's first place in `pieces`. Otherwise the first node that is not under this one.
    };

    int nodeCount = 0;
    const Node* nodes = nullptr;
    const int* pieces = nullptr;

    /// Calls visit(piece) for the pieces in every leaf whose box, like all the boxes round it, passes meets(Bounds).
    /// `meets` may grow stricter on the way, as in a search for the nearest.
    template <class Meets, class Visit>
    JOSTLE_PORTABLE void walk(const Meets& meets, const Visit& visit) const {
        for (int i = 0; i < nodeCount;) {
            const Node& node = nodes[i];
            const bool met = meets(Bounds{cast<double>(node.low), cast<double>(node.high)});
            for (int k = 0; met && k < node.count; ++k) visit(pieces[node.next + k]);
            i = met || node.count > 0 ? i + 1 : node.next;
        }
    }
};

/// Builds a PieceTree, and owns its arrays.
class PieceTreeStore {
public:
    PieceTree build(std::span<const Bounds> bounds);

private:
    std::vector<PieceTree::Node> nodes_;
    std::vector<int> pieces_;
};

}  // namespace jostle
