#pragma once

#include "engine/impact/impact.h"

namespace jostle::impact {

/// Solves an impact by axisymmetric finite elements, with frictionless contact and no penalty. The mesh and the time
/// step follow Hertz's contact radius and duration, and `refinement` divides both. Balls that do not close give zeros.
/// Throws std::invalid_argument for a ball that makes no sense.
Outcome simulateImpact(const Impact& impact, int refinement = 1);

}  // namespace jostle::impact
