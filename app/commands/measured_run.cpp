#include "app/commands/measured_run.h"

#include <fmt/format.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <chrono>

#include "app/commands/interruption.h"
#include "app/commands/progress_bar.h"
#include "engine/arm/arm.h"
#include "engine/arm/arm_state.h"
#include "engine/base/processor_time.h"
#include "engine/diagnosis/observer.h"
#include "engine/io/names.h"
#include "engine/io/trajectory_writer.h"
#include "engine/simulation.h"

namespace jostle::app {
namespace {

double processCpuMs() { return 1e3 * processorTime(CLOCK_PROCESS_CPUTIME_ID); }

StepReport timedStep(Simulation& simulation, MeasuredRun& run) {
    const double cpuStart = processCpuMs();
    const auto start = std::chrono::steady_clock::now();
    const StepReport report = run.device.step(simulation);
    const std::chrono::duration<double, std::milli> wall = std::chrono::steady_clock::now() - start;
    // A device measures its step too. The CPU works or waits meanwhile.
    const double metricsMs = report.device ? report.device->metricsMs : 0;
    run.cpuMs += (processCpuMs() - cpuStart) * std::max(0.0, 1 - metricsMs / wall.count());
    run.stepMs.push_back(std::max(0.0, wall.count() - metricsMs));
    if (report.device) run.onDevice.add(*report.device);
    for (std::size_t i = 0; i < run.stageMs.size(); ++i) run.stageMs[i] += report.stageMs[i];
    run.solve.add(report.solve);
    run.rods.add(report.rods);
    run.sleepingBodies = report.sleepingBodies;
    if (run.crowd) run.crowd->add(simulation.crowd());
    return report;
}

/// What a run that ended early has written does not replace an older file. Returns a sentence on where it is.
std::string whereIs(std::string_view what, const std::string& path, const std::string& beside) {
    if (beside.empty()) return fmt::format(" The {} until then is in {}.", what, path);
    return fmt::format(" The {} until then is in {}, and {} is as it was.", what, beside, path);
}

/// Returns what the message of a blow-up should add.
std::string advance(const Scene& scene, Simulation& simulation, std::int64_t steps, const RunOptions& options,
                    MeasuredRun& run) {
    const InterruptionHold hold;
    std::optional<RecordingWriter> recording;
    if (options.record) recording.emplace(*options.record, scene, run.device.key());
    std::optional<TrajectoryWriter> trajectory;
    if (options.trajectory) trajectory.emplace(*options.trajectory);
    const auto writeState = [&] {
        if (!trajectory) return;
        trajectory->write(simulation.model(), simulation.steps(), simulation.time(), simulation.poses(),
                          simulation.velocities());
    };
    writeState();

    Observer observer(simulation);
    observer.setWantsContacts(simulation, recording.has_value());
    if (recording) recording->add(observer.frame());
    ProgressBar progress(std::string(name(run.solver)), steps);
    int mostContacts = -1;
    bool interrupted = false;
    for (std::int64_t step = 1; step <= steps && !run.blownUp && !interrupted; ++step) {
        const bool mayExport = options.fclib && (step == steps || options.fclibStep == "busiest");
        const auto before = mayExport ? std::make_shared<const Simulation>(simulation.checkpoint()) : nullptr;
        const StepReport report = timedStep(simulation, run);
        if (mayExport && report.solve.contacts > mostContacts) {
            mostContacts = report.solve.contacts;
            run.beforeExport = before;
        }
        const FrameRecord& frame = observer.observe(simulation, report);
        if (recording) recording->add(frame);
        run.events.insert(run.events.end(), frame.events.begin(), frame.events.end());
        run.checker.observe(simulation);
        if (report.blownUp) run.blownUp = simulation.model().info[*report.blownUp].name;
        interrupted = wasInterrupted() && step < steps;
        if (step % options.every == 0 || step == steps || run.blownUp || interrupted) writeState();
        progress.update(step);
    }
    std::string files;
    if (run.blownUp || interrupted) {
        if (trajectory) files += whereIs("trajectory", *options.trajectory, trajectory->file().commitUnlessBeside());
        if (recording) {
            run.recordingBeside = recording->finishBeside();
            files += whereIs("recording", *options.record, run.recordingBeside);
        }
        if (options.fclib) files += fmt::format(" {} is not written.", *options.fclib);
    } else {
        if (trajectory) trajectory->file().commit();
        if (recording) recording->finish();
    }
    if (wasInterrupted()) {
        adviseOnInterruption(fmt::format("The run had taken {} of its {} steps.{}", simulation.steps(), steps, files));
        endIfInterrupted();
    }
    run.metrics = observer.meter().summary();
    run.ledger = observer.meter().ledger();
    if (run.blownUp) run.checker.abandon();
    run.checker.finish();
    return files;
}

}  // namespace

void SolveTotals::add(const SolveReport& report) {
    contacts += report.contacts;
    islands += report.islands;
    clusters += report.clusters;
    sweeps += report.sweeps;
    substeps += report.substeps;
    newtonSteps += report.newtonSteps;
    starvedSteps += report.starvedIslands > 0 ? 1 : 0;
    unsolvedSteps += report.unsolvedIslands > 0 ? 1 : 0;
}

void DeviceTotals::add(const DeviceReport& report) {
    bodiesOnCpu += report.bodiesOnCpu;
    repeats += report.repeats;
    bytes = std::max(bytes, report.bytes);
}

void RodTotals::add(const RodReport& report) {
    contacts += report.contacts;
    substeps += report.substeps;
    sweeps += report.sweeps;
    newtonSteps += report.newtonSteps;
    residual += report.residual;
    unsolvedSteps += report.unsolvedIslands > 0 ? 1 : 0;
}

void CrowdTotals::add(const CrowdState& crowd) {
    people = static_cast<int>(crowd.walkers.size());
    passed = crowd.reading.passed;
    density += crowd.reading.density;
    meanSpeed += crowd.reading.meanSpeed;
    loadedContacts += crowd.reading.loadedContacts;
    highestCompression = std::max(highestCompression, crowd.reading.highestCompression);
}

double MeasuredRun::perStep(double total) const {
    return stepMs.empty() ? 0 : total / static_cast<double>(stepMs.size());
}

void withThreadCount(int threads, const std::function<void()>& work) {
    if (threads == 0) threads = tbb::info::default_concurrency();
    // An arena alone never gets more threads than there are cores.
    const tbb::global_control threadLimit(tbb::global_control::max_allowed_parallelism, threads);
    tbb::task_arena(threads).execute(work);
}

MeasuredRun measureRun(const Scene& scene, const SimulationOptions& simulation, const RunOptions& options) {
    MeasuredRun run;
    run.scene = scene.name;
    run.solver = scene.params.solver;
    run.device = gpu::DeviceChoice(simulation.deviceWish(), scene.model, scene.params);
    run.threads = simulation.threads > 0 ? simulation.threads : tbb::info::default_concurrency();

    const std::int64_t steps = stepsIn(simulation.seconds.value_or(scene.duration), scene.model.dt);
    Simulation world(scene.model, scene.params);
    run.checker = Checker(scene.expectations, world);
    if (scene.model.crowd) run.crowd.emplace();
    world.setDevice(run.device.device());
    world.setMeasured(true);

    std::string files;
    withThreadCount(run.threads, [&] { files = advance(scene, world, steps, options, run); });

    run.model = world.sharedModel();
    run.seconds = world.time();
    run.stateHash = world.stateHash();
    for (int i = 0; i < std::ssize(scene.model.arms); ++i) {
        const Arm& arm = *scene.model.arms[i];
        if (arm.hasTask)
            run.arms.push_back({scene.model.robots[arm.robot]->name, world.arm(i).cycles, world.arm(i).drops});
    }
    if (run.device.failed())
        printMessage(fmt::format("warning: {}: {}. The CPU went on.", run.scene, run.device.offReason()));
    if (run.solve.unsolvedSteps > 0) {
        printMessage(
            fmt::format("warning: {}: in {} of {} steps the exact solver gave up before its tolerance. "
                        "--set exact_rounds=N gives it longer.",
                        run.scene, run.solve.unsolvedSteps, run.stepMs.size()));
    }
    if (run.blownUp) {
        printMessage(
            fmt::format("{}: the simulation blew up under the {} at step {} ({:.4g} s): body {} went beyond "
                        "1e9 m or m/s, or is no longer finite.{}",
                        run.scene, name(run.solver), world.steps(), run.seconds, inQuotes(*run.blownUp), files));
    }
    return run;
}

ExitStatus SolverComparison::status() const {
    return baseline.blownUp || optimizer.blownUp ? ExitStatus::Failed : ExitStatus::Done;
}

SolverComparison compareSolvers(const std::string& sceneName, const SimulationOptions& simulation) {
    Scene scene = loadSceneAndWarn(sceneName, simulation.floating);
    simulation.applyTo(scene);
    const auto runWith = [&](SolverKind solver) {
        scene.params.solver = solver;
        return measureRun(scene, simulation);
    };
    return {runWith(SolverKind::Baseline), runWith(SolverKind::Optimizer)};
}

}  // namespace jostle::app
