// How contacts form clusters and take colours, for the CPU and for a card.
#pragma once

#include <bit>
#include <cstdint>

#include "engine/math/scalar.h"

namespace jostle {

/// Of a pair whose bodies both move, from the number of others that each touches and from their masses. Each pair goes
/// to its lighter body, which its contacts couple most strongly.
JOSTLE_INLINE bool hubIsSecond(int firstDegree, int secondDegree, double firstMass, double secondMass) {
    // A body that touches more others than this is always the hub. As an outer body it would need a colour for each.
    constexpr int kCrowded = 24;
    return larger(firstDegree, secondDegree) > kCrowded ? secondDegree > firstDegree : secondMass < firstMass;
}

/// The colours that a node has met: the first 64 exactly, the rest by the next one free.
struct UsedColors {
    std::uint64_t low = 0;
    int nextHigh = 64;

    JOSTLE_INLINE void add(const UsedColors& other) {
        low |= other.low;
        nextHigh = larger(nextHigh, other.nextHigh);
    }

    JOSTLE_INLINE void add(int color) {
        if (color < 64) {
            low |= std::uint64_t{1} << static_cast<unsigned>(color);
        } else {
            nextHigh = color + 1;
        }
    }

    [[nodiscard]] JOSTLE_INLINE int lowestFree() const {
#ifdef __CUDA_ARCH__
        return ~low != 0 ? __ffsll(static_cast<long long>(~low)) - 1 : nextHigh;
#else
        return ~low != 0 ? std::countr_one(low) : nextHigh;
#endif
    }
};

}  // namespace jostle
