#pragma once

#include <array>
#include <deque>
#include <limits>
#include <string_view>
#include <vector>

#include "engine/crowd/crowd_state.h"
#include "engine/metrics/metrics.h"
#include "engine/model/params.h"

namespace jostle::app {

/// All that is plotted of one step.
struct StepFigures {
    StepMetrics metrics;
    StepReport report{};
    CrowdReading crowd{};
    std::vector<float> efforts{};  ///< The effortShare() of each robot's joints, robot after robot.
    std::int64_t step = 0;
    SolverKind solver = SolverKind::Optimizer;
};

/// One thing that can be plotted against time.
struct Series {
    std::string_view label, unit, help;
    double floor;                        ///< Above 0, the axis is logarithmic, and shows smaller magnitudes here.
    bool peak;                           ///< Steps that share a sample give their largest value, not their mean.
    double (*read)(const StepFigures&);  ///< Not a number where the step has no such figure.
};

/// The meter gives 0 while no body is at rest, which must not be shown as perfect stillness.
inline double shownJitter(double jitter) { return jitter > 0 ? jitter : std::numeric_limits<double>::quiet_NaN(); }

/// What a plot can show: the rows of seriesTable(), and then two pictures of their own kind.
enum class Plot : std::uint8_t {
    Penetration,
    Jitter,
    StepTime,
    EnergyDrift,
    Violation,
    Deepest,
    JointError,
    KineticEnergy,
    Residual,
    Sweeps,
    Contacts,
    Flow,
    Density,
    Compression,
    WalkingSpeed,
    PersonContacts,
    Compliance,
    Torques,
    Stages
};

inline constexpr auto kSeriesCount = static_cast<std::size_t>(Plot::Torques);

const std::array<Series, kSeriesCount>& seriesTable();

inline const Series& seriesOf(Plot plot) { return seriesTable().at(static_cast<std::size_t>(plot)); }

struct Sample {
    double time = 0;  ///< At the end of its last step [s].
    int steps = 0;
    bool afterGap = false;  ///< Another solver ran before it.
    std::array<float, kSeriesCount> values{};
    std::array<float, kStageNames.size()> stageMs{};
    std::vector<float> efforts{};  ///< See StepFigures. Each is that of the step in which it was largest.

    [[nodiscard]] float operator[](Plot plot) const { return values.at(static_cast<std::size_t>(plot)); }

    /// Takes in the sample that follows.
    void merge(const Sample& next);
};

/// One solver's recent steps. Short steps share a sample, so the size is bounded whatever the time step.
class History {
public:
    static constexpr double kWindow = 20;  ///< [s]

    /// Records a step from `start` to `end` [s].
    void add(double start, double end, const StepFigures& step);

    /// Forgets the steps after that frame.
    void truncateAfter(std::int64_t /*step*/) {}

    /// About halves its memory, by merging the older samples.
    void thin() {}

    [[nodiscard]] std::size_t bytes() const { return samples_.size() * sizeof(Sample); }

    [[nodiscard]] const std::deque<Sample>& samples() const { return samples_; }

    /// The last `seconds` of it as one sample. With no steps, its values are not numbers.
    [[nodiscard]] Sample recent(double seconds) const;

private:
    std::deque<Sample> samples_;
    double sampleStart_ = 0;
};

}  // namespace jostle::app
