#pragma once

#include <bitset>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "app/viewer/physics/undo_stack.h"
#include "engine/io/scene.h"
#include "engine/metrics/followed.h"

namespace jostle::app {

inline constexpr double kMinTimeScale = 0.01, kMaxTimeScale = 4;

inline constexpr std::size_t kMegabyte = 1'000'000, kDefaultHistoryBudget = 512 * kMegabyte;

/// What belongs to one world at one frame, and so goes back with it.
struct Tuning {
    Params params;
    Vec3 gravity;
    double dt = 0;
    std::vector<Material> materials;

    /// Of the joints that the user has changed, by their places in the model.
    std::map<int, JointDrive> drives;
    std::map<int, SpherePair> spheres;

    std::vector<ArmCommand> arms;  ///< One for each of the model's.
    std::optional<CrowdSettings> crowd;
    std::map<int, double> gripForces{};  ///< Of the arms for which the user has changed it.
};

/// Which branches of a fork take a change of setting. Both always take grabs, the time step, and bodies that come, go
/// or are moved.
enum class Reach : std::uint8_t { Both, A, B };

/// All that the panels can set. In a fork the tuning is B's if changes reach only B, and otherwise A's.
struct Settings : Tuning {
    bool split = false;  ///< Two branches run: A and B.
    Reach reach = Reach::Both;
    bool cuda = false;
    bool paused = false;
    bool wantContacts = false;     ///< Snapshots carry the contacts, which costs time in a large scene.
    bool wantCheck = false;        ///< Each frame at which it pauses is checked against the exact solver.
    double timeScale = 1;          ///< Simulated seconds to one real second.
    std::optional<bool> floating;  ///< The base that the user has chosen for a robot opened alone.

    std::size_t historyBudget = kDefaultHistoryBudget;  ///< [bytes]
    std::bitset<kEventKeys.size()> pauseOn;             ///< By EventKind. A non-finite value always pauses.
    Followed followed;
};

/// A built-in scene's name, a scene's or robot's file, or a recording.
struct LoadScene {
    std::string source;
};

/// Loads the built-in scene this many places on from the running one.
struct ShiftScene {
    int places = 0;
};

/// Loads the running scene again, and keeps what the user has changed.
struct Restart {};

/// The scene's files have changed. It restarts from them, unless that would lose unsaved edits, which a notice then
/// says.
struct Reload {
    bool dropEdits = false;
};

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

/// Pauses, and goes to that frame of the history, or the nearest that it has.
struct Seek {
    std::int64_t step = 0;
};

/// The same for the frame nearest to a time [s].
struct SeekTime {
    double time = 0;
};

/// Pauses, and goes this many frames on or back. Past the history's end it simulates.
struct SeekBy {
    std::int64_t steps = 0;
};

/// Runs this solver alone, from the present state. Out of a fork, a branch that has that solver goes on.
struct SetSolver {
    SolverKind solver = SolverKind::Optimizer;
};

/// On, it forks into the baseline as A and the optimizer as B, and changes reach both. Off, the branch goes on that was
/// there before the fork.
struct SetSplit {
    bool split = false;
};

/// Makes B a copy of A, in place of any B there is, and gives it these inputs. Changes then reach only B. Both take the
/// inputs that were logged after that frame.
struct Fork {
    std::optional<std::int64_t> step{};  ///< By default the present frame.
    std::vector<Input> inputs{};
    int from = 0;  ///< With 1, the present B becomes A first.
};

/// Ends a fork.
struct KeepBranch {
    int branch = 0;
};

struct SetReach {
    Reach reach = Reach::Both;
};

/// Changes the solver of the branches that changes reach, and keeps the fork.
struct SetBranchSolver {
    SolverKind solver = SolverKind::Optimizer;
};

/// Leaves the playback of a recording, and simulates on from its present frame. Forks and changes do so too.
struct TakeOver {};

struct SetHistoryBudget {
    std::size_t bytes = kDefaultHistoryBudget;
};

struct SetPauseOn {
    EventKind kind = EventKind::EnergyGain;
    bool pause = false;
};

/// Its figures are then traced, from some seconds before the present frame.
struct Follow {
    Followed followed;
};

struct Undo {};
struct Redo {};

enum class SaveKind : std::uint8_t {
    Recording,  ///< The branch's whole history. It is written in the background.
    Scene,      ///< As it starts, with the edits and the tuning.
    Frame,      ///< The present frame, as a new scene.
    Problem,    ///< The present frame's step, as an FCLIB file. It is written in the background.
};

struct Save {
    SaveKind kind = SaveKind::Recording;
    std::string path;
    int branch = 0;
    std::optional<SceneCamera> camera{};
};

struct CancelSave {};

/// Shows a notice.
struct Tell {
    bool error = false;
    std::string title, text;
};

struct SetCuda {
    bool cuda = false;
};

struct SetWantContacts {
    bool want = false;
};

/// Wanting it also pauses.
struct SetWantCheck {
    bool want = false;
};

/// Goes to the branches that it reaches, unless the run that it was meant for is over.
struct EditWorld {
    int run = 0;
    Edit edit;
    EditRole role = EditRole::Passing;
};

using Command = std::variant<LoadScene, ShiftScene, Restart, Reload, LayOutCrowd, SetFloating, StepOnce, SetPaused,
                             SetTimeScale, Seek, SeekTime, SeekBy, SetSolver, SetSplit, Fork, KeepBranch, SetReach,
                             SetBranchSolver, TakeOver, SetHistoryBudget, SetPauseOn, Follow, Undo, Redo, Save,
                             CancelSave, Tell, SetCuda, SetWantContacts, SetWantCheck, SetParam, EditWorld>;

template <class... Kinds>
bool isOneOf(const Command& command) {
    return (std::holds_alternative<Kinds>(command) || ...);
}

/// What it gives the worlds, if it is one of the commands that do nothing else.
std::optional<Input> inputOf(const Command& command);

/// Without the arms' commands, which only a simulation knows.
Tuning tuningOf(const Model& model, const Params& params);

void applyToTuning(const Input& input, Tuning& tuning);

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
