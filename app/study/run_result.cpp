#include "app/study/run_result.h"

#include <fmt/format.h>

#include <algorithm>

namespace jostle::app {
namespace {

using enum Figure;

constexpr std::array<FigureInfo, kFigureCount> kTable{{
    {Penetration, "penetration_mean_um", "Mean penetration", "µm", 0.1},
    {PenetrationMax, "penetration_max_um", "Deepest penetration", "µm", 10},
    {Violation, "constraint_violation_pct", "Constraint violation", "%", 0.01},
    {Drift, "energy_drift_pct_per_s", "Energy drift", "%/s", 0.001},
    {Jitter, "jitter_mm_per_s", "Jitter", "mm/s", 0.01},
    {JointError, "joint_error_max_mm", "Largest joint error", "mm", 0.001},
    {Compliance, "torque_compliance_pct", "Torque compliance", "%", 0.1, false, true},
    {StepMean, "step_ms_mean", "Mean step time", "ms", 0, true},
    {StepMedian, "step_ms_p50", "Median step time", "ms", 0, true},
    {StepP99, "step_ms_p99", "99th percentile of step time", "ms", 0, true},
    {FrameRate, "frame_rate_mean", "Frame rate", "fps", 0.1, true, true},
    {FrameRateSpread, "frame_rate_sd", "Frame-rate spread", "fps", 0.1, true},
    {Solve, "solve_ms_mean", "Solve time", "ms", 0, true},
    {Memory, "memory_mb", "Memory", "MB", 0, true},
    {Moved, "moved_max_mm", "Farthest move", "mm"},
    {Contacts, "contacts", "Contact points", ""},
    {Clusters, "clusters", "Clusters", ""},
    {StarvedSteps, "starved_steps", "Starved steps", ""},
}};

static_assert(std::ranges::all_of(kTable, [](const FigureInfo& info) {
    return &info == &kTable[static_cast<std::size_t>(info.figure)];
}));

}  // namespace

std::string FigureInfo::heading() const {
    return unit.empty() ? std::string(label) : fmt::format("{} ({})", label, unit);
}

std::span<const FigureInfo> figureTable() { return kTable; }

std::span<const FigureInfo> metricTable() { return figureTable().first(static_cast<std::size_t>(Solve)); }

std::string RunResult::label(std::string_view key) const {
    const auto found = std::ranges::find(labels, key, &Labels::value_type::first);
    return found == labels.end() ? "" : found->second;
}

}  // namespace jostle::app
