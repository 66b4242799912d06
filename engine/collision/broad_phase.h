#pragma once

#include <compare>
#include <span>
#include <vector>

#include "engine/base/parallel.h"
#include "engine/collision/bounds_tree.h"
#include "engine/collision/manifold.h"
#include "engine/model/model.h"

namespace jostle {

struct BodyPair {
    BodyIndex a = 0, b = 0;  ///< a < b

    auto operator<=>(const BodyPair&) const = default;
};

/// Finds the pairs of bodies that may touch. It remembers the pairs of roomy boxes and searches again only for the
/// bodies that leave theirs. That memory never shows in the result.
class BroadPhase {
public:
    /// The sorted pairs that can collide and whose boxes overlap, each grown by its body's `reach` [m].
    std::span<const BodyPair> update(const Model& model, std::span<const Collider> colliders,
                                     std::span<const double> reach);

private:
    void refreshBounds(std::span<const Collider> colliders, std::span<const double> reach);
    void refreshCandidates(const Model& model);
    void listExcludedPairs(const Model& model);
    void addPlanePairs(const Model& model, std::span<const Collider> colliders);

    std::vector<Bounds> tight_, roomy_;
    std::vector<char> escaped_;
    std::vector<int> finite_, planes_, searchers_;
    BoundsTree tree_;
    Collector<BodyPair> collector_;
    std::vector<BodyPair> candidates_, excluded_, found_, merged_, pairs_;
};

}  // namespace jostle
