#pragma once

#include "engine/state.h"
#include "gpu/kernels/records.h"

namespace jostle::gpu {

/// What the CPU decides of a step before it is solved: the velocities of the bodies on paths, and the hand's pull.
class Nudges {
public:
    /// Gives `state` those velocities, until undo().
    void apply(const Model& model, State& state);
    void undo(State& state) const;

    /// For contacts that are made as a step begins, and not at the end of the one before.
    void look(const Model& model, const State& state);

    [[nodiscard]] std::span<const Nudge> list() const { return list_; }

    /// See pullHeldBody().
    [[nodiscard]] const Twist& pulled() const { return pulled_; }

private:
    std::vector<Nudge> list_;
    std::vector<std::pair<Pose, Twist>> before_;
    Twist pulled_;
};

}  // namespace jostle::gpu
