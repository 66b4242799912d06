#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "app/study/plan.h"
#include "engine/io/builtin/scenarios.h"
#include "engine/io/names.h"

namespace jostle::app {
namespace {

constexpr std::size_t kQuickScenarios = 12, kQuickPiles = 3;
constexpr double kQuickSeconds = 2;
constexpr std::size_t kClusterPile = 3, kQuickClusterPile = 0;  ///< Places in suitePiles().

Labels labelsOf(std::string_view family, const Scenario* scenario, std::string clusterSize = "") {
    const auto of = [&](auto member) {
        return scenario == nullptr ? "" : fmt::to_string(std::invoke(member, scenario));
    };
    return {{"family", std::string(family)},
            {"layout", of(&Scenario::layoutName)},
            {"count", of(&Scenario::count)},
            {"size_m", of(&Scenario::size)},
            {"mass_ratio", of(&Scenario::massRatio)},
            {"friction", of(&Scenario::friction)},
            {"restitution", of(&Scenario::restitution)},
            {"speed_m_per_s", of(&Scenario::speed)},
            {"cluster_size", std::move(clusterSize)}};
}

/// The longest come first, so that no core is left waiting for one at the end.
std::vector<Job> allJobs(const SimulationOptions& options, bool quick) {
    std::vector<Job> jobs;
    const auto add = [&](const std::string& scene, const Labels& labels, SolverKind solver, bool alone) -> Job& {
        Job job{scene, scene == "crowd" ? options : options.withoutCrowdSettings(), labels, 0, alone};
        job.options.settings.push_back(fmt::format("solver={}", name(solver)));
        if (quick && !options.seconds) job.options.seconds = kQuickSeconds;
        return jobs.emplace_back(std::move(job));
    };
    const auto addBoth = [&](const std::string& scene, const Labels& labels, bool alone) {
        for (const SolverKind solver : {SolverKind::Baseline, SolverKind::Optimizer}) add(scene, labels, solver, alone);
    };
    for (const char* scene : {"crowd", "arm"}) addBoth(scene, labelsOf(scene, nullptr), false);
    const auto scenarios = suiteScenarios(), piles = suitePiles();
    for (const Scenario& scenario : quick ? scenarios.first(kQuickScenarios) : scenarios) {
        addBoth(scenario.name, labelsOf(scenario.family, &scenario), false);
    }

    const std::size_t firstOfCost = jobs.size();
    for (const Scenario& pile : quick ? piles.first(kQuickPiles) : piles) {
        addBoth(pile.name, labelsOf(pile.family, &pile), true);
    }
    const Scenario& pile = piles[quick ? kQuickClusterPile : kClusterPile];
    for (int size = 1; size <= Params().clusterSize; ++size) {
        add(pile.name, labelsOf("clusters", &pile, std::to_string(size)), SolverKind::Optimizer, true)
            .options.settings.push_back(fmt::format("cluster_size={}", size));
    }
    // A longer time for the scenarios would only make these dear.
    for (Job& job : std::span(jobs).subspan(firstOfCost)) {
        if (job.options.seconds > kPileSeconds) job.options.seconds.reset();
    }
    return jobs;
}

const std::string& familyOf(const Job& job) { return job.labels.front().second; }

bool isNamed(const Job& job, const std::string& word) {
    return sameWord(word, job.scene) || sameWord(word, familyOf(job));
}

void refuseUnknown(const std::vector<Job>& jobs, const std::string& word, bool quick) {
    if (std::ranges::any_of(jobs, [&](const Job& job) { return isNamed(job, word); })) return;
    std::set<std::string_view> families;
    for (const Job& job : jobs) families.insert(familyOf(job));
    throw InputError(fmt::format("--only: {} is no scenario{}, and none of {}. --list lists the scenarios.",
                                 inQuotes(word), quick ? " of --quick" : "", fmt::join(families, ", ")));
}

}  // namespace

Plan planSuite(const SimulationOptions& options, bool quick, const std::vector<std::string>& only) {
    Plan plan{"suite", {}, {}, {}};
    if (quick) plan.words.emplace_back("--quick");
    if (!only.empty()) plan.words.insert(plan.words.end(), {"--only", fmt::to_string(fmt::join(only, ","))});

    std::vector<Job> jobs = allJobs(options, quick);
    for (const std::string& word : only) refuseUnknown(jobs, word, quick);
    for (Job& job : jobs) {
        if (!only.empty() && std::ranges::none_of(only, [&](const auto& word) { return isNamed(job, word); })) continue;
        if (!plan.jobs.empty()) {
            const Job& last = plan.jobs.back();
            job.bundle = last.bundle + (last.scene == job.scene || (last.alone && job.alone) ? 0 : 1);
        }
        plan.add(std::move(job));
    }
    return plan;
}

}  // namespace jostle::app
