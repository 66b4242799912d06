#include "app/viewer/physics/history.h"

#include <algorithm>
#include <ranges>

namespace jostle::app {
namespace {

constexpr double kShortestSample = 0.016;  ///< [s]

using Step = const StepFigures&;

constexpr std::array<Series, kSeriesCount> kSeries{{
    {"Penetration", "m", "Each moving body's deepest overlap, as a mean over the bodies.", 1e-9, false,
     [](Step s) { return s.metrics.penetrationMean; }},
    {"Jitter", "m/s",
     "Root mean square speed of the bodies that have stayed within 1 mm for a second. Blank while there are none.",
     1e-9, false, [](Step s) { return shownJitter(s.metrics.jitter); }},
    {"Step time", "s", "Wall time of one whole step, collision detection included.", 1e-6, false,
     [](Step s) { return s.report.totalMs / 1000; }},
    {"Energy drift", "%/s",
     "Change in energy that friction, impacts and your own pushing do not explain. The plot shows its size; in the "
     "figure, positive is a gain.",
     1e-3, false, [](Step s) { return 100 * s.metrics.energyDrift; }},
    {"Constraint violation", "%",
     "Share of the touching contacts and joints that are over 0.1 mm out, or close faster than 1 mm/s.", 0, false,
     [](Step s) { return 100 * s.metrics.violation; }},
    {"Deepest penetration", "m", "The deepest overlap of any two bodies.", 1e-9, true,
     [](Step s) { return s.metrics.penetrationMax; }},
    {"Joint error", "m", "The widest gap in any joint.", 1e-9, true, [](Step s) { return s.metrics.jointErrorMax; }},
    {"Kinetic energy", "J", "Of all bodies, turning included.", 1e-12, false,
     [](Step s) { return s.metrics.kineticEnergy; }},
    {"Solver residual", "m/s", "Root mean square velocity error of the worst island, by the solver's own account.",
     1e-9, true, [](Step s) { return s.report.solve.residual; }},
    {"Sweeps", "", "The most that any island took, over all its substeps.", 0, false,
     [](Step s) { return static_cast<double>(s.report.solve.sweeps); }},
    {"Contacts", "", "Contact points, open speculative ones included.", 0, false,
     [](Step s) { return static_cast<double>(s.report.solve.contacts); }},
    {"Flow", "/s", "People who cross the layout's counting lines in a second.", 0, false,
     [](Step s) { return s.crowd.flow; }},
    {"Density", "/m²", "People on a square metre, at the busiest place.", 0, false,
     [](Step s) { return s.crowd.density; }},
    {"Highest compression", "N", "The largest force with which other people and walls squeeze one person.", 0, true,
     [](Step s) { return s.crowd.highestCompression; }},
    {"Walking speed", "m/s", "Along each person's way, as a mean over the people.", 0, false,
     [](Step s) { return s.crowd.meanSpeed; }},
    {"Pairs that push", "", "Pairs of people whose contact bears load.", 0, false,
     [](Step s) { return static_cast<double>(s.crowd.loadedContacts); }},
    {"Torque compliance", "%",
     "Share of the motors whose limit allows the effort that they need to follow their command.", 0, false,
     [](Step s) { return 100 * s.metrics.torqueCompliance; }},
}};

}  // namespace

const std::array<Series, kSeriesCount>& seriesTable() { return kSeries; }

void Sample::merge(const Sample& next) {
    steps += next.steps;
    time = next.time;
    const float weight = static_cast<float>(next.steps) / static_cast<float>(steps);
    for (std::size_t i = 0; i < values.size(); ++i) {
        const float mine = values[i], theirs = next.values[i];
        const bool noMean = kSeries[i].peak || std::isnan(mine) || std::isnan(theirs);
        values[i] = noMean ? std::fmax(mine, theirs) : std::lerp(mine, theirs, weight);
    }
    for (std::size_t i = 0; i < stageMs.size(); ++i) stageMs[i] = std::lerp(stageMs[i], next.stageMs[i], weight);
    efforts.resize(next.efforts.size(), std::numeric_limits<float>::quiet_NaN());
    for (std::size_t i = 0; i < efforts.size(); ++i) {
        if (std::isnan(efforts[i]) || std::abs(next.efforts[i]) > std::abs(efforts[i])) efforts[i] = next.efforts[i];
    }
}

void History::add(double start, double end, const StepFigures& step) {
    Sample sample{end, 1, !samples_.empty() && start > samples_.back().time};
    for (std::size_t i = 0; i < kSeriesCount; ++i) {
        sample.values[i] = static_cast<float>(kSeries[i].read(step));
    }
    std::ranges::transform(step.report.stageMs, sample.stageMs.begin(),
                           [](double ms) { return static_cast<float>(ms); });
    sample.efforts = step.efforts;

    if (samples_.empty() || sample.afterGap || start - sampleStart_ >= kShortestSample) {
        samples_.push_back(std::move(sample));
        sampleStart_ = start;
    } else {
        samples_.back().merge(sample);
    }
    while (samples_.front().time < end - kWindow) samples_.pop_front();
}

Sample History::recent(double seconds) const {
    Sample sum;
    sum.values.fill(std::numeric_limits<float>::quiet_NaN());
    for (const Sample& sample : std::views::reverse(samples_)) {
        if (sample.time <= samples_.back().time - seconds) break;
        sum.merge(sample);
    }
    return sum;
}

}  // namespace jostle::app
