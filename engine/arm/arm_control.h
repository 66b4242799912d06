// The arms' part in a step.
#pragma once

#include "engine/state.h"

namespace jostle {

/// Gives State::arms an entry for each of Model::arms.
void startArms(const Model& model, State& state);

/// Before the solve. Sets the JointState::command of each arm's joints.
void controlArms(const Model& model, State& state);

/// For SetArm. Throws std::invalid_argument, and changes nothing, if it makes no sense.
void commandArm(const SetArm& edit, const Model& model, State& state);

}  // namespace jostle
