// The finite-element collisions that training learns from.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "engine/impact/impact.h"

namespace jostle {

/// A shipped material. docs/restitution.md says where the figures come from.
struct Substance {
    std::string_view name;
    double density, young, poisson;  ///< [kg/m^3], [Pa]
    double friction;

    /// Retardation time times the frequency, pi / duration, of the same impact at 1 m/s. A time of its own would make
    /// large balls far bouncier than small ones, which real ones are not.
    double lossFactor;
};

std::span<const Substance> substances();

/// Places in substances().
using SubstancePair = std::array<int, 2>;

/// The 16 over which the cases are spread, and the rest, which need only a law of restitution.
std::span<const SubstancePair> mainPairs();
std::span<const SubstancePair> otherPairs();

/// Two free balls that meet head on.
struct ImpactCase {
    int pair = 0;                 ///< Its place in the list that it was drawn from.
    double massA = 0, massB = 0;  ///< 0.1 to 200 kg.
    double normalSpeed = 0;       ///< -10 to 10 m/s; negative while they close.

    /// The overlap at which a rigid step finds them, 0 to 0.05 m. The impact itself began at the first touch, so the
    /// impulse does not depend on it.
    double depth = 0;

    bool heldOut = false;  ///< One in five of each pair's cases is for checking, never for fitting.
    double impulse = 0;    ///< The result [N s].

    [[nodiscard]] double effectiveMass() const { return massA * massB / (massA + massB); }
};

/// All but the impulse, from the seed and the index alone.
ImpactCase drawImpactCase(std::uint64_t seed, int index, int pairCount);

/// What the finite elements are to solve for it.
impact::Impact impactOf(const ImpactCase& drawn, const SubstancePair& pair);

}  // namespace jostle
