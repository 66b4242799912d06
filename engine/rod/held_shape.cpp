#include "engine/rod/held_shape.h"

#include <algorithm>

#include "engine/base/require.h"
#include "engine/rod/statics.h"

namespace jostle::rod {

HeldShape holdCurve(Filament& filament, std::span<const Vec3> points, const Vec3& gravity) {
    HeldShape held{fitCurve(filament, points)};
    filament.length = held.length;
    filament.natural = naturalCurvaturesFor(filament, held.clamp.orientation, gravity, held.curvatures);
    const auto isSane = [&](const Vec3& natural) {
        return norm(natural) * filament.elementLength() <= kMostElementTurn;
    };
    require(std::ranges::all_of(filament.natural, isSane),
            "the rod is far too limp to hold that curve: at rest it would coil by over 50 rad in an element. Make it "
            "stiffer or thicker");
    held.stiffnessNeeded = stiffnessNeeded(filament, held.clamp.orientation, gravity, held.curvatures);
    return held;
}

}  // namespace jostle::rod
