#pragma once

#include "app/viewer/ui/frame.h"

namespace jostle::app {

/// Measures the frame rate, and holds it to a limit where the display does not.
class FrameClock {
public:
    explicit FrameClock(double mostPerSecond);

    /// Counts a frame that began at `now`.
    void tick(Clock::time_point now);

    /// The time until the next tick is spent waiting for input, and is no frame's.
    void rest() { last_.reset(); }

    /// The earliest that the next frame should begin.
    [[nodiscard]] Clock::time_point nextFrame() const { return last_.value_or(Clock::time_point{}) + shortest_; }

    /// Over the latest frames, each weighted by its time, so that quick ones do not hide a stall. Empty until there are
    /// two.
    [[nodiscard]] std::optional<FrameRate> rate() const;

private:
    Clock::duration shortest_;
    std::optional<Clock::time_point> last_;
    std::deque<double> intervals_;  ///< [s]
};

}  // namespace jostle::app
