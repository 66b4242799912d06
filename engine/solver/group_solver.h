#pragma once

#include <span>
#include <vector>

#include "engine/base/stage_clock.h"
#include "engine/solver/effort.h"
#include "engine/solver/impacts.h"
#include "engine/solver/mechanisms.h"
#include "engine/solver/newton/interior_point.h"
#include "engine/solver/newton/steadying.h"
#include "engine/solver/packed_group.h"
#include "engine/solver/sweep/device.h"

namespace jostle {

/// Solves a group of islands: one large island, or small ones with the same substeps, which fill the SIMD lanes
/// together. Groups share nothing that moves, so each is a task of its own.
class GroupSolver {
public:
    std::vector<int> members;  ///< Its islands.

    void arrange(const Problem& problem, const Islands& islands, const Params& params, Layout::NodeTables& tables);

    /// Takes the bodies through the whole step. `efforts` is for all islands.
    void advance(const SolveContext& context, const Params& params, SweepDevice& device,
                 std::span<IslandEffort> efforts);

    /// Moves the bodies out of what overlap is left. The contacts' gaps must be up to date.
    void project(const SolveContext& context, const Params& params, SweepDevice& device);

    [[nodiscard]] const Layout& layout() const { return layout_; }
    /// Of the last advance(); the counts that the islands' efforts do not hold.
    [[nodiscard]] const SolveReport& report() const { return report_; }
    [[nodiscard]] const StageClock& clock() const { return clock_; }

private:
    void markFlyingBodies(const SolveContext& context, const Params& params) const;
    void moveFreely(const SolveContext& context, const Params& params, double h);
    void finishIslands(const SolveContext& context, const Params& params, double h, std::span<IslandEffort> efforts);
    [[nodiscard]] double residualOf(int member, int constraints) const;
    double applyNewton(const SolveContext& context, int member, const Params& params, double h, double residual,
                       IslandEffort& effort);
    void listRows(int member);
    bool steady(const SolveContext& context, int member, double h);
    void integrate(const SolveContext& context, const Pass& pass);
    [[nodiscard]] bool needsProjection(const SolveContext& context, double slack) const;

    Layout layout_;
    PackedGroup packed_;
    Impacts impacts_;
    Mechanisms mechanisms_;

    newton::IslandRows islandRows_;
    newton::IslandSystem system_;
    newton::InteriorPoint interiorPoint_;
    newton::Steadying steadying_;
    std::vector<newton::FreeMotion> freeMotions_;
    SolveReport report_;
    StageClock clock_;
};

}  // namespace jostle
