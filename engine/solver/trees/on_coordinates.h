#pragma once

#include <array>
#include <span>

#include "engine/solver/joints/joint_rows.h"
#include "engine/solver/trees/tree_terms.h"

namespace jostle {

/// A part of a tree's joint: its three rates as sums over the joint's own speeds, and over its leader's for a coupling.
class OnCoordinates {
public:
    OnCoordinates(const SolveContext& context, const LinkSource& source, const JointView& view, const RigidRows& link);

    /// For the rows' speeds, which are their rates times their levers.
    void writeTerms(const SolveContext& context, const RigidRows& link, std::span<sweep::Term> terms) const;

    /// At the tree's present speeds.
    [[nodiscard]] Vec3 rates(const SolveContext& context) const;

    /// At those that it had after its last move.
    [[nodiscard]] Vec3 lastRates(const Problem& problem) const;

private:
    BodyIndex body_;
    std::array<CoordinateRows, 3> rows_{};
    std::array<int, 3> joints_{};  ///< Whose coordinate each of those is.
    int count_ = 0;
};

}  // namespace jostle
