#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "engine/model/edit.h"
#include "engine/solver/problem.h"

namespace jostle {

/// All that the next step reads beside the Model and the parameters. A copy of it goes on bit for bit.
struct State {
    std::int64_t steps = 0;

    /// Time is counted from the last change of dt, so that it does not gather rounding errors.
    std::int64_t epochStep = 0;
    double epochTime = 0;

    std::vector<Pose> poses;
    std::vector<Twist> velocities;
    std::vector<NodeMemory> memory;

    std::vector<Contact> contacts;  ///< For the next step, with their warm starts.
    bool contactsStale = true;      ///< An edit has changed the world since they were made.
    std::vector<JointState> joints;

    std::optional<Grab> grab;
};

}  // namespace jostle
