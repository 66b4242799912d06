#pragma once

#include <cstdint>

#include "engine/learn/prior.h"
#include "engine/learn/restitution_table.h"
#include "engine/model/model.h"

namespace jostle {

/// What `jostle train` makes. Each part has a section in the model file.
struct TrainedModel {
    std::uint32_t seed = 0;
    int cases = 0;
    RestitutionTable restitution;
    PriorWeights prior = kAnalyticPrior;

    bool operator==(const TrainedModel&) const = default;
};

/// The analytic guess for a model that has no trained one.
inline const PriorWeights& trainedPriorOf(const Model& model) {
    return model.trained ? model.trained->prior : kAnalyticPrior;
}

}  // namespace jostle
