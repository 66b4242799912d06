#pragma once

#include "app/viewer/physics/snapshot.h"

namespace jostle::app {

/// Writes one branch's annals, frame by frame.
class Chronicle {
public:
    /// For a step from `start` to `end` [s].
    void addStep(double start, double end, const StepFigures& figures) { annals_.history.add(start, end, figures); }
    void addEvent(const Event& event);
    void addInput(std::int64_t step, double time, const Input& input, const Model& model);

    /// Forgets what came after that frame and its inputs.
    void truncateAfter(std::int64_t step);

    /// Frees about half of what the plots take. With `forget`, the older half of the events and changes goes too.
    void thin(bool forget);

    [[nodiscard]] const Annals& annals() const { return annals_; }
    [[nodiscard]] std::size_t bytes() const;

private:
    Annals annals_;
    std::optional<Input> lastInput_;
    double lastInputTime_ = 0;
};

StepFigures figuresOf(const FrameRecord& frame);

}  // namespace jostle::app
