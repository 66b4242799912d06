#pragma once

#include "engine/model/model.h"

namespace jostle {

/// How many independent velocities the joints leave to the dynamic bodies in their initial poses. A constraint that
/// others imply, as in a planar four-bar linkage, counts once. Limits, motors and contacts do not count.
int degreesOfFreedom(const Model& model);

}  // namespace jostle
