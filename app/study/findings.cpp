#include "app/study/findings.h"

#include <algorithm>

namespace jostle::app {
namespace {

constexpr double kTimingNoise = 0.1;  ///< Step times that differ by a smaller share are level.

bool isIn(const RunResult& run, std::string_view group) {
    const std::string family = run.label("family");
    return group == kWholeSuite ? std::ranges::count(kFamilies, family) > 0 : family == group;
}

/// Positive where the optimizer is better.
double gainOf(const RunPair& pair, Figure figure) {
    const double rise = pair.optimizer->size(figure) - pair.baseline->size(figure);
    return infoOf(figure).higherIsBetter ? rise : -rise;
}

}  // namespace

std::string_view failureOf(const RunResult& run) {
    if (run.blownUp) return "blew up";
    return run.size(Figure::JointError) > 1000 ? "tore a joint open by over a metre" : "";
}

bool RunPair::has(Figure figure) const {
    return failureOf(*baseline).empty() && failureOf(*optimizer).empty() &&
           std::isfinite(baseline->size(figure) + optimizer->size(figure));
}

int RunPair::lead(Figure figure) const {
    const FigureInfo& info = infoOf(figure);
    const double gain = gainOf(*this, figure);
    const double level = info.negligible > 0 ? info.negligible : kTimingNoise * baseline->size(figure);
    return gain > level ? 1 : gain < -level ? -1 : 0;
}

std::vector<RunPair> pairsIn(std::span<const RunResult> runs, std::string_view group) {
    std::vector<RunPair> pairs;
    for (std::size_t i = 1; i < runs.size(); ++i) {
        const RunResult &first = runs[i - 1], &second = runs[i];
        if (first.solver == "baseline" && first.scene == second.scene && isIn(first, group)) {
            pairs.push_back({&first, &second});
        }
    }
    return pairs;
}

std::vector<const RunResult*> clusterRuns(std::span<const RunResult> runs) {
    std::vector<const RunResult*> found;
    for (const RunResult& run : runs) {
        if (isIn(run, "clusters")) found.push_back(&run);
    }
    return found;
}

PairedMetric compare(std::span<const RunResult> runs, std::string_view group, Figure figure) {
    PairedMetric comparison{group, figure};
    std::vector<double> baseline, optimizer, difference, logRatio;
    // Without a floor, one figure of next to nothing would outweigh all the others.
    const double floor = std::max(infoOf(figure).negligible / 10, 1e-9);
    for (const RunPair& pair : pairsIn(runs, group)) {
        if (!pair.has(figure)) continue;
        baseline.push_back(pair.baseline->size(figure));
        optimizer.push_back(pair.optimizer->size(figure));
        difference.push_back(optimizer.back() - baseline.back());
        logRatio.push_back(std::log(std::max(optimizer.back(), floor) / std::max(baseline.back(), floor)));
        ++comparison.pairs;
        comparison.wins += pair.lead(figure) > 0 ? 1 : 0;
        comparison.losses += pair.lead(figure) < 0 ? 1 : 0;
    }
    comparison.baseline = estimateMean(baseline);
    comparison.optimizer = estimateMean(optimizer);
    comparison.difference = estimateMean(difference);
    comparison.logRatio = estimateMean(logRatio);
    comparison.baselineMedian = percentileOf(baseline, 50);
    comparison.optimizerMedian = percentileOf(optimizer, 50);
    return comparison;
}

std::vector<PairedMetric> compareAll(std::span<const RunResult> runs) {
    std::vector<PairedMetric> all;
    for (const std::string_view group : kGroups) {
        for (const FigureInfo& info : metricTable()) {
            if (const PairedMetric one = compare(runs, group, info.figure); one.pairs > 0) all.push_back(one);
        }
    }
    return all;
}

std::vector<RunPair> lossesBy(std::span<const RunResult> runs, Figure figure) {
    std::vector<RunPair> losses;
    for (const std::string_view group : std::span(kGroups).subspan(1)) {
        std::ranges::copy_if(pairsIn(runs, group), std::back_inserter(losses),
                             [&](const RunPair& pair) { return pair.has(figure) && pair.lead(figure) < 0; });
    }
    std::ranges::stable_sort(losses, {}, [&](const RunPair& pair) { return gainOf(pair, figure); });
    return losses;
}

}  // namespace jostle::app
