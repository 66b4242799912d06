// Named materials in a Model.
#pragma once

#include "engine/learn/trained_model.h"
#include "engine/model/model.h"

namespace jostle {

/// With the preset's name.
Material materialOf(const Preset& preset);

/// Of the material's preset [kg/m^3], if it has one.
std::optional<double> densityOf(const Model& model, int material);

/// A sentence for each pair of the bodies' materials that could meet, and would follow a law if there were one.
std::vector<std::string> missingLaws(const Model& model);

}  // namespace jostle
