#pragma once

#include <vector>

#include "engine/learn/impact_cases.h"
#include "engine/learn/prior_fit.h"
#include "engine/learn/trained_model.h"
#include "engine/learn/training_run.h"

namespace jostle {

/// What the shipped model is trained with.
inline constexpr std::uint32_t kDefaultSeed = 1;
inline constexpr int kDefaultCases = 10000;

/// Fewer would leave some pair too few to fit and to check.
inline constexpr int kLeastCases = 800;

struct Training {
    TrainedModel model;
    std::vector<ImpactCase> impacts;  ///< Of mainPairs().
    std::vector<ImpactCase> others;   ///< Of otherPairs().

    int scenes = 0;
    LessonSums fitted, heldOutImpacts, heldOutClusters;  ///< The prior's lessons.
};

/// Runs every stage. `cases` is the number of impacts of the main pairs.
Training train(int cases, TrainingRun& run);

}  // namespace jostle
