#include <fmt/format.h>

#include <algorithm>

#include "engine/diagnosis/causes.h"
#include "engine/diagnosis/remedies.h"

namespace jostle::diagnosis {
namespace {

constexpr int kMostExactRounds = 6;  ///< That a remedy offers.

constexpr double kHardRatio = 8, kOverwhelmingRatio = 50;
constexpr double kBeyondSweeps = 500;  ///< Mass ratio times height, from which no sensible number of sweeps helps.
constexpr int kTall = 8;               ///< Bodies between the farthest one and the ground.

/// An island's bodies, and what passes load between them.
struct Structure {
    std::vector<BodyIndex> bodies;
    std::vector<std::pair<BodyIndex, BodyIndex>> links;  ///< Both ways round, and sorted. kWorld is all that is fixed.
    std::vector<int> layers;                             ///< By body: links from the ground, or 0 if there is no way.
    int joints = 0, contacts = 0;

    [[nodiscard]] auto linksOf(BodyIndex body) const {
        return std::ranges::equal_range(links, body, {}, &std::pair<BodyIndex, BodyIndex>::first);
    }
};

Structure structureOf(const Scrutiny& scene, BodyIndex member) {
    const SolveDetails& solve = scene.frame.solve;
    const int island = solve.islandAt(member);
    Structure structure;
    for (BodyIndex i = 0; i < std::ssize(scene.facts); ++i) {
        if (i == member || (island >= 0 && solve.islandAt(i) == island)) structure.bodies.push_back(i);
    }
    const auto link = [&](BodyIndex a, BodyIndex b, int& count) {
        if (island < 0 || solve.islandAt(a, b) != island) return;
        structure.links.emplace_back(scene.moves(a) ? a : kWorld, scene.moves(b) ? b : kWorld);
        structure.links.emplace_back(scene.moves(b) ? b : kWorld, scene.moves(a) ? a : kWorld);
        ++count;
    };
    forPairs(scene.frame.contacts, [&](Points points) {
        if (std::ranges::any_of(points, touches)) link(points[0].a, points[0].b, structure.contacts);
    });
    for (const Joint& joint : scene.model.joints) {
        if (!joint.removed) link(joint.a, joint.b, structure.joints);
    }
    std::ranges::sort(structure.links);

    structure.layers.resize(scene.facts.size());
    std::vector<BodyIndex> queue{kWorld};
    for (std::size_t next = 0; next < queue.size(); ++next) {
        for (const auto& [from, to] : structure.linksOf(queue[next])) {
            if (to == kWorld || structure.layers[to] > 0) continue;
            structure.layers[to] = from == kWorld ? 1 : structure.layers[from] + 1;
            queue.push_back(to);
        }
    }
    return structure;
}

struct Ratio {
    BodyIndex heavy = 0, light = 0;
    double value = 1;
};

/// The largest between a body and one that has to pass its load on. A light body that only rides on a heavy one is no
/// trouble.
Ratio worstRatio(const Scrutiny& scene, const Structure& structure) {
    // For each body, the heaviest that lies beyond it as seen from the ground, or beside it.
    std::vector<BodyIndex> order = structure.bodies, heaviest(scene.facts.size(), kWorld);
    std::ranges::stable_sort(order, std::greater{}, [&](BodyIndex body) { return structure.layers[body]; });
    Ratio worst;
    for (const BodyIndex light : order) {
        const auto links = structure.linksOf(light);
        const auto consider = [&](BodyIndex heavy) {
            if (heavy == kWorld || (heaviest[light] != kWorld && scene.mass(heaviest[light]) >= scene.mass(heavy)))
                return;
            heaviest[light] = heavy;
        };
        for (const auto& [from, to] : links) {
            if (to == kWorld || links.size() < 2) continue;
            const int rise = structure.layers[to] - structure.layers[light];
            if (rise > 0) consider(heaviest[to]);
            if (rise >= 0) consider(to);
        }
        if (heaviest[light] == kWorld || scene.facts[light].inTree) continue;
        const double ratio = scene.mass(heaviest[light]) / scene.mass(light);
        if (ratio > worst.value) worst = {heaviest[light], light, ratio};
    }
    return worst;
}

/// The parameters that were turned down from their defaults, and that decide how far a solve gets.
std::vector<SetParam> weakenedSettings(const Params& params) {
    const bool baseline = params.solver == SolverKind::Baseline;
    std::vector<SetParam> defaults;
    for (const std::string_view key : {"warm_start", "baseline_sweeps", "sweeps", "acceleration", "newton_steps",
                                       "newton_budget", "rescue_substeps", "joint_substeps"}) {
        const ParamInfo& param = *setting(key, 0).param;
        const bool applies = param.group != (baseline ? ParamGroup::Optimizer : ParamGroup::Baseline);
        if (applies && param.get(params) < param.get(Params{})) defaults.push_back({&param, param.get(Params{})});
    }
    return defaults;
}

std::string listOf(std::span<const SetParam> settings, const Model& model) {
    std::string text;
    for (const SetParam& set : settings) text += (text.empty() ? "" : ", ") + describe(set, model);
    return text;
}

/// `ratio` is the worst of the masses, and `height` the most bodies that a load passes through.
void offerEffort(const Scrutiny& scene, std::span<const SetParam> weakened, double ratio, int height, Event& event) {
    const Params& params = scene.frame.params;
    const IslandReport* island = scene.islandOf(event.body);
    const Remedy restore{"Go back to " + listOf(weakened, scene.model), {weakened.begin(), weakened.end()}};
    if (!scene.isBaseline()) {
        if (!weakened.empty()) event.remedies.push_back(restore);
        if (weakened.empty() && island != nullptr && island->starved) {
            const SetParam budget = setting("newton_budget", 100 * params.newtonBudget);
            event.remedies.push_back({fmt::format("Raise Newton's budget to {}", figure(budget.value)), {budget}});
        }
        if (params.solver == SolverKind::Exact && params.exactRounds < kMostExactRounds) {
            event.remedies.push_back({fmt::format("Give the exact solver {} rounds", kMostExactRounds),
                                      {setting("exact_rounds", kMostExactRounds)}});
        }
        if (weakened.empty()) offerSubsteps(scene, 4, event);
        return;
    }
    event.remedies.push_back(useOptimizer());
    if (!weakened.empty() && ratio * height < kHardRatio) event.remedies.push_back(restore);
    if (ratio * height > kBeyondSweeps) return;

    // Each sweep carries on about one light body's share of the load, and a shorter substep has less to carry.
    const SetParam parts = setting("substeps", std::clamp(height, ratio < kHardRatio ? 4 : 8, 32) * params.substeps);
    const SetParam sweeps =
        setting("baseline_sweeps", roundedUp(std::max({100.0, 4.0 * params.baselineSweeps, 10 * ratio})));
    Remedy harder{fmt::format("Take {} substeps of {} sweeps", parts.value, sweeps.value), restore.inputs};
    harder.inputs.insert(harder.inputs.end(), {parts, sweeps});
    event.remedies.push_back(harder);
}

std::string ratioText(double ratio) { return ratio < 1e6 ? fmt::format("{:.0f}:1", ratio) : figure(ratio) + ":1"; }

}  // namespace

std::string describeSolve(const IslandReport& island) {
    std::string work = fmt::format("{} sweep{}", island.sweeps, island.sweeps == 1 ? "" : "s");
    if (island.newtonSteps > 0) work += fmt::format(" and {} Newton steps", island.newtonSteps);
    return fmt::format("{} after {} with residual {:.1e} m/s",
                       island.capped ? "stopped at the iteration cap" : "solved", work, island.residual);
}

std::optional<std::pair<BodyIndex, BodyIndex>> blameSolver(const Scrutiny& scene, Event& event) {
    const Structure structure = structureOf(scene, event.body);
    const Ratio ratio = worstRatio(scene, structure);
    const int height = std::ranges::max(structure.layers);
    const std::vector<SetParam> weakened = weakenedSettings(scene.frame.params);
    const IslandReport* island = scene.islandOf(event.body);
    const bool starved = island != nullptr && island->starved;
    const bool byRatio = ratio.value >= (weakened.empty() && height < kTall ? kHardRatio : kOverwhelmingRatio);

    if (byRatio) {
        event.cause = "mass_ratio";
        event.explanation = fmt::format(
            "The mass ratio is {} between {} and {}. Each sweep passes on only a little of a heavy body's load through "
            "a light one, so the solver stops before that holds.",
            ratioText(ratio.value), scene.name(ratio.heavy), scene.name(ratio.light));
        event.evidence.push_back(fmt::format("mass ratio {} between {} ({}) and {} ({})", ratioText(ratio.value),
                                             scene.name(ratio.heavy), figure(scene.mass(ratio.heavy), "kg"),
                                             scene.name(ratio.light), figure(scene.mass(ratio.light), "kg")));
    } else if (weakened.empty() && height >= kTall) {
        const bool chain = structure.joints > structure.contacts;
        event.cause = chain ? "long_chain" : "tall_stack";
        event.explanation =
            fmt::format("The load has to pass through {} bodies to reach {}, and sweeps spread it too slowly for that.",
                        height, chain ? "the chain's anchor" : "the ground");
    } else if (weakened.empty() && starved) {
        event.cause = "newton_budget";
        event.explanation = "The sweeps did not solve this island, and its budget could not pay for Newton's method.";
    } else {
        event.cause = "few_iterations";
        event.explanation = weakened.empty() ? "The solver has too few iterations for these contacts."
                                             : "The solver's settings were turned down too far for these contacts.";
    }
    if (island != nullptr) event.evidence.push_back(describeSolve(*island));
    if (starved) event.evidence.emplace_back("no budget left for Newton's method");
    if (height > 1) {
        event.evidence.push_back(fmt::format("an island of {} bodies, {} deep", structure.bodies.size(), height));
    }
    if (!weakened.empty()) {
        std::vector<SetParam> present = weakened;
        for (SetParam& set : present) set.value = set.param->get(scene.frame.params);
        event.evidence.push_back("below the defaults: " + listOf(present, scene.model));
    }

    offerEffort(scene, weakened, ratio.value, std::max(height, 1), event);
    if (!byRatio) return std::nullopt;
    const double lighter = roundedUp(2 * scene.mass(ratio.light));
    if (!scene.facts[ratio.heavy].inTree) {
        Remedy remedy{fmt::format("Make {} {}", scene.name(ratio.heavy), figure(lighter, "kg")),
                      {Edit{SetMass{ratio.heavy, lighter}}}};
        // In one substep, the baseline lets even a stack of equal bodies rock.
        if (const SetParam parts = setting("substeps", 2 * height);
            scene.isBaseline() && height > 2 && parts.value > scene.frame.params.substeps) {
            remedy.text += fmt::format(", with {} substeps", parts.value);
            remedy.inputs.emplace_back(parts);
        }
        event.remedies.push_back(remedy);
    }
    return std::pair(ratio.heavy, ratio.light);
}

Event explainCap(const Scrutiny& scene, const Finding& finding) {
    Event event = scene.eventOf(finding);
    if (blameCrush(scene, event)) {
        event.evidence.push_back(describeSolve(*scene.islandOf(event.body)));
    } else if (const auto ratio = blameSolver(scene, event)) {
        std::tie(event.body, event.other) = *ratio;
    } else {
        const SolveDetails& solve = scene.frame.solve;
        float worst = 0;
        for (const ContactRecord& point : scene.frame.contacts) {
            if (point.residual <= worst || solve.islandAt(point.a, point.b) != solve.islandAt(finding.body)) continue;
            worst = point.residual;
            event.body = scene.moves(point.b) ? point.b : point.a;
            event.other = otherThan(event.body, point);
            event.contact = keyOf(point);
        }
    }
    event.summary = fmt::format("The solver stops short at {}", scene.name(event.body));
    event.evidence.push_back(fmt::format("the error adds up to {} of motion", figure(finding.amount, "m")));
    return event;
}

}  // namespace jostle::diagnosis
