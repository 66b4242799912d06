// What the exact methods can say of one step of a simulation. `before` is the simulation as that step begins.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "engine/exact/problem.h"

namespace jostle {
class Simulation;
}

namespace jostle::exact {

/// The step's first substep, as contacts alone.
struct FrameProblem {
    Problem problem;         ///< In the global form.
    int eliminatedRows = 0;  ///< Of joints, which are now part of M and f.
    int frozenRows = 0;      ///< Of limits, motors and resistances, whose solved impulses are now part of f.
    bool reduced = false;    ///< Some velocities are a tree's or a block's.

    /// Sentences on what the velocities are, and on what was eliminated and frozen.
    [[nodiscard]] std::string description() const;
};

FrameProblem problemOfStep(const Simulation& before);

struct StepCheck {
    /// By body: how far the velocity that the step gave it is from the exact solver's, as the root of
    /// |dv|^2 + (radius of gyration |dw|)^2 [m/s].
    std::vector<double> errors;
    double residual = 0;  ///< That the exact solver left in its worst island [m/s].
    bool converged = true;

    /// The body with the largest error, if any has one.
    [[nodiscard]] std::optional<int> worst() const;
    [[nodiscard]] double largest() const { return worst() ? errors[*worst()] : 0; }
};

/// Takes the step with its own solver and with the exact one. Once `cancelled`, it returns soon and means nothing.
StepCheck checkStep(const Simulation& before, const std::function<bool()>& cancelled = {});

}  // namespace jostle::exact
