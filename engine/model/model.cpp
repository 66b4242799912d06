#include "engine/model/model.h"

#include <algorithm>

#include "engine/learn/bounces.h"

namespace jostle {

Surface Model::surfaceOf(int materialA, int materialB) const {
    Surface surface = mixed(ownSurfaceOf(materials[materialA]), ownSurfaceOf(materials[materialB]));
    for (const MaterialPair& pair : materialPairs) {
        if (std::minmax(pair.a, pair.b) != std::minmax(materialA, materialB)) continue;
        surface = {pair.friction.value_or(surface.friction), pair.restitution.value_or(surface.restitution),
                   pair.rollingResistance.value_or(surface.rollingResistance),
                   pair.spinningResistance.value_or(surface.spinningResistance)};
    }
    if (const auto law = lawBetween(*this, materialA, materialB)) surface.restitution = law->nominal();
    surface.friction = std::min(surface.friction, 1e12);  // More holds no better, and could overflow.
    return surface;
}

}  // namespace jostle
