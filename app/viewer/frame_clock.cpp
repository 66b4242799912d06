#include "app/viewer/frame_clock.h"

#include <numeric>

namespace jostle::app {
namespace {

constexpr std::size_t kCountedFrames = 120;

}  // namespace

FrameClock::FrameClock(double mostPerSecond)
    : shortest_(std::chrono::duration_cast<Clock::duration>(Seconds(1 / mostPerSecond))) {}

void FrameClock::tick(Clock::time_point now) {
    if (last_ && now > *last_) intervals_.push_back(Seconds(now - *last_).count());
    if (intervals_.size() > kCountedFrames) intervals_.pop_front();
    last_ = now;
}

std::optional<FrameRate> FrameClock::rate() const {
    if (intervals_.empty()) return std::nullopt;
    const double total = std::reduce(intervals_.begin(), intervals_.end());
    const double mean = static_cast<double>(intervals_.size()) / total;
    double squares = 0;
    for (const double interval : intervals_) squares += interval * std::pow(1 / interval - mean, 2);
    return FrameRate{mean, std::sqrt(squares / total)};
}

}  // namespace jostle::app
