#include "app/viewer/physics/history.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/base/bytes.h"

namespace jostle::app {
namespace {

constexpr std::size_t kFanOut = 8;
constexpr float kNoValue = std::numeric_limits<float>::quiet_NaN();

float blend(Series::Kind kind, float earlier, float later, float weight) {
    if (std::isnan(earlier) || std::isnan(later) || kind == Series::Kind::Peak) return std::fmax(earlier, later);
    return kind == Series::Kind::Total ? later : std::lerp(earlier, later, weight);
}

}  // namespace

Extremes Sample::extremesOf(Plot plot) const {
    return extremes.empty() ? Extremes{(*this)[plot], (*this)[plot]} : extremes.at(static_cast<std::size_t>(plot));
}

void Sample::merge(const Sample& next) {
    if (steps == 0) {
        *this = next;
        return;
    }
    steps += next.steps;
    time = next.time;
    step = next.step;
    solver = next.solver;
    if (extremes.empty()) {
        extremes.reserve(kSeriesCount);
        for (const float value : values) extremes.push_back({value, value});
    }
    const float weight = static_cast<float>(next.steps) / static_cast<float>(steps);
    for (std::size_t i = 0; i < values.size(); ++i) {
        const Extremes theirs = next.extremesOf(static_cast<Plot>(i));
        extremes[i] = {std::fmin(extremes[i].low, theirs.low), std::fmax(extremes[i].high, theirs.high)};
        values[i] = blend(seriesTable()[i].kind, values[i], next.values[i], weight);
    }
    for (std::size_t i = 0; i < stageMs.size(); ++i) stageMs[i] = std::lerp(stageMs[i], next.stageMs[i], weight);
    efforts.resize(next.efforts.size(), kNoValue);
    for (std::size_t i = 0; i < efforts.size(); ++i) {
        if (std::isnan(efforts[i]) || std::abs(next.efforts[i]) > std::abs(efforts[i])) efforts[i] = next.efforts[i];
    }
}

void History::add(double start, double end, const StepFigures& step) {
    Sample sample{start, end, step.step, 1, step.solver};
    std::ranges::transform(seriesTable(), sample.values.begin(),
                           [&](const Series& series) { return static_cast<float>(series.read(step)); });
    std::ranges::transform(step.report.stageMs, sample.stageMs.begin(),
                           [](double ms) { return static_cast<float>(ms); });
    sample.efforts = step.efforts;
    if (!samples().empty() && samples().back().solver != step.solver) switches_.push_back(start);
    append(std::move(sample));
}

void History::append(Sample sample) {
    levels_.front().add(std::move(sample));
    for (std::size_t level = 0; levels_[level].size() % kFanOut == 0; ++level) {
        const SharedLog<Sample>& finer = levels_[level];
        Sample summary;
        for (std::size_t i = finer.size() - kFanOut; i < finer.size(); ++i) summary.merge(finer[i]);
        if (level + 1 == levels_.size()) levels_.emplace_back();
        levels_[level + 1].add(std::move(summary));
    }
}

void History::truncateAfter(std::int64_t step) {
    std::size_t count = samples().countWhile([&](const Sample& sample) { return sample.step <= step; });
    merged_ = std::min(merged_, count);
    for (SharedLog<Sample>& level : levels_) {
        level.truncate(count);
        count /= kFanOut;
    }
    std::erase_if(switches_, [&](double time) { return samples().empty() || time >= samples().back().time; });
}

void History::thin() {
    // The older three quarters shrink to about an eighth of their number, evenly over their steps.
    const SharedLog<Sample>& all = samples();
    const std::size_t older = all.size() * 3 / 4;
    if (older < kFanOut) return;
    std::size_t steps = 0;
    for (std::size_t i = 0; i < older; ++i) steps += all[i].steps;
    const std::size_t enough = steps / (older / kFanOut);

    History thinned;
    Sample group;
    for (std::size_t i = 0; i < older; ++i) {
        group.merge(all[i]);
        if (std::cmp_greater_equal(group.steps, enough) || i + 1 == older || all[i + 1].solver != group.solver) {
            thinned.append(std::exchange(group, {}));
        }
    }
    thinned.merged_ = thinned.samples().size() + std::max(merged_, older) - older;
    for (std::size_t i = older; i < all.size(); ++i) thinned.append(all[i]);
    thinned.switches_ = std::move(switches_);
    *this = std::move(thinned);
}

std::size_t History::bytes() const {
    if (samples().empty()) return 0;
    std::size_t count = 0;
    for (const SharedLog<Sample>& level : levels_) count += level.size();
    const std::size_t withExtremes = count - samples().size() + merged_;
    return count * (sizeof(Sample) + bytesOf(samples().back().efforts)) +
           withExtremes * kSeriesCount * sizeof(Extremes);
}

const Sample* History::at(double time) const {
    const std::size_t place = samples().countWhile([&](const Sample& sample) { return sample.time < time; });
    return place < samples().size() && samples()[place].start < time ? &samples()[place] : nullptr;
}

template <class Whole>
std::vector<const Sample*> History::cover(double from, double to, const Whole& whole) const {
    struct Node {
        std::size_t level, place;
    };
    std::vector<Node> pending;  // The earliest is last.
    const auto push = [&](std::size_t level, std::size_t first, std::size_t end) {
        while (end > first) pending.push_back({level, --end});
    };
    for (std::size_t level = 0; level < levels_.size(); ++level) {
        const std::size_t size = levels_[level].size();
        push(level, size - size % kFanOut, size);
    }
    std::vector<const Sample*> found;
    while (!pending.empty()) {
        const auto [level, place] = pending.back();
        pending.pop_back();
        const Sample& sample = levels_[level][place];
        if (sample.time <= from || sample.start >= to) continue;
        if (level == 0 || whole(sample)) {
            found.push_back(&sample);
        } else {
            push(level - 1, kFanOut * place, kFanOut * (place + 1));
        }
    }
    return found;
}

Sample History::between(double from, double to) const {
    Sample sum;
    sum.values.fill(kNoValue);
    for (const Sample* part : cover(from, to, [&](const Sample& s) { return s.start >= from && s.time <= to; })) {
        if (part->time <= to) sum.merge(*part);
    }
    return sum;
}

Sample History::recent(double seconds) const {
    const double end = samples().empty() ? 0 : samples().back().time;
    return between(end - seconds, end);
}

double History::solverSince(SolverKind solver, double time) const {
    const Sample* last = at(time);
    if (last == nullptr && !samples().empty() && time > samples().back().time) last = &samples().back();
    if (last != nullptr && last->solver != solver) return time;
    const auto later = std::ranges::lower_bound(switches_, time);
    return later == switches_.begin() ? 0 : *std::prev(later);
}

std::vector<const Sample*> History::outline(double from, double to, double grain) const {
    return cover(from, to, [&](const Sample& sample) { return sample.time - sample.start <= grain; });
}

}  // namespace jostle::app
