#pragma once

#include <span>
#include <vector>

#include "engine/learn/prior.h"

namespace jostle {

/// Of the weights before any lesson, against lessons of unit noise.
inline constexpr double kPriorPrecision = 1e-3;

/// All that a linear regression needs to know of any number of lessons.
class LessonSums {
public:
    LessonSums() = default;

    /// From what numbers() gave. Throws std::invalid_argument if they are too few or too many.
    explicit LessonSums(std::span<const double> numbers);
    [[nodiscard]] std::vector<double> numbers() const { return {sums_.begin(), sums_.end()}; }

    void add(const Lesson& lesson);
    void add(const LessonSums& other);

    [[nodiscard]] int count() const { return static_cast<int>(sums_.back()); }

    /// Bayesian linear regression: the mean of the weights, which are taken to lie about 0 with kPriorPrecision.
    [[nodiscard]] PriorWeights fit() const;

    /// Root mean square, as a share of a zero guess's.
    [[nodiscard]] double errorOf(const PriorWeights& weights) const;

private:
    static constexpr int kSize = kPriorFeatures + 1;

    /// The products of every two of the features and the solved impulse, and then the count.
    std::array<double, kSize * kSize + 1> sums_{};
};

}  // namespace jostle
