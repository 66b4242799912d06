#pragma once

#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "engine/model/edit.h"
#include "engine/model/params.h"

namespace jostle::app {

inline constexpr double kMinTimeScale = 0.01, kMaxTimeScale = 4;

/// All that the panels can set.
struct Settings {
    Params params;       ///< Its solver is the one that runs when the view is not split.
    bool split = false;  ///< Both solvers run, side by side.
    bool cuda = false;
    bool paused = false;
    bool wantContacts = false;  ///< Snapshots carry the contacts, which costs time in a large scene.
    double timeScale = 1;       ///< Simulated seconds to one real second.
    Vec3 gravity;
    double dt = 0;
    std::vector<Material> materials;

    /// Of the joints that the user has changed, by their places in the model.
    std::map<int, JointDrive> drives;
    std::map<int, SpherePair> spheres;

    std::vector<ArmCommand> arms;  ///< One for each of the model's.
    std::optional<CrowdSettings> crowd;
    std::optional<bool> floating;  ///< The base that the user has chosen for a robot opened alone.
};

/// A built-in scene's name or a file.
struct LoadScene {
    std::string source;
};

/// Loads the built-in scene this many places on from the running one.
struct ShiftScene {
    int places = 0;
};

/// Loads the running scene again, and keeps what the user has changed.
struct Restart {};

/// Restarts with the crowd laid out afresh.
struct LayOutCrowd {
    CrowdSettings settings;
};

/// Restarts a robot that was opened alone, with this base.
struct SetFloating {
    bool floating = false;
};

/// Pauses, and takes one step.
struct StepOnce {};

struct SetPaused {
    bool paused = false;
};

struct SetTimeScale {
    double scale = 1;
};

/// Runs this solver alone, from the present state. Out of a split view, that solver's half goes on.
struct SetSolver {
    SolverKind solver = SolverKind::Optimizer;
};

struct SetSplit {
    bool split = false;
};

struct SetCuda {
    bool cuda = false;
};

struct SetWantContacts {
    bool want = false;
};

struct SetParam {
    const ParamInfo* param = nullptr;  ///< A row of paramTable().
    double value = 0;
};

/// Goes to every running simulation, unless the run that it was meant for is over.
struct EditWorld {
    int run = 0;
    Edit edit;
};

using Command = std::variant<LoadScene, ShiftScene, Restart, LayOutCrowd, SetFloating, StepOnce, SetPaused,
                             SetTimeScale, SetSolver, SetSplit, SetCuda, SetWantContacts, SetParam, EditWorld>;

/// Whether it is an edit meant for another run than this.
bool isStale(const Command& command, int run);

/// Whether it starts a new run, which may take a while.
bool startsRun(const Command& command);

bool sameCommand(const ArmCommand& a, const ArmCommand& b);

/// What a command does to the settings. The panels use it too, to show a change before physics has seen it.
void applyToSettings(const Command& command, Settings& settings);

/// Joins lambdas into one visitor.
template <class... Cases>
struct Overloaded : Cases... {
    using Cases::operator()...;
};
template <class... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

}  // namespace jostle::app
