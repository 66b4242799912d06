#include "engine/solver/convergence_log.h"

#include <cmath>

#include "engine/base/parallel.h"

namespace jostle {

void ConvergenceLog::beginStep(int members, double tolerance) {
    errors_.clear();
    newton_.clear();
    substeps_.clear();
    members_.assign(members, {});
    tolerance_ = tolerance;
}

void ConvergenceLog::beginSubstep() { substeps_.push_back({.first = sizeOf(errors_)}); }

void ConvergenceLog::addSweeps(std::span<const float> meanSquaredErrors, bool all) {
    errors_.insert(errors_.end(), meanSquaredErrors.begin(), meanSquaredErrors.end());
    substeps_.back().count += sizeOf(meanSquaredErrors);
    substeps_.back().all = all;
}

void ConvergenceLog::noteWorst(int member, std::span<const float> newton) {
    members_[member] = {sizeOf(substeps_) - 1, sizeOf(newton_), sizeOf(newton)};
    newton_.insert(newton_.end(), newton.begin(), newton.end());
}

IslandReport ConvergenceLog::report(int member, const IslandEffort& effort, std::vector<Convergence>& curves,
                                    int& used) {
    const Worst& worst = members_[member];
    Sweeps& swept = substeps_[worst.substep];
    int curve = worst.newtonCount == 0 ? swept.curve : -1;
    if (curve < 0) {
        curve = used++;
        if (worst.newtonCount == 0) swept.curve = curve;
        if (used > sizeOf(curves)) curves.emplace_back();
        curves[curve].sweeps.resize(swept.count);
        for (int i = 0; i < swept.count; ++i) curves[curve].sweeps[i] = std::sqrt(errors_[swept.first + i]);
        const auto steps = std::span(newton_).subspan(worst.firstNewton, worst.newtonCount);
        curves[curve].newton.assign(steps.begin(), steps.end());
    }
    return {.sweeps = sweeps(),
            .newtonSteps = effort.newtonSteps,
            .substeps = effort.substeps,
            .residual = static_cast<float>(effort.residual),
            .tolerance = static_cast<float>(tolerance_),
            .capped = effort.unsolved || (swept.all && effort.residual > tolerance_),
            .starved = effort.starved,
            .curve = curve};
}

}  // namespace jostle
