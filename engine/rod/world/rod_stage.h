#pragma once

#include <memory>
#include <span>

#include "engine/base/stage_clock.h"
#include "engine/model/inertia.h"
#include "engine/model/params.h"

namespace jostle {

struct State;

/// The rods' part of a step, on both sides of the rigid bodies' solve. It keeps scratch memory only.
class RodStage {
public:
    RodStage();
    ~RodStage();
    RodStage(const RodStage&) = delete;
    RodStage& operator=(const RodStage&) = delete;
    RodStage(RodStage&&) = delete;
    RodStage& operator=(RodStage&&) = delete;

    /// Takes the rods through the step, solved together with the bodies that they hold or touch. Those bodies are not
    /// moved, but get the velocities that will move them alike. Returns the loads for their solve, which replace
    /// `loads`; both are by body, or empty.
    std::span<const Wrench> advance(const Model& model, const Params& params, State& state,
                                    std::span<const Wrench> loads, RodReport& report, StageClock& clock);

    /// Once the bodies have moved: fits the rods to where their clamps really are, and places their tips.
    void finish(State& state);

private:
    class Work;
    std::unique_ptr<Work> work_;
};

}  // namespace jostle
