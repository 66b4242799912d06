#pragma once

#include <span>
#include <vector>

#include "engine/base/stage_clock.h"
#include "engine/solver/convergence_log.h"
#include "engine/solver/impacts.h"
#include "engine/solver/joints/mechanisms.h"
#include "engine/solver/newton_stage.h"
#include "engine/solver/packed_group.h"
#include "engine/solver/prior_stage.h"
#include "engine/solver/sweep/device.h"

namespace jostle {

class SolveTap;

/// What every group of a solve is given.
struct GroupTask {
    const SolveContext& context;
    const Params& params;
    SweepDevice& device;
    std::span<IslandEffort> efforts;      ///< For all islands.
    const PriorWeights* prior = nullptr;  ///< Null if new contacts start from nothing.
    const SolveTap* tap = nullptr;
};

/// Solves a group of islands: one large island, or small ones with the same substeps and scale, which fill the SIMD
/// lanes together. Groups share nothing that moves, so each is a task of its own.
class GroupSolver {
public:
    std::vector<int> members;  ///< Its islands.

    void arrange(const Problem& problem, const Islands& islands, const Params& params, Layout::NodeTables& tables);

    /// Takes the bodies through the whole step.
    void advance(const GroupTask& shared);

    /// Moves the bodies out of what overlap is left. The contacts' gaps must be up to date.
    void project(const GroupTask& shared);

    [[nodiscard]] const Layout& layout() const { return layout_; }

    // Of the last advance().
    [[nodiscard]] int sweeps() const { return log_.sweeps(); }
    [[nodiscard]] ConvergenceLog& log() { return log_; }
    [[nodiscard]] const PriorStage& prior() const { return prior_; }
    [[nodiscard]] double impactLoss() const { return impactLoss_; }
    [[nodiscard]] double resistanceLoss() const { return resistanceLoss_; }
    [[nodiscard]] const StageClock& clock() const { return clock_; }

private:
    void solveVelocities(const GroupTask& task, const Pass& pass, Substep substep);

    /// Returns whether it has applied the first guess.
    bool guessNewContacts(const GroupTask& task, const Pass& pass, const sweep::Settings& settings);

    /// Returns whether Newton took a step.
    bool finishIslands(const GroupTask& task, const Pass& pass, Substep substep);

    /// The exact solver's part in a substep. Returns the residual.
    double solveExactly(const GroupTask& task, const Pass& pass, const SweptIsland& island);

    [[nodiscard]] bool needsProjection(const SolveContext& context, const Pass& pass, double slack) const;
    template <class Visit>
    void forSweptIslands(const GroupTask& task, const Visit& visit);

    Layout layout_;
    PackedGroup packed_;
    Impacts impacts_;
    Mechanisms mechanisms_;
    NewtonStage newton_;
    PriorStage prior_;
    StageClock clock_;
    ConvergenceLog log_;
    std::vector<float> newtonCurve_;
    double impactLoss_ = 0, resistanceLoss_ = 0;
};

}  // namespace jostle
