#pragma once

#include <vector>

#include "engine/solver/context.h"

namespace jostle {

/// No row holds a tree's joint, so its force and torque are found afterwards: they are what the change of momentum of
/// all that hangs from it takes, beyond gravity, contacts and other joints. Call it once the bodies have moved for a
/// step.
void bookTreeLoads(const SolveContext& context, std::vector<Wrench>& scratch);

}  // namespace jostle
