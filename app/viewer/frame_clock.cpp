#include "app/viewer/frame_clock.h"

#include <numeric>

namespace jostle::app {
namespace {

constexpr std::size_t kCountedFrames = 120;

}  // namespace

FrameClock::FrameClock(double mostPerSecond)
    : shortest_(std::chrono::duration_cast<Clock::duration>(Seconds(1 / mostPerSecond))) {}

void FrameClock::tick(Clock::time_point now) {
    if (last_ && now > *last_) rates_.push_back(1 / Seconds(now - *last_).count());
    if (rates_.size() > kCountedFrames) rates_.pop_front();
    last_ = now;
}

std::optional<FrameRate> FrameClock::rate() const {
    if (rates_.empty()) return std::nullopt;
    const auto count = static_cast<double>(rates_.size());
    const double mean = std::reduce(rates_.begin(), rates_.end()) / count;
    double squares = 0;
    for (const double rate : rates_) squares += (rate - mean) * (rate - mean);
    return FrameRate{mean, std::sqrt(squares / count)};
}

}  // namespace jostle::app
