#pragma once

#include <memory>
#include <string>
#include <vector>

#include "engine/learn/trained_model.h"

namespace jostle {

inline constexpr int kModelVersion = 1;

/// As JSON, which reads back to an equal model.
std::string writeModel(const TrainedModel& model);

/// Throws InputError.
TrainedModel readModel(const std::string& fileName, std::string text, std::vector<std::string>& warnings);

/// assets/model.json, as it was when the program was built.
const std::shared_ptr<const TrainedModel>& shippedModel();

}  // namespace jostle
