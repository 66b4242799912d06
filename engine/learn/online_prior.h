#pragma once

#include <span>

#include "engine/learn/prior.h"

namespace jostle {

/// Least squares, one lesson at a time. With no forgetting it equals the Bayesian regression on the same lessons.
struct RecursiveFit {
    PriorWeights weights{};

    /// Of the weights, in units of a lesson's noise. Every update leaves it exactly symmetric.
    std::array<PriorWeights, kPriorFeatures> covariance{};

    /// Forgets all lessons, and keeps the weights as a guess with this variance.
    JOSTLE_OUT_OF_LINE void reopen(double variance);

    JOSTLE_OUT_OF_LINE void add(const Lesson& lesson);

    /// Past lessons then count `kept` times as much. No variance grows beyond `mostVariance`: that of a feature which
    /// a scene never shows would otherwise overflow.
    JOSTLE_OUT_OF_LINE void forget(double kept, double mostVariance);

    /// Whether rounding has left all of it finite, with positive variances.
    [[nodiscard]] JOSTLE_OUT_OF_LINE bool sound() const;
};

/// The prior as it learns while a world runs. It is part of the State.
class OnlinePrior {
public:
    /// It takes no more in a step, which bounds its cost.
    static constexpr int kLessonsPerStep = 32;

    JOSTLE_OUT_OF_LINE explicit OnlinePrior(const PriorWeights& trained = kAnalyticPrior);

    JOSTLE_OUT_OF_LINE void learn(std::span<const Lesson> lessons);

    /// It is as sure of these as it was of the old ones.
    JOSTLE_PORTABLE void setWeights(const PriorWeights& weights) { fit_.weights = weights; }

    [[nodiscard]] JOSTLE_PORTABLE const PriorWeights& weights() const { return fit_.weights; }
    [[nodiscard]] JOSTLE_PORTABLE const RecursiveFit& fit() const { return fit_; }

private:
    RecursiveFit fit_;
    double recentError_ = 0, recentPlainError_ = 0;  ///< Fading sums of squares: its own, and the analytic guess's.
};

}  // namespace jostle
