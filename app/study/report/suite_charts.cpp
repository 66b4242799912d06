#include "app/study/report/suite_charts.h"

#include <fmt/format.h>

#include "app/study/findings.h"
#include "app/study/report/chart.h"
#include "app/study/report/html.h"

namespace jostle::app {
namespace {

using enum Figure;
using enum Chart::Mark;
using Runs = std::span<const RunResult>;

struct Side {
    const char* name;
    const RunResult* RunPair::* run;
    Estimate PairedMetric::* estimate;
    double offset;  ///< Keeps its whiskers apart from the other's.
};

constexpr std::array kSides{Side{"baseline", &RunPair::baseline, &PairedMetric::baseline, -0.12},
                            Side{"optimizer", &RunPair::optimizer, &PairedMetric::optimizer, 0.12}};

Chart meanChart(Runs runs, const FigureInfo& info) {
    Chart chart{std::string(info.label), {"", false, {kGroups.begin(), kGroups.end()}}, {std::string(info.unit)}};
    for (const Side& side : kSides) {
        Chart::Series& series = chart.series.emplace_back(side.name, side.name);
        for (double place = 0; const std::string_view group : kGroups) {
            const Estimate mean = compare(runs, group, info.figure).*side.estimate;
            series.points.push_back({side.offset + place++, mean.value,
                                     fmt::format("{}, {}: {} {}", group, side.name, numberText(mean.value), info.unit),
                                     mean.low(), mean.high()});
        }
    }
    return chart;
}

Chart scenarioChart(Runs runs, const FigureInfo& info) {
    Chart chart{
        std::string(info.label), {fmt::format("baseline ({})", info.unit)}, {fmt::format("optimizer ({})", info.unit)}};
    chart.diagonal = true;
    for (const std::string_view group : std::span(kGroups).subspan(1)) {
        Chart::Series& series = chart.series.emplace_back(std::string(group), fmt::format("c{}", chart.series.size()));
        for (const RunPair& pair : pairsIn(runs, group)) {
            if (!pair.has(info.figure)) continue;
            const double x = pair.baseline->size(info.figure), y = pair.optimizer->size(info.figure);
            series.points.push_back(
                {x, y, fmt::format("{}: {} → {} {}", pair.baseline->scene, numberText(x), numberText(y), info.unit)});
        }
    }
    return chart;
}

Chart contactChart(Runs runs) {
    Chart chart{"Solve time against contact count", {"contact points"}, {"ms a step"}};
    for (const std::string_view group : {kWholeSuite, std::string_view("piles")}) {
        for (const Side& side : kSides) {
            const bool piles = group == "piles";
            Chart::Series& series =
                chart.series.emplace_back(piles ? side.name : "", side.name, piles ? DotsAndLine : FaintDots);
            for (const RunPair& pair : pairsIn(runs, group)) {
                const RunResult& run = *(pair.*side.run);
                if (!failureOf(run).empty() || run.size(Contacts) < 1) continue;
                series.points.push_back(
                    {run.size(Contacts), run.size(Solve),
                     fmt::format("{}, {}: {} ms", run.scene, side.name, numberText(run.size(Solve)))});
            }
        }
    }
    return chart;
}

Chart clusterChart(Runs runs, bool perCluster) {
    Chart chart{perCluster ? "Solve time of one cluster against its size" : "Solve time against cluster size",
                {perCluster ? "mean points in a cluster" : "most points in a cluster", false},
                {perCluster ? "µs a cluster" : "ms a step", false},
                {{"optimizer", "optimizer", DotsAndLine}}};
    for (const RunResult* run : clusterRuns(runs)) {
        const std::string limit = run->label("cluster_size");
        const double x = perCluster ? run->size(Contacts) / run->size(Clusters) : std::strtod(limit.c_str(), nullptr);
        const double y = run->size(Solve) * (perCluster ? 1e3 / run->size(Clusters) : 1);
        chart.series[0].points.push_back(
            {x, y, fmt::format("cluster_size={}: {} {}", limit, numberText(y), chart.y.title)});
    }
    return chart;
}

}  // namespace

std::string meanCharts(Runs runs) {
    std::vector<Chart> charts;
    for (const Figure figure : {Penetration, Violation, Drift}) charts.push_back(meanChart(runs, infoOf(figure)));
    return gridOf(charts);
}

std::string scenarioCharts(Runs runs) {
    std::vector<Chart> charts;
    for (const Figure figure : {Penetration, PenetrationMax, Violation, Drift, Jitter, StepMean}) {
        charts.push_back(scenarioChart(runs, infoOf(figure)));
    }
    return gridOf(charts);
}

std::string costCharts(Runs runs) {
    return gridOf({contactChart(runs), clusterChart(runs, false), clusterChart(runs, true)});
}

}  // namespace jostle::app
