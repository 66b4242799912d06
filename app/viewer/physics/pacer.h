#pragma once

#include "app/viewer/physics/snapshot.h"

namespace jostle::app {

/// Decides when steps are due, so that simulated time follows the clock. Time that physics cannot make up is let
/// go: the simulation slows and never races afterwards.
class Pacer {
public:
    /// Call whenever the settings may have changed. What is left of the present step takes the new pace.
    void follow(const Settings& settings, Clock::time_point now);

    /// Call after each step.
    void stepped(Clock::time_point start, Clock::time_point end);

    [[nodiscard]] Clock::time_point due() const { return due_; }
    [[nodiscard]] const Playhead& playhead() const { return playhead_; }

    /// The time scale achieved, if that is well short of the one asked for.
    [[nodiscard]] std::optional<double> slowedTo() const { return slowedTo_; }

private:
    void beginMeasuring(Clock::time_point now);

    bool paused_ = true;
    double dt_ = 1, timeScale_ = 1;
    Clock::time_point due_;
    Playhead playhead_;

    Clock::time_point measuredSince_;
    int measuredSteps_ = 0;
    bool fellBehind_ = false;
    std::optional<double> slowedTo_;
};

}  // namespace jostle::app
