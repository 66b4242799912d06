#pragma once

#include <cstdint>

#include "engine/learn/prior.h"
#include "engine/learn/restitution_table.h"

namespace jostle {

/// What `jostle train` makes. Each part has a section in the model file.
struct TrainedModel {
    std::uint32_t seed = 0;
    int cases = 0;
    RestitutionTable restitution;
    PriorWeights prior = kAnalyticPrior;

    bool operator==(const TrainedModel&) const = default;
};

}  // namespace jostle
