#pragma once

#include <array>
#include <limits>
#include <string_view>
#include <vector>

#include "engine/base/shared_log.h"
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
    enum class Kind : std::uint8_t {
        Mean,   ///< Steps that share a sample give their mean.
        Peak,   ///< They give their largest value.
        Total,  ///< A running sum, of which they give the last.
    };

    std::string_view key;  ///< Its column in a CSV file.
    std::string_view label, unit, help;
    bool logarithmic;  ///< Its axis, until the user switches it.
    double floor;      ///< A logarithmic axis shows smaller magnitudes here.
    Kind kind;
    double (*read)(const StepFigures&);  ///< Not a number where the step has no such figure.
};

/// The meter gives 0 while no body is at rest, which must not be shown as perfect stillness.
inline double shownJitter(double jitter) { return jitter > 0 ? jitter : std::numeric_limits<double>::quiet_NaN(); }

/// What a plot can show: the rows of seriesTable(), and then some pictures of their own kind.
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
    PotentialEnergy,
    MotorWork,
    UserWork,
    FrictionLoss,
    ImpactLoss,
    Unexplained,
    GuessError,
    GuessesKept,
    SweepsSaved,
    Torques,
    Stages,
    Ledger,
    Separation
};

inline constexpr auto kSeriesCount = static_cast<std::size_t>(Plot::Torques);
inline constexpr auto kPlotCount = static_cast<std::size_t>(Plot::Separation) + 1;

const std::array<Series, kSeriesCount>& seriesTable();

inline const Series& seriesOf(Plot plot) { return seriesTable().at(static_cast<std::size_t>(plot)); }

struct Extremes {
    float low = 0, high = 0;
};

/// The figures of one step, or of several in a row.
struct Sample {
    double start = 0, time = 0;  ///< Of its first step, and the end of its last [s].
    std::int64_t step = 0;       ///< The frame that its last step made.
    int steps = 0;
    SolverKind solver = SolverKind::Optimizer;  ///< Of its last step.
    std::array<float, kSeriesCount> values{};
    std::array<float, kStageNames.size()> stageMs{};
    std::vector<float> efforts{};      ///< See StepFigures. Each is that of the step in which it was largest.
    std::vector<Extremes> extremes{};  ///< By series. Empty for a single step.

    [[nodiscard]] float operator[](Plot plot) const { return values.at(static_cast<std::size_t>(plot)); }
    [[nodiscard]] Extremes extremesOf(Plot plot) const;

    /// Takes in the sample that follows.
    void merge(const Sample& next);
};

/// One branch's figures over its whole history: a sample for each step, until it is thinned. Copies are cheap, and no
/// question takes long, however long the history is.
class History {
public:
    /// Records a step from `start` to `end` [s], which comes after all that it holds.
    void add(double start, double end, const StepFigures& step);

    /// Forgets the steps after that frame, and any that share a sample with one of them.
    void truncateAfter(std::int64_t step);

    /// About halves its memory, by merging the older samples. Their extremes are kept.
    void thin();

    [[nodiscard]] std::size_t bytes() const;

    [[nodiscard]] const SharedLog<Sample>& samples() const { return levels_.front(); }

    /// The sample of the step that was under way at that time, or ended then. Null if it has none.
    [[nodiscard]] const Sample* at(double time) const;

    /// The steps that ended after `from` and no later than `to`, as one sample. With none, its values are not numbers.
    [[nodiscard]] Sample between(double from, double to) const;

    /// The last `seconds` of it as one sample.
    [[nodiscard]] Sample recent(double seconds) const;

    /// Since when that solver had been running at `time`. It is `time` itself if the last step was another's.
    [[nodiscard]] double solverSince(SolverKind solver, double time) const;

    /// Few samples that cover those times in order, each a single one or else no longer than `grain` [s].
    [[nodiscard]] std::vector<const Sample*> outline(double from, double to, double grain) const;

private:
    void append(Sample sample);

    /// The same, where `whole` says which merged samples need not be taken apart.
    template <class Whole>
    [[nodiscard]] std::vector<const Sample*> cover(double from, double to, const Whole& whole) const;

    /// The samples, and then ever coarser summaries: each merges a fixed number of those in the level before.
    std::vector<SharedLog<Sample>> levels_{1};
    std::vector<double> switches_;  ///< When a step began under another solver than the last.
    std::size_t merged_ = 0;        ///< The samples before this place may hold several steps.
};

}  // namespace jostle::app
