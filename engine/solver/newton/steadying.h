#pragma once

#include <span>
#include <vector>

#include "engine/solver/newton/island_system.h"

namespace jostle::newton {

/// What a body would do in a substep if no impulse acted, scaled as its segment is.
struct FreeMotion {
    Row8 velocity;  ///< At the end.
    Row8 gain;      ///< Since the start.
};

/// One Newton step for a resting island that is nearly solved.
///
/// Sweeps barely see an error that is spread over a whole stack, so the stack is slightly elastic to them, and a tall
/// one slowly buckles. With one factorisation this step finds impulses, inside the cones, that stop whatever motion the
/// loaded contacts forbid. It leaves gaps alone: micrometres of them cannot all be closed at once in a rigid structure,
/// and trying would move the whole load about.
///
/// Impulses that stop a motion are a poor first guess for the next step, in which they would start it again in reverse.
/// So the same factor also gives a forecast: the impulses that only cancel the forbidden acceleration.
class Steadying {
public:
    /// `system` has loaded the island; `free` is in the order of its segments. Without `stopMotion` it only forecasts.
    /// Returns how often it had to halve its step, at worst.
    int correct(IslandSystem& system, std::span<const FreeMotion> free, bool stopMotion);

    /// Puts the forecasts of all islands since the last call in the place of their packed impulses. False if none.
    bool storeForecasts();

private:
    int cancel(const IslandSystem& system, std::span<const FreeMotion> free, Row8 FreeMotion::* part);

    struct Forecast {
        float* packed;
        float value;
    };

    std::vector<Mat3> weights_;
    std::vector<Vec3> steps_, impulses_;
    std::vector<Row8> motion_, change_;
    std::vector<Forecast> forecasts_;
};

}  // namespace jostle::newton
