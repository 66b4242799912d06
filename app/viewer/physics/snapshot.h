#pragma once

#include <algorithm>
#include <chrono>
#include <memory>
#include <optional>
#include <utility>

#include "app/viewer/physics/commands.h"
#include "app/viewer/physics/history.h"
#include "app/viewer/physics/record.h"
#include "app/viewer/physics/robot_facts.h"
#include "engine/arm/arm_state.h"
#include "engine/base/shared_log.h"
#include "engine/exact/frame.h"
#include "engine/io/scene.h"

namespace jostle::app {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

/// The real-time solver to compare it with.
inline SolverKind otherSolver(SolverKind solver) {
    return solver == SolverKind::Optimizer ? SolverKind::Baseline : SolverKind::Optimizer;
}

/// The scene as it was loaded.
struct SceneInfo {
    int run = 0;  ///< Counts the loads, restarts included.
    std::string source, name, description;
    std::optional<SceneCamera> camera;
    std::size_t bodies = 0;  ///< Those after these were thrown in.
    Settings initial;        ///< What a reset goes back to.
    std::shared_ptr<const Model> model;
    double duration = 0;  ///< At which its checks are settled [s].
    std::optional<bool> baselinePasses;
    std::vector<RobotFacts> robots;    ///< One for each of the model's.
    std::vector<std::string> files{};  ///< See Scene. None for a recording.

    /// Whether the source is itself a robot's file.
    [[nodiscard]] bool robotAlone() const { return model->robots.size() == 1 && model->robots.front()->file == source; }
};

/// Of the latest steps [ms].
struct StepTimes {
    static constexpr std::size_t kSteps = 600;

    double mean = 0, median = 0, p99 = 0;
};

StepTimes summarize(std::vector<double> stepMs);

/// Inputs in a row that set the same thing, such as a slider's, or one grab.
struct Change {
    std::int64_t step = 0;
    double time = 0;       ///< Of the first.
    std::string text;      ///< Of the last.
    bool setting = false;  ///< A parameter, the solver or a property of the world, and not a grab or the like.
};

/// What a branch's whole history has to show, the frames after the present one included.
struct Annals {
    History history;
    SharedLog<Event> eventLog;
    SharedLog<Change> changes;
};

/// One branch at the present frame. Its contacts are empty unless Settings::wantContacts.
struct WorldSnapshot : FrameRecord, Annals {
    std::uint64_t serial = 0;  ///< Two with the same have the same poses and contacts.
    SolverKind solver = SolverKind::Optimizer;
    Tuning tuning;
    std::int64_t measuredSteps =
        0;  ///< Since this solver took over or the fork began, which is what the next two cover.
    RunMetrics run;
    StepTimes stepTimes;
    double since = 0;  ///< When that was [s].
    Record record;
    UndoStack undo;
    bool disturbed = false;           ///< See Snapshot::interference.
    SharedLog<FollowedSample> trace;  ///< Of Settings::followed. It reaches at least to the present frame.
};

/// With only what the frame holds.
WorldSnapshot snapshotOf(const FrameRecord& frame, bool withContacts);

/// Writes the poses `phase` of the way through the last step.
void interpolatePoses(const WorldSnapshot& world, double phase, std::span<Pose> poses);

/// Something that the user must be told.
struct Notice {
    int id = 0;  ///< Rises with each new one.
    bool error = true;
    std::string title, text;
    std::optional<BodyIndex> body;
    bool offersReload = false;  ///< Reload, dropping the edits, is the answer to it.
};

/// How much of the run can be gone back to.
struct TimelineInfo {
    enum class Keeping : std::uint8_t {
        Whole,
        Thinned,  ///< The budget is spent, so checkpoints lie farther apart and seeks take longer.
        Off,      ///< The budget cannot hold even that. Only the present frame can be seen.
    };

    Keeping keeping = Keeping::Whole;
    std::int64_t firstStep = 0;  ///< Above 0 only if the history has been off.
    double firstTime = 0;
    std::int64_t lastStep = 0;  ///< Of the branch that has got farthest.
    double lastTime = 0;
    std::size_t bytes = 0;
    std::size_t checkpoints = 0;
    double longestSeek = 0;               ///< An estimate [s].
    std::optional<std::int64_t> seeking;  ///< The frame that it is still on its way to.
    bool playback = false;                ///< Frames come from a recording, and nothing is simulated.
    bool ofHost = false;                  ///< That recording is of another engine, so none of our solvers made it.
};

/// The first frame in which the branches of a fork differ by more than some distance.
struct Divergence {
    std::int64_t step = 0;
    double time = 0;
    BodyIndex body = 0;   ///< That differs most.
    double distance = 0;  ///< Of its farthest point [m].
};

struct Separation {
    double time = 0;
    float distance = 0;  ///< The largest between a point of a body in A and in B [m].
};

struct ForkInfo {
    static constexpr double kVisible = 1e-3;  ///< [m]

    std::int64_t step = 0;
    double time = 0;
    std::optional<Divergence> first;    ///< By as much as a bit of the state.
    std::optional<Divergence> visible;  ///< By kVisible.
    SharedLog<Separation> separation;
    std::vector<std::string> differences;  ///< Now, as in "sweeps: 20 against 40".
};

struct SaveProgress {
    std::string path;
    double share = 0;  ///< 0 to 1.
};

/// A frame's step against the exact solver.
struct FrameCheck {
    struct Subject {
        int run = 0;
        std::int64_t frame = 0;
        std::vector<std::uint64_t> hashes;  ///< By branch.

        bool operator==(const Subject&) const = default;
    };

    Subject subject;
    std::int64_t step = 0;  ///< The frame's own, or the next one if the history does not hold that.
    std::vector<exact::StepCheck> branches{};
    std::string failure{};

    [[nodiscard]] bool running() const { return branches.empty() && failure.empty(); }
};

/// The event that last paused the run.
struct EventStop {
    int id = 0;  ///< Rises with each new one.
    int branch = 0;
    Event event;
};

/// Says how far through the last step the picture should be, so that motion is smooth at any time scale.
struct Playhead {
    Clock::time_point since;
    double phase = 1;  ///< At that moment.
    double rate = 0;   ///< Steps in a real second.

    [[nodiscard]] double at(Clock::time_point now) const {
        return std::clamp(phase + rate * Seconds(now - since).count(), 0.0, 1.0);
    }
};

/// All that the render thread knows of physics. It never changes once published.
struct Snapshot {
    std::shared_ptr<const SceneInfo> scene;
    Settings settings;
    std::vector<WorldSnapshot> worlds;  ///< One, or A and B.
    std::optional<ForkInfo> fork;
    TimelineInfo timeline;
    std::optional<EventStop> stop;
    std::optional<SaveProgress> saving;
    std::shared_ptr<const FrameCheck> check;  ///< Of the present frame; see Settings::wantCheck.
    bool unsavedEdits = false;
    bool busy = false;  ///< More is to come without a command, even while paused.
    std::int64_t steps = 0;
    double time = 0;
    std::optional<Notice> notice;
    std::string deviceFailure;  ///< Why the card was last given up; empty if it never was.
    std::string deviceName;     ///< Empty while the CPU is chosen.
    std::string deviceRefusal;  ///< Why the chosen device leaves this world to the CPU, if it does.
    bool emulates = false;      ///< The card is not a real one.
    std::string interference;   ///< The first thing that the user did to the scene before its checks were settled.

    std::uint64_t commandsApplied = 0;
    Playhead playhead;
    std::optional<double> slowedTo;  ///< The time scale achieved, while physics cannot keep up.
};

}  // namespace jostle::app
