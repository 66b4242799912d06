#include "app/study/trial.h"

#include <fmt/format.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <numeric>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "app/commands/measured_run.h"
#include "app/study/statistics.h"
#include "engine/base/processor_time.h"
#include "engine/simulation.h"
#include "gpu/choice.h"

namespace jostle::app {
namespace {

using enum Figure;

/// NaN where the C library does not tell.
double heapMegabytes() {
#if defined(__GLIBC__) && __GLIBC_MINOR__ >= 33
    const struct mallinfo2 heap = mallinfo2();
    return static_cast<double>(heap.uordblks + heap.hblkhd) * 1e-6;
#else
    return NAN;
#endif
}

/// Of a step, without collision detection and integration.
double solveShare(const StepReport& report) {
    double solve = 0;
    for (const Stage stage : {Stage::Clustering, Stage::Setup, Stage::Sweeps, Stage::Newton, Stage::Projection}) {
        solve += report.stageMs[static_cast<std::size_t>(stage)];
    }
    return solve > 0 ? solve / std::max(solve, report.totalMs) : 0;
}

void noteMetrics(const RunMetrics& metrics, const Model& model, RunResult& result) {
    result[Penetration] = 1e6 * metrics.penetrationMean;
    result[PenetrationMax] = 1e6 * metrics.penetrationMax;
    result[Violation] = 100 * metrics.violation;
    result[Drift] = 100 * metrics.energyDrift;
    result[Moved] = 1e3 * metrics.movedMax;
    // The meter gives 0 where nothing came to rest, which must not count as perfect stillness.
    if (metrics.jitter > 0) result[Jitter] = 1e3 * metrics.jitter;
    if (!model.joints.empty()) result[JointError] = 1e3 * metrics.jointErrorMax;
    if (metrics.torqueCompliance) result[Compliance] = 100 * *metrics.torqueCompliance;
}

void noteTimes(const std::vector<double>& stepMs, double dt, RunResult& result) {
    result[StepMean] = meanOf(stepMs);
    result[StepMedian] = percentileOf(stepMs, 50);
    result[StepP99] = percentileOf(stepMs, 99);
    // In real time, a step that is done early waits for its frame.
    std::vector<double> rates(stepMs.size());
    std::ranges::transform(stepMs, rates.begin(), [&](double ms) { return 1 / std::max(1e-3 * ms, dt); });
    result[FrameRate] = meanOf(rates);
    result[FrameRateSpread] = deviationOf(rates);
}

void advance(Simulation& simulation, std::int64_t steps, RunResult& result) {
    Meter meter(simulation);
    SolveTotals totals;
    std::vector<double> stepMs;
    double solveMs = 0;
    for (; result.steps < steps && !result.blownUp; ++result.steps) {
        const double start = processorTime();
        const StepReport report = simulation.step();
        stepMs.push_back(1e3 * (processorTime() - start));
        solveMs += stepMs.back() * solveShare(report);
        totals.add(report.solve);
        meter.measure(simulation, report);
        if (report.blownUp) result.blownUp = simulation.model().info[*report.blownUp].name;
    }
    if (result.steps == 0) return;
    noteMetrics(meter.summary(), simulation.model(), result);
    noteTimes(stepMs, simulation.model().dt, result);
    const auto count = static_cast<double>(result.steps);
    result[Solve] = solveMs / count;
    result[Contacts] = totals.contacts / count;
    result[Clusters] = totals.clusters / count;
    result[StarvedSteps] = static_cast<double>(totals.starvedSteps);
}

}  // namespace

RunResult runTrial(Scene scene, const SimulationOptions& options, bool alone) {
    options.applyTo(scene);
    RunResult result;
    result.scene = scene.name;
    result.solver = name(scene.params.solver);
    result.figures.fill(NAN);
    const std::int64_t steps = stepsIn(options.seconds.value_or(scene.duration), scene.model.dt);

    std::optional<Simulation> simulation(std::in_place, std::move(scene.model), scene.params);
    // A study times each run by its thread's processor time, so it takes a device only when asked to.
    if (options.deviceWish() != gpu::DeviceWish::Auto) {
        simulation->setDevice(gpu::DeviceChoice(options.deviceWish(), simulation->model(), scene.params).device());
    }
    tbb::task_arena(1).execute([&] { advance(*simulation, steps, result); });
    result.stateHash = fmt::format("{:016x}", simulation->stateHash());
    if (alone && result.steps > 0) {
        const double before = heapMegabytes();
        simulation.reset();
        result[Memory] = before - heapMegabytes();
    }
    return result;
}

}  // namespace jostle::app
