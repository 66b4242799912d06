#include "app/commands/train.h"

#include <fmt/format.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "app/commands/interruption.h"
#include "app/commands/measured_run.h"
#include "app/commands/output.h"
#include "app/commands/progress_bar.h"
#include "engine/impact/finite_element_impact.h"
#include "engine/io/atomic_file.h"
#include "engine/io/text_file.h"
#include "engine/learn/drop_tests.h"
#include "engine/learn/model_file.h"
#include "engine/learn/train.h"

namespace jostle::app {
namespace {

Json summaryOf(std::span<const PairLaw> pairs) {
    Json list = Json::array();
    for (const PairLaw& pair : pairs) {
        Json curve = Json::object();
        for (const double speed : {0.1, 0.3, 1.0, 3.0, 10.0}) {
            curve[fmt::to_string(speed)] = roundedForFile(pair.law.at(speed, RestitutionLaw::kOnFloor));
        }
        list.push_back({{"ball", pair.a},
                        {"floor", pair.b},
                        {"samples", pair.samples},
                        {"speeds", {pair.law.slowest, pair.law.fastest}},
                        {"error", pair.error},
                        {"by_speed", curve}});
    }
    return {{"largest_error", std::ranges::max(pairs, {}, &PairLaw::error).error}, {"pairs", list}};
}

/// The errors are on held-out lessons, as shares of a zero guess's.
Json priorSummaryOf(const Training& training) {
    const auto errors = [&](const LessonSums& heldOut) {
        return Json{{"lessons", heldOut.count()},
                    {"error", roundedForFile(heldOut.errorOf(training.model.prior))},
                    {"analytic_error", roundedForFile(heldOut.errorOf(kAnalyticPrior))}};
    };
    return {{"scenes", training.scenes},
            {"lessons", training.fitted.count()},
            {"held_out_impacts", errors(training.heldOutImpacts)},
            {"held_out_clusters", errors(training.heldOutClusters)}};
}

/// A steel ball on a rigid flat, by finite elements over Hertz's theory, on ever finer meshes.
Json hertzCheck() {
    const impact::Impact ball{{{7850, 210e9, 0.3}, 0.01}, {}, 1};
    const impact::Outcome theory = hertzImpact(ball);
    Json list = Json::array();
    for (const int refinement : {1, 2, 4}) {
        const impact::Outcome found = simulateImpact(ball, refinement);
        list.push_back({{"refinement", refinement},
                        {"contact_time", roundedForFile(found.duration / theory.duration)},
                        {"peak_force", roundedForFile(found.peakForce / theory.peakForce)},
                        {"approach", roundedForFile(found.approach / theory.approach)},
                        {"restitution", roundedForFile(found.restitution)}});
    }
    return list;
}

Json fitMeasurements(const TrainOptions& options) {
    const std::string& file = *options.measurements;
    std::error_code ignored;
    if (std::filesystem::equivalent(options.out, file, ignored)) {
        throw InputError(fmt::format("--out: {} holds the measurements. Name another file.", options.out));
    }
    std::vector<std::string> warnings;
    TrainedModel model =
        options.from ? readModel(*options.from, readTextFile(*options.from), warnings) : *shippedModel();
    const std::vector<DropTests> tests = readDropTests(file, readTextFile(file), warnings);
    const std::vector<PairLaw> laws = fitDropTests(tests, model.restitution, warnings);
    for (const std::string& warning : warnings) printMessage("warning: " + warning);
    const InterruptionHold hold;
    writeFileAtomically(options.out, writeModel(model));
    return {{"model", options.out}, {"restitution", summaryOf(laws)}};
}

Json trainAnew(const TrainOptions& options) {
    std::optional<ProgressBar> bar;
    const auto watch = [&](std::string_view stage, int done, int count) {
        if (!bar) bar.emplace(std::string(stage), count, "case");
        bar->update(done);
        if (done == count) bar.reset();
    };
    // Nothing can be kept beside a pipe or a device.
    std::error_code ignored;
    const bool resumable = !std::filesystem::is_other(options.out, ignored) && !options.out.starts_with("/dev/");
    TrainingRun run(options.seed.value_or(kDefaultSeed), resumable ? options.out + ".progress" : "", watch);
    if (resumable) adviseOnInterruption(fmt::format("The same command goes on from {}.progress.", options.out));
    Training training;
    withThreadCount(options.threads, [&] { training = train(options.cases.value_or(kDefaultCases), run); });
    const InterruptionHold hold;
    adviseOnInterruption("");
    writeFileAtomically(options.out, writeModel(training.model));
    run.finish();
    return {{"model", options.out},
            {"seed", run.seed()},
            {"cases", training.impacts.size()},
            {"held_out", std::ranges::count(training.impacts, true, &ImpactCase::heldOut)},
            {"material_pairs", mainPairs().size()},
            {"cases_of_other_pairs", training.others.size()},
            {"resumed", run.resumed()},
            {"same_as_shipped", training.model == *shippedModel()},
            {"hertz", hertzCheck()},
            {"prior", priorSummaryOf(training)},
            {"restitution", summaryOf(training.model.restitution.pairs)}};
}

}  // namespace

ExitStatus trainCommand(const TrainOptions& options) {
    std::error_code ignored;
    if (options.out.empty() || std::filesystem::is_directory(options.out, ignored)) {
        throw InputError(fmt::format("--out: must name a file, not the folder {:?}.", options.out));
    }
    printResult(options.measurements ? fitMeasurements(options) : trainAnew(options));
    return ExitStatus::Done;
}

}  // namespace jostle::app
