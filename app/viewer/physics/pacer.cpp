#include "app/viewer/physics/pacer.h"

namespace jostle::app {
namespace {

constexpr std::chrono::milliseconds kMostArrears{100};
constexpr std::chrono::milliseconds kMeasuringTime{750};
constexpr double kLongestWait = 1e6;  ///< Keeps an absurd time step within the clock's range [s].

Clock::duration ticks(double seconds) {
    return std::chrono::duration_cast<Clock::duration>(Seconds(std::min(seconds, kLongestWait)));
}

}  // namespace

void Pacer::follow(const Settings& settings, Clock::time_point now) {
    if (settings.paused == paused_ && settings.dt == dt_ && settings.timeScale == timeScale_) return;
    paused_ = settings.paused;
    dt_ = settings.dt;
    timeScale_ = settings.timeScale;
    playhead_ = {now, paused_ ? 1 : playhead_.at(now), timeScale_ / dt_};
    due_ = now + ticks((1 - playhead_.phase) / playhead_.rate);
    slowedTo_.reset();
    beginMeasuring(now);
}

void Pacer::stepped(Clock::time_point start, Clock::time_point end) {
    const double interval = dt_ / timeScale_;
    playhead_ = {end, 0, 1 / std::max(interval, Seconds(end - start).count())};
    due_ += ticks(interval);
    if (due_ < end - kMostArrears) {
        due_ = end - kMostArrears;
        fellBehind_ = true;
    }

    ++measuredSteps_;
    if (end - measuredSince_ < kMeasuringTime) return;
    const double achieved = measuredSteps_ * dt_ / Seconds(end - measuredSince_).count();
    slowedTo_ = fellBehind_ && achieved < 0.95 * timeScale_ ? std::optional(achieved) : std::nullopt;
    beginMeasuring(end);
}

void Pacer::beginMeasuring(Clock::time_point now) {
    measuredSince_ = now;
    measuredSteps_ = 0;
    fellBehind_ = false;
}

}  // namespace jostle::app
