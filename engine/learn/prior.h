// The impulse prior: a new contact's normal impulse as a weighted sum of features. docs/learning.md defines them.
#pragma once

#include <array>
#include <string_view>

namespace jostle {

inline constexpr int kPriorFeatures = 11;

inline constexpr std::array<std::string_view, kPriorFeatures> kPriorFeatureNames{
    "alone",      "shared",         "remainder", "leftover", "held",     "weight",
    "off centre", "friction lever", "friction",  "likeness", "supported"};

/// Every feature is an impulse, so the weights have no unit and serve bodies of any mass and size.
using PriorWeights = std::array<double, kPriorFeatures>;

inline constexpr double kLargestPriorWeight = 1e6;

/// The impulse that would stop the contact if there were no other.
inline constexpr PriorWeights kAnalyticPrior{1};

/// A solved contact to learn from. Its impulses are all divided by one of the contact's own, so that they are near 1.
struct Lesson {
    std::array<float, kPriorFeatures> features{};
    float solved = 0;

    [[nodiscard]] double predictedBy(const PriorWeights& weights) const {
        double sum = 0;
        for (int i = 0; i < kPriorFeatures; ++i) sum += weights[i] * features[i];
        return sum;
    }
};

}  // namespace jostle
