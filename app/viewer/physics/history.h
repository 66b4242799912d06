#pragma once

#include <array>
#include <deque>
#include <limits>
#include <string_view>

#include "engine/metrics/metrics.h"

namespace jostle::app {

/// One thing that can be plotted against time.
struct Series {
    std::string_view label, unit, help;
    double floor;  ///< Above 0, the axis is logarithmic, and shows smaller magnitudes here.
    bool peak;     ///< Steps that share a sample give their largest value, not their mean.
    double (*read)(const StepMetrics&, const StepReport&);  ///< Not a number where the step has no such figure.
};

/// The meter gives 0 while no body is at rest, which must not be shown as perfect stillness.
inline double shownJitter(double jitter) { return jitter > 0 ? jitter : std::numeric_limits<double>::quiet_NaN(); }

inline constexpr std::size_t kSeriesCount = 11;

/// The most telling come first.
const std::array<Series, kSeriesCount>& seriesTable();

struct Sample {
    double time = 0;  ///< At the end of its last step [s].
    int steps = 0;
    bool afterGap = false;  ///< Another solver ran before it.
    std::array<float, kSeriesCount> values{};
    std::array<float, kStageNames.size()> stageMs{};

    /// Takes in the sample that follows.
    void merge(const Sample& next);
};

/// One solver's recent steps. Short steps share a sample, so the size is bounded whatever the time step.
class History {
public:
    static constexpr double kWindow = 20;  ///< [s]

    /// Records a step from `start` to `end` [s].
    void add(double start, double end, const StepMetrics& metrics, const StepReport& report);

    [[nodiscard]] const std::deque<Sample>& samples() const { return samples_; }

    /// The last `seconds` of it as one sample. With no steps, its values are not numbers.
    [[nodiscard]] Sample recent(double seconds) const;

private:
    std::deque<Sample> samples_;
    double sampleStart_ = 0;
};

}  // namespace jostle::app
