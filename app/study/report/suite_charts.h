// Each gives a grid of plots as HTML, which is empty if the runs have nothing for them.
#pragma once

#include "app/study/run_result.h"

namespace jostle::app {

/// The mean of each family under each solver.
std::string meanCharts(std::span<const RunResult> runs);

/// Each scenario's figure under the optimizer against that under the baseline.
std::string scenarioCharts(std::span<const RunResult> runs);

/// Solve time against the number of contacts and the size of the clusters.
std::string costCharts(std::span<const RunResult> runs);

}  // namespace jostle::app
