// Which joints are coordinates of trees.
#pragma once

#include <span>
#include <vector>

#include "engine/base/buckets.h"
#include "engine/base/disjoint_sets.h"
#include "engine/model/inertia.h"
#include "engine/model/joint.h"

namespace jostle {

/// A body of a tree, and the joint by which it hangs.
struct TreeLink {
    BodyIndex body = 0;
    Inertia inertia;
    int parent = -1;           ///< Its place among the links; -1 for a root.
    BodyIndex above = kWorld;  ///< The parent's body, or a root's base, which no force moves.
    int joint = -1;            ///< -1 for a floating root.
    int firstDof = 0, dofCount = 0;
};

/// Bodies whose poses follow from their joints' positions. Its velocities are the joints' speeds, after six for a
/// floating tree: the velocity of its centre of mass and its root's spin, in the world frame.
struct Tree {
    std::vector<TreeLink> links;  ///< Parents first. Only a tree that does not float can have several roots.
    int dofCount = 0;

    [[nodiscard]] bool floats() const { return links[0].joint < 0; }

    /// Takes in a tree that does not float.
    void append(const Tree& other);
};

class Forest {
public:
    /// A body's or a joint's place; `tree` is -1 if it is in none.
    struct Place {
        int tree = -1, link = 0;
    };

    /// Takes the reduced joints in their order, but for those that would close a loop. Everything without mass counts
    /// as one body. Trees with fixed bases that a coupling connects become one.
    void find(std::span<const Joint> joints, std::span<const Inertia> inertias);

    [[nodiscard]] std::span<const Tree> trees() const { return trees_; }
    [[nodiscard]] Place placeOfBody(BodyIndex body) const {
        return trees_.empty() || body < 0 || body >= std::ssize(bodyPlaces_) ? Place{} : bodyPlaces_[body];
    }
    [[nodiscard]] Place placeOfJoint(int joint) const { return trees_.empty() ? Place{} : jointPlaces_[joint]; }

    /// Whether the joint has a coupling whose two ends are coordinates of one tree.
    [[nodiscard]] bool couples(std::span<const Joint> joints, int joint) const;

private:
    void grow(const TreeLink& root, std::span<const Joint> joints, std::span<const Inertia> inertias);
    void mergeCoupled(std::span<const Joint> joints);
    void notePlaces(int tree);

    std::vector<Tree> trees_;
    std::vector<Place> bodyPlaces_, jointPlaces_;
    std::vector<int> edges_;
    Buckets edgesByBody_;
    DisjointSets sets_;
};

}  // namespace jostle
