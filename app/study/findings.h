// What a suite's runs say about the two solvers.
#pragma once

#include "app/study/run_result.h"
#include "app/study/statistics.h"

namespace jostle::app {

/// The 120 scenarios together, as a group's name.
inline constexpr std::string_view kWholeSuite = "suite";
inline constexpr std::array<std::string_view, 3> kFamilies{"spheres", "boxes", "chains"};
inline constexpr std::array<std::string_view, 6> kGroups{kWholeSuite, "spheres", "boxes", "chains", "crowd", "arm"};

/// Why a run's figures mean nothing: "blew up", or "tore a joint open by over a metre". Empty if they are sound.
std::string_view failureOf(const RunResult& run);

/// One scene under both solvers.
struct RunPair {
    const RunResult *baseline, *optimizer;

    /// Whether both are sound and have the figure.
    [[nodiscard]] bool has(Figure figure) const;

    /// 1 if the optimizer is better, -1 if it is worse, and 0 if they are level.
    [[nodiscard]] int lead(Figure figure) const;
};

/// Of one of kGroups, or of "piles".
std::vector<RunPair> pairsIn(std::span<const RunResult> runs, std::string_view group);

/// The optimizer's runs of one pile at each cluster size.
std::vector<const RunResult*> clusterRuns(std::span<const RunResult> runs);

/// One metric over the pairs of a group that have it.
struct PairedMetric {
    std::string_view group;
    Figure figure;
    int pairs = 0, wins = 0, losses = 0;
    Estimate baseline{}, optimizer{};
    Estimate difference{};  ///< The optimizer's less the baseline's.
    Estimate logRatio{};    ///< The same of their logarithms, in which every scenario weighs alike.
    double baselineMedian = NAN, optimizerMedian = NAN;
};

PairedMetric compare(std::span<const RunResult> runs, std::string_view group, Figure figure);

/// Every metric of every group, where there is a pair.
std::vector<PairedMetric> compareAll(std::span<const RunResult> runs);

/// The scenarios, the crowd and the arm in which the optimizer is worse by this figure, the worst first.
std::vector<RunPair> lossesBy(std::span<const RunResult> runs, Figure figure);

}  // namespace jostle::app
