#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <numeric>

#include "app/commands/commands.h"
#include "app/commands/interruption.h"
#include "app/commands/measured_run.h"
#include "app/study/statistics.h"
#include "engine/io/atomic_file.h"
#include "engine/io/fclib/fclib.h"

namespace jostle::app {
namespace {

constexpr int kListedOfAKind = 10;

double meanStepMs(const MeasuredRun& run) { return run.perStep(std::reduce(run.stepMs.begin(), run.stepMs.end())); }

Json stepTimes(const MeasuredRun& run) {
    const auto percentile = [&](std::size_t rank) { return run.stepMs.empty() ? 0 : percentileOf(run.stepMs, rank); };
    return {{"mean", meanStepMs(run)}, {"p50", percentile(50)}, {"p99", percentile(99)}, {"max", percentile(100)}};
}

Json stageTimes(const MeasuredRun& run) {
    Json stages;
    for (std::size_t i = 0; i < kStageNames.size(); ++i) {
        std::string key(kStageNames[i]);
        std::ranges::replace(key, ' ', '_');
        stages[key] = run.perStep(run.stageMs[i]);
    }
    return stages;
}

Json solverCounts(const MeasuredRun& run) {
    const SolveTotals& totals = run.solve;
    return {{"contacts", run.perStep(totals.contacts)}, {"islands", run.perStep(totals.islands)},
            {"clusters", run.perStep(totals.clusters)}, {"sweeps", run.perStep(totals.sweeps)},
            {"substeps", run.perStep(totals.substeps)}, {"newton_steps", run.perStep(totals.newtonSteps)},
            {"starved_steps", totals.starvedSteps},     {"unsolved_steps", totals.unsolvedSteps}};
}

Json rodFigures(const MeasuredRun& run) {
    const RodTotals& totals = run.rods;
    return {{"contacts", run.perStep(totals.contacts)},
            {"substeps", run.perStep(totals.substeps)},
            {"sweeps", run.perStep(totals.sweeps)},
            {"newton_steps", run.perStep(totals.newtonSteps)},
            {"residual_m_per_s", run.perStep(totals.residual)},
            {"unsolved_steps", totals.unsolvedSteps}};
}

Json crowdFigures(const MeasuredRun& run, const CrowdTotals& crowd) {
    return {{"people", crowd.people},
            {"flow_per_s", run.seconds > 0 ? crowd.passed / run.seconds : 0},
            {"density_per_m2", run.perStep(crowd.density)},
            {"speed_m_per_s", run.perStep(crowd.meanSpeed)},
            {"loaded_contacts", run.perStep(crowd.loadedContacts)},
            {"compression_max_n", crowd.highestCompression}};
}

Json ledgerFigures(const EnergyLedger& ledger) {
    return {{"at_start", ledger.atStart},       {"kinetic", ledger.kinetic},
            {"potential", ledger.potential},    {"motor_work", ledger.motorWork},
            {"user_work", ledger.userWork},     {"friction_loss", ledger.frictionLoss},
            {"impact_loss", ledger.impactLoss}, {"unexplained", ledger.unexplained}};
}

Json describeEvent(const Event& event, const Model& model) {
    const auto nameOf = [&](BodyIndex body) { return body == kWorld ? Json() : Json(model.info[body].name); };
    Json remedies = Json::array();
    for (const Remedy& remedy : event.remedies) remedies.push_back(remedy.text);
    return {{"kind", kEventKeys[static_cast<int>(event.kind)]},
            {"step", event.step},
            {"time", event.time},
            {"body", nameOf(event.body)},
            {"other", nameOf(event.other)},
            {"joint", event.joint < 0 ? Json() : Json(model.jointNames[event.joint])},
            {"summary", event.summary},
            {"cause", event.cause},
            {"explanation", event.explanation},
            {"evidence", event.evidence},
            {"remedies", remedies}};
}

/// Whether two paths lead to one file, which need not exist yet.
bool isSameOutput(const std::string& a, const std::string& b) {
    const auto resolved = [](const std::string& path) {
        std::error_code error;
        const auto found = std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
        return error ? std::filesystem::path(path) : found;
    };
    return resolved(a) == resolved(b) && resolved(a) != "/dev/null";
}

void checkOutputs(const std::string& sceneName, const RunOptions& options) {
    std::vector<std::pair<const char*, std::string>> earlier;
    for (const auto& [flag, path] : {std::pair("--trajectory", options.trajectory),
                                     std::pair("--record", options.record), std::pair("--fclib", options.fclib)}) {
        if (!path) continue;
        refuseToOverwriteScene(flag, *path, sceneName);
        for (const auto& [other, otherPath] : earlier) {
            if (isSameOutput(*path, otherPath))
                throw InputError(fmt::format("{} and {} name the same file.", flag, other));
        }
        earlier.emplace_back(flag, *path);
    }
    if (options.fclib) static_cast<void>(AtomicFile(*options.fclib));  // A bad path is better found before a long run.
}

Json exportStep(const MeasuredRun& run, const std::string& path) {
    if (!run.beforeExport) throw InputError(path + ": nothing is written, because the run did not take that step.");
    const InterruptionHold hold;
    const fclib::WrittenStep written = fclib::writeStep(path, run.scene, *run.beforeExport);
    if (const std::string changes = written.changes(); !changes.empty())
        printMessage(fmt::format("{}: {}.", path, changes));
    return {{"file", path},
            {"step", written.step},
            {"contacts", written.contacts},
            {"eliminated_rows", written.eliminatedRows},
            {"frozen_rows", written.frozenRows}};
}

Json orNull(const std::optional<std::string>& text) { return text ? Json(*text) : Json(); }

}  // namespace

Json outlineOf(const MeasuredRun& run) {
    return {{"scene", run.scene},
            {"solver", name(run.solver)},
            {"device", run.device.key()},
            {"gpu_off_reason", run.device.device() ? Json() : Json(run.device.offReason())},
            {"gpu", run.device.device() ? Json{{"name", run.device.device()->name()},
                                               {"bodies_on_cpu", run.perStep(run.onDevice.bodiesOnCpu)},
                                               {"repeats", run.onDevice.repeats},
                                               {"bytes", run.onDevice.bytes}}
                                        : Json()},
            {"threads", run.threads},
            {"steps", run.stepMs.size()},
            {"seconds", run.seconds},
            {"blown_up", orNull(run.blownUp)},
            {"state_hash", fmt::format("{:016x}", run.stateHash)}};
}

Json toJson(std::span<const Event> events, const Model& model) {
    std::array<int, kEventKeys.size()> counts{};
    Json result{{"event_counts", Json::object()}, {"events", Json::array()}};
    for (const Event& event : events) {
        if (++counts[static_cast<int>(event.kind)] <= kListedOfAKind)
            result["events"].push_back(describeEvent(event, model));
    }
    for (std::size_t kind = 0; kind < counts.size(); ++kind) result["event_counts"][kEventKeys[kind]] = counts[kind];
    return result;
}

Json toJson(const MeasuredRun& run) {
    const RunMetrics& metrics = run.metrics;
    Json result = outlineOf(run);
    result.update({{"penetration_um", {{"mean", 1e6 * metrics.penetrationMean}, {"max", 1e6 * metrics.penetrationMax}}},
                   {"constraint_violation_pct", 100 * metrics.violation},
                   {"energy_drift_pct_per_s", 100 * metrics.energyDrift},
                   {"jitter_mm_per_s", 1e3 * metrics.jitter},
                   {"joint_error_max_mm", 1e3 * metrics.jointErrorMax},
                   {"joint_angle_error_max_deg", 180 / kPi * metrics.jointAngleErrorMax},
                   {"torque_compliance_pct", metrics.torqueCompliance ? Json(100 * *metrics.torqueCompliance) : Json()},
                   {"moved_max_mm", 1e3 * metrics.movedMax},
                   {"sleeping_bodies", run.sleepingBodies},
                   {"step_ms", stepTimes(run)},
                   {"cpu_ms_per_step", run.perStep(run.cpuMs)},
                   {"stage_ms", stageTimes(run)},
                   {"solve", solverCounts(run)},
                   {"energy_j", ledgerFigures(run.ledger)}});
    if (run.model->rods) result["rods"] = rodFigures(run);
    if (run.crowd) result["crowd"] = crowdFigures(run, *run.crowd);
    for (const auto& [robot, cycles, drops] : run.arms) {
        result["arms"].push_back({{"robot", robot}, {"cycles", cycles}, {"drops", drops}});
    }
    result.update(toJson(run.events, *run.model));
    return result;
}

Json toJson(const SolverComparison& comparison) {
    return {{"baseline", toJson(comparison.baseline)}, {"optimizer", toJson(comparison.optimizer)}};
}

std::string toTable(const SolverComparison& comparison) {
    const RunMetrics &baseline = comparison.baseline.metrics, &optimizer = comparison.optimizer.metrics;
    std::string table = fmt::format("{}, {:.4g} s\n  {:<28}{:>12}{:>12}", comparison.optimizer.scene,
                                    comparison.optimizer.seconds, "", "baseline", "optimizer");
    const auto addRow = [&](std::string_view label, double scale, double left, double right) {
        table += fmt::format("\n  {:<28}{:>12.3f}{:>12.3f}", label, scale * left, scale * right);
    };
    addRow("farthest move [mm]", 1e3, baseline.movedMax, optimizer.movedMax);
    addRow("mean penetration [um]", 1e6, baseline.penetrationMean, optimizer.penetrationMean);
    addRow("largest penetration [um]", 1e6, baseline.penetrationMax, optimizer.penetrationMax);
    addRow("constraint violation [%]", 100, baseline.violation, optimizer.violation);
    addRow("energy drift [%/s]", 100, baseline.energyDrift, optimizer.energyDrift);
    addRow("jitter [mm/s]", 1e3, baseline.jitter, optimizer.jitter);
    if (baseline.torqueCompliance && optimizer.torqueCompliance) {
        addRow("torque compliance [%]", 100, *baseline.torqueCompliance, *optimizer.torqueCompliance);
    }
    addRow("step time [ms]", 1, meanStepMs(comparison.baseline), meanStepMs(comparison.optimizer));
    return table;
}

ExitStatus runCommand(const std::string& sceneName, const SimulationOptions& simulation, const RunOptions& options) {
    Scene scene = loadSceneAndWarn(sceneName, simulation.floating);
    simulation.applyTo(scene);
    checkOutputs(sceneName, options);
    const MeasuredRun run = measureRun(scene, simulation, options);
    Json result = toJson(run);
    if (options.record) result["recording"] = run.recordingBeside.empty() ? *options.record : run.recordingBeside;
    if (options.fclib && !run.blownUp) result["fclib"] = exportStep(run, *options.fclib);
    printResult(result);
    return run.blownUp ? ExitStatus::Failed : ExitStatus::Done;
}

ExitStatus compareCommand(const std::string& sceneName, const SimulationOptions& simulation) {
    if (simulation.solver) printMessage("warning: --solver has no effect, because compare runs both.");
    const SolverComparison comparison = compareSolvers(sceneName, simulation);
    printResult(toJson(comparison));
    if (messagesGoToTerminal()) printMessage(toTable(comparison));
    return comparison.status();
}

}  // namespace jostle::app
