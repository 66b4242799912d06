#pragma once

#include <array>
#include <span>
#include <vector>

#include "engine/solver/newton/island_system.h"
#include "engine/solver/packed_group.h"

namespace jostle {

/// An impulse [N s] and its moment about a body's centre of mass, in the world frame.
using Blow = Twist;

/// How jointed bodies answer a blow, with their joints holding. A door bounces with its inertia about the hinge.
class Articulation {
public:
    struct Change {
        BodyIndex body;
        Twist twist;
    };

    /// For a substep. It does nothing until a jointed body is struck, and then overwrites the packed arrays.
    void begin(const SolveContext& context, const Layout& layout, PackedGroup& packed, const Pass& pass);

    /// Prepares for blows on two bodies of one island; the second may be kWorld. False if neither has a joint, or if
    /// the island is too large or has a tree: they are then struck as free bodies.
    bool engage(const std::array<BodyIndex, 2>& bodies);

    /// The changes of the two bodies' velocities.
    [[nodiscard]] std::array<Twist, 2> effect(const std::array<Blow, 2>& blows) const;

    /// Those of all the bodies that move.
    std::span<const Change> changes(const std::array<Blow, 2>& blows);

private:
    bool factor(int member);
    void solve(const std::array<Blow, 2>& blows);
    [[nodiscard]] int rowOf(BodyIndex body) const;
    [[nodiscard]] Twist solvedChange(BodyIndex body) const;

    const SolveContext* context_ = nullptr;
    const Layout* layout_ = nullptr;
    PackedGroup* packed_ = nullptr;
    const Pass* pass_ = nullptr;

    std::vector<char> jointed_;  ///< By place; empty until it is needed.
    bool isPacked_ = false;
    int member_ = -1;  ///< The island whose factor `system_` holds.
    newton::IslandRows rows_;
    newton::IslandSystem system_;
    std::vector<Mat3> weights_;
    std::vector<newton::Row8> solved_;

    std::array<BodyIndex, 2> bodies_{};
    std::array<std::array<Twist, 2>, 12> unitEffects_{};
    std::vector<Change> changes_;
};

}  // namespace jostle
