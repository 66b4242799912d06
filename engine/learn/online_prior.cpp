#include "engine/learn/online_prior.h"

#include <algorithm>
#include <cmath>

#include "engine/math/scalar.h"

namespace jostle {
namespace {

/// Trained weights count as about 100 lessons, and forgotten ones as half of one.
constexpr double kTrainedVariance = 0.01, kMostVariance = 2;

/// What a lesson leaves of those before it: the fit remembers about 1,000, and the check on its errors about 20.
constexpr double kFitKeeps = 0.999, kCheckKeeps = 0.95;

/// Forgetting alone would take thousands of lessons to mend wrong weights. Those that leave more squared error than the
/// analytic guess are in doubt, and with this many times as much they are worth less than a new start from it.
constexpr double kHopeless = 2;

/// A few lessons can be unlucky, so the errors must also add up to this.
constexpr double kLeastEvidence = 2;

}  // namespace

JOSTLE_OUT_OF_LINE void RecursiveFit::reopen(double variance) {
    covariance = {};
    for (int i = 0; i < kPriorFeatures; ++i) covariance[i][i] = variance;
}

JOSTLE_OUT_OF_LINE void RecursiveFit::add(const Lesson& lesson) {
    PriorWeights gain{};
    for (int i = 0; i < kPriorFeatures; ++i) {
        for (int j = 0; j < kPriorFeatures; ++j) gain[j] += covariance[i][j] * lesson.features[i];
    }
    const double scale = 1 / std::sqrt(1 + lesson.predictedBy(gain));
    const double error = scale * (lesson.solved - lesson.predictedBy(weights));
    for (double& entry : gain) entry *= scale;
    for (int i = 0; i < kPriorFeatures; ++i) {
        weights[i] += gain[i] * error;
        for (int j = 0; j < kPriorFeatures; ++j) covariance[i][j] -= gain[i] * gain[j];
    }
}

JOSTLE_OUT_OF_LINE void RecursiveFit::forget(double kept, double mostVariance) {
    const double growth = 1 / std::sqrt(kept);
    PriorWeights stretch{};
    for (int i = 0; i < kPriorFeatures; ++i) stretch[i] = covariance[i][i] <= kept * mostVariance ? growth : 1;
    for (int i = 0; i < kPriorFeatures; ++i) {
        for (int j = 0; j < kPriorFeatures; ++j) covariance[i][j] *= stretch[i] * stretch[j];
    }
}

JOSTLE_OUT_OF_LINE bool RecursiveFit::sound() const {
    for (int i = 0; i < kPriorFeatures; ++i) {
        if (!std::isfinite(weights[i]) || !std::isfinite(covariance[i][i]) || covariance[i][i] <= 0) return false;
    }
    return true;
}

JOSTLE_OUT_OF_LINE OnlinePrior::OnlinePrior(const PriorWeights& trained) {
    fit_.weights = trained;
    fit_.reopen(kTrainedVariance);
}

JOSTLE_OUT_OF_LINE void OnlinePrior::learn(std::span<const Lesson> lessons) {
    if (lessons.empty()) return;
    double kept = 1;
    const PriorWeights analytic = kAnalyticPrior;
    for (const Lesson& lesson : lessons) {
        recentError_ = kCheckKeeps * recentError_ + square(lesson.solved - lesson.predictedBy(fit_.weights));
        recentPlainError_ = kCheckKeeps * recentPlainError_ + square(lesson.solved - lesson.predictedBy(analytic));
        kept *= kFitKeeps;
    }
    if (recentError_ > larger(recentPlainError_, kLeastEvidence)) {
        if (recentError_ > kHopeless * recentPlainError_) fit_.weights = analytic;
        fit_.reopen(kMostVariance);
        recentError_ = 0;
    }
    const PriorWeights before = fit_.weights;
    fit_.forget(kept, kMostVariance);
    for (const Lesson& lesson : lessons) fit_.add(lesson);
    if (!fit_.sound() || !std::isfinite(recentError_ + recentPlainError_)) *this = OnlinePrior(before);
}

}  // namespace jostle
