#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "app/commands/commands.h"
#include "app/commands/output.h"
#include "engine/crowd/crowd_state.h"
#include "engine/io/scene.h"
#include "engine/metrics/metrics.h"
#include "gpu/choice.h"

namespace jostle::app {

/// Sums of SolveReport's counts over the steps of a run.
struct SolveTotals {
    double contacts = 0, islands = 0, clusters = 0, sweeps = 0, substeps = 0, newtonSteps = 0;
    std::int64_t starvedSteps = 0, unsolvedSteps = 0;

    void add(const SolveReport& report);
};

struct DeviceTotals {
    double bodiesOnCpu = 0;
    int repeats = 0;
    std::size_t bytes = 0;  ///< The most.

    void add(const DeviceReport& report);
};

/// The same for RodReport's.
struct RodTotals {
    double contacts = 0, substeps = 0, sweeps = 0, newtonSteps = 0, residual = 0;
    std::int64_t unsolvedSteps = 0;

    void add(const RodReport& report);
};

/// Sums of CrowdReading's figures over the steps of a run.
struct CrowdTotals {
    int people = 0, passed = 0;
    double density = 0, meanSpeed = 0, loadedContacts = 0, highestCompression = 0;  ///< The last is the highest of all.

    void add(const CrowdState& crowd);
};

struct ArmTotals {
    std::string robot;
    int cycles = 0, drops = 0;
};

struct MeasuredRun {
    std::string scene;
    SolverKind solver = SolverKind::Optimizer;
    gpu::DeviceChoice device;  ///< As the run ended.
    DeviceTotals onDevice;
    int threads = 0;

    double seconds = 0;          ///< Simulated.
    std::vector<double> stepMs;  ///< Wall time of each step.
    double cpuMs = 0;            ///< Of all steps.
    std::array<double, kStageNames.size()> stageMs{};
    SolveTotals solve;
    RodTotals rods;
    RunMetrics metrics;
    EnergyLedger ledger;
    std::vector<Event> events;
    std::shared_ptr<const Model> model;
    int sleepingBodies = 0;  ///< In the last step.
    std::optional<CrowdTotals> crowd;
    std::vector<ArmTotals> arms;  ///< Of those with a task.
    Checker checker;
    std::uint64_t stateHash = 0;
    std::optional<std::string> blownUp;              ///< The body that ended the run in its last step.
    std::string recordingBeside;                     ///< Where the recording then is, if an older one has its path.
    std::shared_ptr<const Simulation> beforeExport;  ///< As the step for RunOptions::fclib began.

    [[nodiscard]] double perStep(double total) const;
};

/// Runs `work` with that many threads for its parallel parts, even beyond the cores; 0 is one for each core.
void withThreadCount(int threads, const std::function<void()>& work);

/// Runs a scene with its own parameters to the end, or until it blows up, which it reports on standard error.
MeasuredRun measureRun(const Scene& scene, const SimulationOptions& simulation, const RunOptions& options = {});

/// What ran, and how far it got.
Json outlineOf(const MeasuredRun& run);

/// How many there are of each kind, and the first of them in full.
Json toJson(std::span<const Event> events, const Model& model);

/// The outline and the metrics.
Json toJson(const MeasuredRun& run);

/// Both solvers on one scene.
struct SolverComparison {
    MeasuredRun baseline, optimizer;

    [[nodiscard]] ExitStatus status() const;
};

SolverComparison compareSolvers(const std::string& sceneName, const SimulationOptions& simulation);

Json toJson(const SolverComparison& comparison);

/// The main figures side by side, for a person to read.
std::string toTable(const SolverComparison& comparison);

}  // namespace jostle::app
