#pragma once

#include <memory>

#include "engine/state.h"

namespace jostle {

/// Gives the state an entry for each body, joint and path that the model has gained.
void extend(State& state, const Model& model);

/// Wakes whatever the edit disturbs. If it changes the model, `model` gets a new version.
/// Throws std::invalid_argument, and changes nothing, if the edit makes no sense.
void applyEdit(const Edit& edit, std::shared_ptr<const Model>& model, State& state);

}  // namespace jostle
