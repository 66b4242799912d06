#pragma once

#include <memory>
#include <vector>

#include "engine/arm/arm_state.h"
#include "engine/crowd/crowd_state.h"
#include "engine/diagnosis/event.h"
#include "engine/learn/bounce_memory.h"
#include "engine/metrics/metrics.h"

namespace jostle {

/// All that can be seen of a world after a step, whether it was simulated or read from a recording.
struct FrameRecord {
    std::int64_t step = 0;  ///< Frame 0 is the start, and has no contacts.
    double time = 0;
    std::shared_ptr<const Model> model;
    Params params;

    std::vector<Pose> before, poses;  ///< Of the mass frames, at the two ends of the step.
    std::vector<Twist> velocitiesBefore, velocities;
    std::vector<ContactRecord> contacts;
    std::vector<JointState> joints;
    std::vector<bool> asleep;  ///< By body; empty while sleeping is off.
    std::vector<ArmState> arms;
    CrowdState crowd;
    PriorWeights prior{};

    StepReport report;  ///< If it blew up, the poses are the last that made sense, and nothing bears load.
    SolveDetails solve;
    StepMetrics metrics;
    std::vector<Event> events;  ///< Those that this step raised.
    std::uint64_t hash = 0;     ///< Simulation::stateHash() as the step left it, before any input.

    std::vector<BounceMemory> bounces{};

    std::vector<Vec3> curvaturesBefore{}, curvatures{};  ///< Of all rods, as in RodMotion, at the two ends of the step.
};

}  // namespace jostle
