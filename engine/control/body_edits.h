// The edits that take bodies out, bring them back and move them. Each works on the model's next version. It throws
// std::invalid_argument, and leaves the state alone, if it makes no sense.
#pragma once

#include "engine/state.h"

namespace jostle {

void editBody(const RemoveBody& edit, Model& model, State& state);
void editBody(const RestoreBody& edit, Model& model, State& state);
void editBody(const MoveBody& edit, Model& model, State& state);
void editBody(const SetMass& edit, Model& model, State& state);
void editBody(const SetBodyMaterial& edit, Model& model, State& state);

/// The state of a joint that comes into the world with its bodies as they are, and a hinge's turns near `angle`.
JointState freshState(const Joint& joint, double angle, const State& state);

}  // namespace jostle
