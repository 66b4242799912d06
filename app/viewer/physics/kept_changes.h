// What the user has changed, carried from one run to the next.
#pragma once

#include "app/viewer/physics/branch.h"

namespace jostle::app {

enum class Carry : std::uint8_t {
    Params,  ///< To another scene.
    World,   ///< To a robot on another base, which has other motors and stands elsewhere.
    All,
};

/// What a reset goes back to.
Tuning initialTuning(const Scene& scene);

/// The crowd's settings for a restart: the scene's own, but for those that the user has changed.
CrowdSettings carryCrowd(const CrowdSettings& was, const CrowdSettings& current, CrowdSettings next);

/// `was` is the last run's scene, `current` one branch's tuning now, and `initial` the tuning of `scene` as it was
/// read.
Start carryOver(const SceneInfo& was, const Tuning& current, Carry carry, Scene scene, const Tuning& initial);

/// The branch's scene as the user has edited and tuned it, without what was thrown in.
Scene editedScene(const Branch& branch);

/// Starts that.
Start startEdited(const SceneInfo& was, const Branch& branch);

}  // namespace jostle::app
