// The crowd's part in a step. All of these need a model with a crowd.
#pragma once

#include <span>

#include "engine/crowd/crowd_settings.h"
#include "engine/state.h"

namespace jostle {

void startCrowd(const Model& model, State& state);

/// Before the solve. Adds each person's drive force and upright torque to `loads`, which has an entry for each body.
void steerCrowd(const Model& model, State& state, std::span<Wrench> loads);

/// After it. Brings the walkers and the reading up to date.
void observeCrowd(const Model& model, State& state, const LastStep& step);

/// The part of that which needs no contacts, for a device that has already brought Walker::compression up to date.
void readCrowd(const Model& model, State& state, std::span<const Pose> startPoses, int loadedContacts);

/// For SetCrowd, on the model's next version. Throws std::invalid_argument, and leaves the state alone, if the settings
/// make no sense or have another layout.
void retuneCrowd(const CrowdSettings& settings, Model& model, State& state);

/// Finds the ways afresh if the static bodies that stand in them have changed.
void replanCrowd(Model& model);

}  // namespace jostle
