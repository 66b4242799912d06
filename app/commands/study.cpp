#include "app/commands/study.h"

#include <fmt/format.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "app/commands/interruption.h"
#include "app/study/report/report_files.h"
#include "app/study/report/tables.h"
#include "app/study/runner.h"
#include "engine/io/names.h"

namespace jostle::app {
namespace {

/// The baseline's blow-ups are among a suite's findings, and no failure of it.
ExitStatus statusOf(const Study& study) {
    ExitStatus status = ExitStatus::Done;
    for (const RunResult& run : study.runs) {
        if (!run.blownUp) continue;
        printMessage(fmt::format("run {}: {} blew up under the {} at step {}, with body {}.", run.index, run.scene,
                                 run.solver, run.steps, inQuotes(*run.blownUp)));
        if (study.head.kind != "suite" || run.solver != "baseline") status = ExitStatus::Failed;
    }
    return status;
}

void refuseToOverwrite(const ReportFiles& files, const std::vector<std::string>& inputs) {
    for (const std::string& path : files.paths()) {
        for (const std::string& input : inputs) {
            std::error_code ignored;
            if (!std::filesystem::equivalent(path, input, ignored)) continue;
            throw InputError(fmt::format("--report: its {} would replace an input. Name another page.", path));
        }
    }
}

ExitStatus runStudy(const Plan& plan, const SimulationOptions& simulation, const StudyOptions& options) {
    const Shard shard = chooseShard(options.shard, std::getenv);
    if (!options.shard && shard.count > 1) {
        printMessage(fmt::format("this is shard {}, by the environment. --shard 1/1 runs it all.", shard.text()));
    }
    const ReportFiles files(options.report, plan.kind);
    for (const auto& [name, scene] : plan.scenes) refuseToOverwrite(files, scene.files);
    if (simulation.trainedModel) refuseToOverwrite(files, {*simulation.trainedModel});

    Journal journal(files.journal(shard), outlineOf(plan, simulation, shard), options.restart);
    const Study& study = journal.study();
    const std::size_t resumed = study.runs.size();
    if (resumed > 0)
        printMessage(fmt::format("{} of {} runs are in {} already.", resumed, study.shardRunCount, journal.path()));
    adviseOnInterruption(
        fmt::format("The runs that are done are in {}, and the same command goes on from there.", journal.path()));
    runPlan(plan, journal, simulation.threads);

    const InterruptionHold hold;
    adviseOnInterruption("");
    Json result;
    if (shard.count > 1) {
        result = {
            {"kind", plan.kind}, {"shard", shard.text()}, {"runs", runsTable(study)}, {"files", {journal.path()}}};
    } else {
        result = files.write(study);
        journal.remove();
    }
    result["resumed"] = resumed;
    printResult(result);
    return statusOf(study);
}

ExitStatus listScenarios(const Plan& plan) {
    Json list = Json::array();
    for (const Job& job : plan.jobs) {
        if (std::ranges::any_of(list, [&](const Json& listed) { return listed["name"] == job.scene; })) continue;
        const Scene& scene = plan.scenes.at(job.scene);
        list.push_back(
            {{"name", job.scene}, {"family", job.labels.front().second}, {"description", scene.description}});
    }
    printResult({{"scenarios", list}});
    return ExitStatus::Done;
}

}  // namespace

ExitStatus suiteCommand(const SimulationOptions& simulation, const StudyOptions& options) {
    if (simulation.solver) printMessage("warning: --solver has no effect, because the suite runs both.");
    const Plan plan = planSuite(simulation, options.quick, options.only);
    return options.list ? listScenarios(plan) : runStudy(plan, simulation, options);
}

ExitStatus sweepCommand(const std::string& sceneName, const SimulationOptions& simulation,
                        const StudyOptions& options) {
    return runStudy(planSweep(sceneName, simulation, options.vary, options.seeds), simulation, options);
}

ExitStatus mergeCommand(const StudyOptions& options) {
    const Study study = mergeJournals(options.shardFiles);
    const ReportFiles files(options.report, study.head.kind);
    refuseToOverwrite(files, options.shardFiles);
    const InterruptionHold hold;
    printResult(files.write(study));
    return statusOf(study);
}

}  // namespace jostle::app
