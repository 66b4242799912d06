#include "engine/learn/train.h"

#include "engine/base/parallel.h"
#include "engine/base/require.h"
#include "engine/impact/finite_element_impact.h"
#include "engine/learn/cluster_cases.h"
#include "engine/learn/restitution_fit.h"

namespace jostle {
namespace {

constexpr int kImpactsPerScene = 100;

std::vector<ImpactCase> solveImpacts(const std::string& stage, std::span<const SubstancePair> pairs, int count,
                                     TrainingRun& run) {
    const auto draw = [&](int index) { return drawImpactCase(run.seed(), index, sizeOf(pairs)); };
    const auto results = run.solve(stage, count, [&](int index) {
        const ImpactCase drawn = draw(index);
        return TrainingRun::Result{impact::simulateImpact(impactOf(drawn, pairs[drawn.pair])).impulse};
    });
    std::vector<ImpactCase> cases(count);
    for (int i = 0; i < count; ++i) {
        cases[i] = draw(i);
        cases[i].impulse = results[i].at(0);
    }
    return cases;
}

void addLaws(std::span<const SubstancePair> pairs, std::span<const ImpactCase> cases, RestitutionTable& table) {
    std::vector<std::vector<BounceSample>> fitted(pairs.size()), heldOut(pairs.size());
    for (const ImpactCase& c : cases) {
        if (c.normalSpeed >= 0) continue;
        const BounceSample sample{-c.normalSpeed, c.normalSpeed + c.impulse / c.effectiveMass(),
                                  c.massA / (c.massA + c.massB)};
        (c.heldOut ? heldOut : fitted)[c.pair].push_back(sample);
    }
    for (int i = 0; i < sizeOf(pairs); ++i) {
        const auto [a, b] = pairs[i];
        table.pairs.push_back(fitPair(table.presets[a].name, table.presets[b].name, fitted[i], heldOut[i]));
    }
}

RestitutionTable fitTable(const Training& training) {
    RestitutionTable table;
    for (const Substance& s : substances()) table.presets.push_back({std::string(s.name), s.friction, s.density});
    addLaws(mainPairs(), training.impacts, table);
    addLaws(otherPairs(), training.others, table);
    return table;
}

/// Bounces are dealt before the solve, so the prior is to guess what an impact's impulse is without its bounce.
Lesson lessonOf(const ImpactCase& impact, const RestitutionTable& table) {
    const auto [a, b] = mainPairs()[impact.pair];
    const double share = impact.massA / (impact.massA + impact.massB), mass = impact.effectiveMass();
    const double restitution = table.pairs[impact.pair].law.at(-impact.normalSpeed, share);
    const double alone = -impact.normalSpeed * mass;
    std::array<float, kPriorFeatures> impulses{};
    impulses[feature::kAlone] = impulses[feature::kShared] = static_cast<float>(alone);
    impulses[feature::kFriction] =
        static_cast<float>(alone * std::min(std::sqrt(substances()[a].friction * substances()[b].friction), 1.0));
    impulses[feature::kLikeness] = static_cast<float>(alone * 4 * share * (1 - share));
    return Lesson::of(impulses, static_cast<float>(impact.impulse / (1 + restitution)), static_cast<float>(1 / mass));
}

void trainPrior(Training& training, TrainingRun& run) {
    for (const ImpactCase& impact : training.impacts) {
        if (impact.normalSpeed >= 0) continue;
        (impact.heldOut ? training.heldOutImpacts : training.fitted).add(lessonOf(impact, training.model.restitution));
    }
    const auto scenes =
        run.solve("clusters", training.scenes, [&](int index) { return clusterLessons(run.seed(), index).numbers(); });
    for (int i = 0; i < training.scenes; ++i) {
        (isHeldOutScene(i) ? training.heldOutClusters : training.fitted).add(LessonSums(scenes[i]));
    }
    std::ranges::transform(training.fitted.fit(), training.model.prior.begin(), roundedForFile);
}

}  // namespace

Training train(int cases, TrainingRun& run) {
    require(cases >= kLeastCases, "too few cases to train on");
    Training training;
    training.model.seed = run.seed();
    training.model.cases = cases;
    training.impacts = solveImpacts("impacts", mainPairs(), cases, run);
    training.others = solveImpacts("other-pairs", otherPairs(), cases, run);
    training.model.restitution = fitTable(training);
    training.scenes = cases / kImpactsPerScene;
    trainPrior(training, run);
    return training;
}

}  // namespace jostle
