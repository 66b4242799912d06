// The impulse prior: a new contact's normal impulse as a weighted sum of features. docs/learning.md defines them.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>

#include "engine/math/portable.h"

namespace jostle {

inline constexpr int kPriorFeatures = 11;

/// Places in PriorWeights.
namespace feature {
inline constexpr int kAlone = 0, kShared = 1, kRemainder = 2, kLeftover = 3, kHeld = 4, kWeight = 5, kOffCentre = 6,
                     kFrictionLever = 7, kFriction = 8, kLikeness = 9, kSupported = 10;
}

inline constexpr std::array<std::string_view, kPriorFeatures> kPriorFeatureNames{
    "alone",      "shared",         "remainder", "leftover", "held",     "weight",
    "off_centre", "friction_lever", "friction",  "likeness", "supported"};

/// Every feature is an impulse, so the weights have no unit and serve bodies of any mass and size.
using PriorWeights = std::array<double, kPriorFeatures>;

inline constexpr double kLargestPriorWeight = 1e6;

/// The impulse that would stop the contact if there were no other.
inline constexpr PriorWeights kAnalyticPrior{1};

/// A solved contact to learn from. Its impulses are all divided by one of the contact's own, so that they are near 1.
struct Lesson {
    std::array<float, kPriorFeatures> features{};
    float solved = 0;

    /// From impulses in N s. It counts by its relative error, but less if they answer to speeds under 0.3 m/s times
    /// `scale`. `response` is of the contact's speed to its impulse [1/kg].
    JOSTLE_PORTABLE static Lesson of(const std::array<float, kPriorFeatures>& impulses, float solved, float response,
                                     float scale = 1) {
        const float speed = response * std::max(impulses[feature::kAlone], solved), telling = 0.3F * scale;
        const float factor = response / std::sqrt(speed * speed + telling * telling);
        Lesson lesson{impulses, factor * solved};
        for (float& value : lesson.features) value *= factor;
        return lesson;
    }

    [[nodiscard]] JOSTLE_PORTABLE double predictedBy(const PriorWeights& weights) const {
        double sum = 0;
        for (int i = 0; i < kPriorFeatures; ++i) sum += weights[i] * features[i];
        return sum;
    }
};

}  // namespace jostle
