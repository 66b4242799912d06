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
#include "engine/io/scene.h"

namespace jostle::app {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

inline constexpr std::array kSolvers{SolverKind::Baseline, SolverKind::Optimizer};

inline SolverKind otherSolver(SolverKind solver) {
    return solver == SolverKind::Baseline ? SolverKind::Optimizer : SolverKind::Baseline;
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
    std::vector<RobotFacts> robots;  ///< One for each of the model's.

    /// Whether the source is itself a robot's file.
    [[nodiscard]] bool robotAlone() const { return model->robots.size() == 1 && model->robots.front()->file == source; }
};

/// Of the latest steps [ms].
struct StepTimes {
    double mean = 0, median = 0, p99 = 0;
};

/// One running simulation, after its last step.
struct WorldSnapshot {
    SolverKind solver = SolverKind::Optimizer;
    std::shared_ptr<const Model> model;
    std::vector<Pose> before, poses;  ///< Of the mass frames, at the two ends of that step.
    std::vector<Twist> velocities;
    std::vector<ContactRecord> contacts;  ///< Empty unless Settings::wantContacts.
    StepReport report;
    std::int64_t measuredSteps = 0;  ///< Since this solver took over, which is what the next two cover.
    RunMetrics run;
    StepTimes stepTimes;
    double since = 0;  ///< When this solver took over [s].
    std::vector<JointState> joints;
    std::vector<bool> asleep;  ///< By body; empty while sleeping is off.
    Record record;
    std::vector<ArmState> arms;
    CrowdState crowd;
};

/// The poses `phase` of the way through the last step.
std::vector<Pose> interpolatedPoses(const WorldSnapshot& world, double phase);

/// Something that the user must be told.
struct Notice {
    int id = 0;  ///< Rises with each new one.
    bool error = true;
    std::string title, text;
    std::optional<BodyIndex> body;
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
    std::vector<WorldSnapshot> worlds;               ///< One, or the baseline's and then the optimizer's.
    std::array<History, kSolvers.size()> histories;  ///< By SolverKind.
    std::int64_t steps = 0;
    double time = 0;
    std::optional<Notice> notice;
    std::string deviceFailure;  ///< Why the card was last given up; empty if it never was.
    std::string interference;   ///< The first thing that the user did to the scene before its checks were settled.

    std::uint64_t commandsApplied = 0;
    Playhead playhead;
    std::optional<double> slowedTo;  ///< The time scale achieved, while physics cannot keep up.

    [[nodiscard]] const History& history(SolverKind solver) const {
        return histories[static_cast<std::size_t>(solver)];
    }
};

}  // namespace jostle::app
