#pragma once

#include "engine/model/model.h"

namespace jostle {

/// A floor and four walls come before a pile's moving bodies.
inline constexpr int kPileStatics = 5;

/// That many spheres or boxes, about 16 layers deep, about to drop a short way into a square bin. The bin widens with
/// the count and the depth stays, so each contact has the same work to do at any size. The same arguments give the same
/// bits. Throws std::invalid_argument for another shape, or for no bodies.
Model makePile(int bodies, ShapeType shape);

}  // namespace jostle
