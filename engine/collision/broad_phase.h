#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/base/buckets.h"
#include "engine/base/parallel.h"
#include "engine/collision/body_pair.h"
#include "engine/collision/bounds_tree.h"
#include "engine/model/model.h"

namespace jostle {

/// Finds the pairs of bodies that may touch. It remembers the pairs of roomy boxes and searches again only for the
/// bodies that leave theirs. That memory never shows in the result.
class BroadPhase {
public:
    /// The sorted pairs that can collide and whose boxes overlap, each grown by its body's `reach` [m].
    std::span<const BodyPair> update(const Model& model, std::span<const Collider> colliders,
                                     std::span<const double> reach);

private:
    /// A kinematic body counts as static: it meets only the bodies that forces move.
    enum class Kind : std::uint8_t { Plane, Static, Moving };

    struct Group {
        std::vector<int> members, escaped;
        BoundsTree tree;
    };

    bool refreshKinds(const Model& model);
    void refreshBounds(std::span<const Collider> colliders, std::span<const double> reach, bool afresh);
    void refreshTrees(bool afresh);
    void searchRound(int body, std::vector<BodyPair>& out) const;
    void refreshCandidates();
    void addPlanePairs(std::span<const Collider> colliders, std::span<const double> reach);
    void removeBarredPairs(const Model& model);

    std::vector<Kind> kinds_;
    bool filtered_ = false;  ///< Some body has a collision filter.
    std::vector<Bounds> tight_, roomy_;
    std::vector<char> escaped_;  ///< The body has a new roomy box.
    std::vector<int> planes_, searchers_;
    Group static_, moving_;  ///< Apart, so that static bodies are never sorted again and never meet each other.
    Collector<BodyPair> collector_;
    Buckets partners_;
    std::vector<BodyPair> candidates_, found_, scratch_, pairs_;
};

}  // namespace jostle
