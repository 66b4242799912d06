#pragma once

#include <array>
#include <span>
#include <vector>

#include "engine/solver/jointed_response.h"
#include "engine/solver/newton/island_system.h"
#include "engine/solver/packed_group.h"

namespace jostle {

/// A door bounces with its inertia about the hinge.
class Articulation final : public JointedResponse {
public:
    /// For a substep. It does nothing until a jointed body is struck, and then overwrites the packed arrays.
    void begin(const SolveContext& context, const Layout& layout, PackedGroup& packed, const Pass& pass);

    /// Prepares for blows on two bodies of one island; the second may be kWorld. False if neither has a joint, or if
    /// the island is too large or has a tree: they are then struck as free bodies.
    bool engage(const std::array<BodyIndex, 2>& bodies);

    [[nodiscard]] std::array<Twist, 2> effect(const std::array<Blow, 2>& blows) const override;
    std::span<const VelocityChange> changes(const std::array<Blow, 2>& blows) override;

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
    std::vector<VelocityChange> changes_;
};

}  // namespace jostle
