#include "engine/learn/restitution_fit.h"

#include "engine/base/require.h"
#include "engine/impact/skyline_matrix.h"

namespace jostle {

double roundedForFile(double value) { return std::round(value * 1e6) / 1e6 + 0.0; }  // The sum turns -0 into 0.

RestitutionLaw fitRestitution(std::span<const BounceSample> samples) {
    constexpr int kTerms = RestitutionLaw::kTerms;
    require(!samples.empty(), "a law of restitution needs a sample");
    const auto [slowest, fastest] = std::ranges::minmax(samples, {}, &BounceSample::closing);
    require(slowest.closing > 0, "a bounce needs a positive closing speed");
    RestitutionLaw law{{}, roundedForFile(slowest.closing), roundedForFile(fastest.closing)};

    double weight = 0;
    for (const BounceSample& sample : samples) weight += sample.closing * sample.closing;
    weight /= static_cast<double>(samples.size());

    impact::SkylineMatrix normal{std::vector<int>(kTerms)};
    for (int i = 1; i < kTerms; ++i) normal.at(i, i) = kRestitutionRegulariser;
    for (const BounceSample& sample : samples) {
        const RestitutionLaw::Terms terms = law.terms(sample.closing, sample.share);
        for (int i = 0; i < kTerms; ++i) {
            law.weights[i] += weight * terms[i] * sample.parting / sample.closing;
            for (int j = 0; j <= i; ++j) normal.at(i, j) += weight * terms[i] * terms[j];
        }
    }
    normal.factor();
    normal.solve(law.weights);
    return law;
}

PairLaw fitPair(std::string a, std::string b, std::span<const BounceSample> samples,
                std::span<const BounceSample> checks) {
    PairLaw pair{std::move(a), std::move(b), fitRestitution(samples), false, static_cast<int>(samples.size())};
    RestitutionLaw::Terms& weights = pair.law.weights;
    for (int i = 4; pair.a == pair.b && i < RestitutionLaw::kTerms; i += 2) {
        weights[i] = weights[i + 1] = (weights[i] + weights[i + 1]) / 2;  // Either body may be called a.
    }
    for (double& weight : weights) weight = roundedForFile(weight);
    for (const BounceSample& check : checks) {
        const double error = pair.law.at(check.closing, check.share) - check.parting / check.closing;
        pair.error = std::max(pair.error, roundedForFile(std::abs(error)));
    }
    return pair;
}

}  // namespace jostle
