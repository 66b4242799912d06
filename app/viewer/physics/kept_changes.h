// What the user has changed, carried from one run to the next. `was` is the last run's scene, `current` its settings
// now, and `next` those of the run that is being made.
#pragma once

#include "app/viewer/physics/snapshot.h"
#include "engine/simulation.h"

namespace jostle::app {

void carryParams(const SceneInfo& was, const Settings& current, Settings& next);

/// Gravity, the time step and the materials, which go by name as the file may have changed.
void carryWorld(const SceneInfo& was, const Settings& current, Settings& next);

/// Each joint as a whole, if the file still has that joint in that place.
void carryJoints(const SceneInfo& was, const Settings& current, Model& model, Settings& next);

/// Each arm's command, if the arm still takes it.
void carryArms(const SceneInfo& was, const Settings& current, Simulation& simulation, Settings& next);

void carryCrowd(const SceneInfo& was, const Settings& current, Settings& next);

/// What a run starts with that is not the scene's own; empty if nothing is.
std::string keptChanges(const Settings& initial, const Settings& next);

}  // namespace jostle::app
