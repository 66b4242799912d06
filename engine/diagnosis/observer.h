#pragma once

#include "engine/diagnosis/watch.h"

namespace jostle {

/// Turns each step of a simulation into a frame, with its metrics and events. A copy goes on alike.
class Observer {
public:
    /// Begins at the simulation's present state.
    explicit Observer(const Simulation& simulation);

    /// Call it after every step.
    const FrameRecord& observe(const Simulation& simulation, const StepReport& report);

    /// Call it after an input, for the frame to show it.
    void refresh(const Simulation& simulation);

    /// Without them, the frames of a large world that a device has measured have no contacts and no islands, and raise
    /// none of the events that need those. The present frame gets them at once.
    void setWantsContacts(const Simulation& simulation, bool wanted);

    /// See Meter.
    void restartSummary() { meter_.restartSummary(); }

    [[nodiscard]] const FrameRecord& frame() const { return frame_; }
    [[nodiscard]] const Meter& meter() const { return meter_; }

    /// A copy whose frame is empty until it observes a step.
    [[nodiscard]] Observer checkpoint() const { return {meter_, watch_}; }
    [[nodiscard]] std::size_t checkpointBytes() const { return meter_.bytes() + watch_.bytes(); }

private:
    Observer(Meter meter, Watch watch) : meter_(std::move(meter)), watch_(std::move(watch)) {}

    void takeState(const Simulation& simulation);

    Meter meter_;
    Watch watch_;
    FrameRecord frame_;
    bool wantsContacts_ = true;
};

}  // namespace jostle
