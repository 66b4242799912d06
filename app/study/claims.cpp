#include "app/study/claims.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/study/findings.h"
#include "app/study/report/html.h"

namespace jostle::app {
namespace {

using enum Figure;
using Runs = std::span<const RunResult>;

/// A figure under the paper's baseline and under its optimizer.
struct Published {
    Figure figure;
    std::string_view group;
    double baseline, optimizer;
};

constexpr std::array<Published, 7> kPublished{{{Penetration, kWholeSuite, 152, 43},
                                               {Penetration, "crowd", 288, 94},
                                               {Penetration, "arm", 35, 9},
                                               {Drift, kWholeSuite, 3.5, 1.1},
                                               {Drift, "crowd", 4.8, 1.4},
                                               {Drift, "arm", 2.2, 0.7},
                                               {FrameRateSpread, "crowd", 4, 1}}};

/// A single sample can have no test.
Verdict verdictOn(bool meanMeetsIt, std::size_t samples, double p) {
    if (samples == 0) return Verdict::NotRun;
    if (!meanMeetsIt) return Verdict::NotReproduced;
    return samples == 1 || p < kSignificance ? Verdict::Met : Verdict::Unproven;
}

/// A mean that leaves out the optimizer's failures proves nothing for it.
Claim mindingFailures(Claim claim, Runs runs) {
    const auto failed = [](const RunPair& pair) { return !failureOf(*pair.optimizer).empty(); };
    if (const auto count = std::ranges::count_if(pairsIn(runs, claim.group), failed); count > 0) {
        claim.verdict = Verdict::NotReproduced;
        claim.note = fmt::format("The optimizer failed in {} of the runs.", count);
    }
    return claim;
}

/// `sample` is what the optimizer measured, which should be at most `bound`.
Claim levelClaim(std::string what, std::string_view group, double bound, std::string_view unit,
                 const std::vector<double>& sample) {
    Claim claim{std::move(what), group, fmt::format("{} {}", bound, unit)};
    claim.bound = bound;
    claim.value = meanOf(sample);
    if (!sample.empty()) claim.measured = fmt::format("{} {}", numberText(claim.value), unit);
    claim.p = estimateMean(sample).pBelow(bound);
    claim.verdict = verdictOn(claim.value <= bound, sample.size(), claim.p);
    return claim;
}

Claim levelClaim(Runs runs, const Published& published) {
    std::vector<double> sample;
    for (const RunPair& pair : pairsIn(runs, published.group)) {
        const double value = pair.optimizer->size(published.figure);
        if (failureOf(*pair.optimizer).empty() && std::isfinite(value)) sample.push_back(value);
    }
    const FigureInfo& info = infoOf(published.figure);
    return mindingFailures(levelClaim(std::string(info.label), published.group, published.optimizer, info.unit, sample),
                           runs);
}

/// The optimizer's figure should be `share` of the baseline's, or better.
Claim shareClaim(Runs runs, Figure figure, std::string_view group, double share, const std::string& levels = "") {
    const FigureInfo& info = infoOf(figure);
    Claim claim{fmt::format("{}, against the baseline", info.label), group, levels + changeText(share)};
    claim.bound = share;
    const PairedMetric both = compare(runs, group, figure);
    if (both.pairs == 0) return mindingFailures(claim, runs);

    const double before = both.baseline.value, after = both.optimizer.value;
    claim.value = after / before;
    const double pBelow = both.logRatio.pBelow(std::log(share));
    claim.p = info.higherIsBetter ? 1 - pBelow : pBelow;
    claim.verdict = verdictOn(info.higherIsBetter ? claim.value >= share : claim.value <= share, both.pairs, claim.p);
    if (both.pairs > 1) {
        claim.note = fmt::format("The geometric mean over {} pairs changes by {}.", both.pairs,
                                 changeText(std::exp(both.logRatio.value)));
    }
    claim.measured = fmt::format("{} → {} {}", numberText(before), numberText(after), info.unit);
    if (before <= info.negligible) {
        claim.verdict = Verdict::NotReproduced;
        claim.note = "The baseline has next to none to remove.";
    } else {
        claim.measured += ", " + changeText(claim.value);
    }
    if (figure == Compliance && share * before > 100) claim.note = "The baseline leaves no room for such a gain.";
    return mindingFailures(claim, runs);
}

Claim clusterTimeClaim(Runs runs) {
    std::vector<double> sample;
    for (const RunPair& pair : pairsIn(runs, kWholeSuite)) {
        const RunResult& run = *pair.optimizer;
        if (run.size(Clusters) >= 1) sample.push_back(run.size(Solve) / run.size(Clusters));
    }
    Claim claim = levelClaim("Solve time for a cluster", kWholeSuite, 0.5, "ms", sample);
    claim.note = "The whole solve over the number of clusters, where there is one or more on average.";
    return claim;
}

Claim growthClaim(Runs runs) {
    constexpr double kMostExponent = 1.1;
    Claim claim{"Growth of solve time with contacts", "piles", "linear"};
    std::vector<double> contacts, times;
    for (const RunPair& pair : pairsIn(runs, "piles")) {
        if (!pair.has(Solve) || pair.optimizer->size(Contacts) == 0 || pair.optimizer->size(Solve) == 0) continue;
        contacts.push_back(std::log(pair.optimizer->size(Contacts)));
        times.push_back(std::log(pair.optimizer->size(Solve)));
    }
    const Estimate exponent = estimateSlope(contacts, times);
    claim.bound = kMostExponent;
    if (exponent.freedom < 1) return claim;
    claim.value = exponent.value;
    claim.measured = fmt::format("exponent {:.2f} ({:.2f} to {:.2f})", exponent.value, exponent.low(), exponent.high());
    claim.p = exponent.pBelow(kMostExponent);
    claim.verdict = verdictOn(exponent.value <= kMostExponent, times.size(), claim.p);
    claim.note = fmt::format("An exponent of up to {} counts as linear.", kMostExponent);
    return claim;
}

Claim memoryClaim(Runs runs) {
    const auto piles = clusterRuns(runs);
    const bool weighed = !piles.empty() && piles.back()->size(Memory) > 0;
    Claim claim = levelClaim("Memory", "piles", 10, "MB",
                             weighed ? std::vector{piles.back()->size(Memory)} : std::vector<double>{});
    if (weighed) claim.note = fmt::format("The whole simulation of {} spheres.", piles.back()->label("count"));
    return claim;
}

}  // namespace

std::string_view name(Verdict verdict) {
    constexpr std::array<std::string_view, 4> kNames{"met", "not proven", "not reproduced", "not run"};
    return kNames[static_cast<std::size_t>(verdict)];
}

std::vector<Claim> judgeClaims(Runs runs) {
    std::vector<Claim> claims;
    for (const Published& published : kPublished) {
        const auto& [figure, group, baseline, optimizer] = published;
        if (figure == FrameRateSpread) {
            claims.push_back(shareClaim(runs, Violation, kWholeSuite, 0.77));
            claims.push_back(shareClaim(runs, Compliance, "arm", 1.25));
        }
        claims.push_back(levelClaim(runs, published));
        claims.push_back(shareClaim(runs, figure, group, optimizer / baseline,
                                    fmt::format("{} → {} {}, ", baseline, optimizer, infoOf(figure).unit)));
    }
    claims.insert(claims.end(), {clusterTimeClaim(runs), growthClaim(runs), memoryClaim(runs),
                                 shareClaim(runs, StepMean, kWholeSuite, 1.02)});
    return claims;
}

}  // namespace jostle::app
