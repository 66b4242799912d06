#pragma once

#include <span>

#include "engine/learn/prior.h"

namespace jostle {

struct Model;

/// The analytic guess for a model that has no trained one.
const PriorWeights& trainedPriorOf(const Model& model);

/// Least squares, one lesson at a time. With no forgetting it equals the Bayesian regression on the same lessons.
struct RecursiveFit {
    PriorWeights weights{};

    /// Of the weights, in units of a lesson's noise. Every update leaves it exactly symmetric.
    std::array<PriorWeights, kPriorFeatures> covariance{};

    /// Forgets all lessons, and keeps the weights as a guess with this variance.
    void reopen(double variance);

    void add(const Lesson& lesson);

    /// Past lessons then count `kept` times as much. No variance grows beyond `mostVariance`: that of a feature which
    /// a scene never shows would otherwise overflow.
    void forget(double kept, double mostVariance);

    /// Whether rounding has left all of it finite, with positive variances.
    [[nodiscard]] bool sound() const;
};

/// The prior as it learns while a world runs. It is part of the State.
class OnlinePrior {
public:
    /// It takes no more in a step, which bounds its cost.
    static constexpr int kLessonsPerStep = 32;

    explicit OnlinePrior(const PriorWeights& trained = kAnalyticPrior);

    void learn(std::span<const Lesson> lessons);

    /// It is as sure of these as it was of the old ones.
    void setWeights(const PriorWeights& weights) { fit_.weights = weights; }

    [[nodiscard]] const PriorWeights& weights() const { return fit_.weights; }
    [[nodiscard]] const RecursiveFit& fit() const { return fit_; }

private:
    RecursiveFit fit_;
    double recentError_ = 0, recentPlainError_ = 0;  ///< Fading sums of squares: its own, and the analytic guess's.
};

}  // namespace jostle
