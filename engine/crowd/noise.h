// Random numbers that are a function of their arguments, so that they need no state and no order.
#pragma once

#include <cstdint>

#include "engine/math/portable.h"

namespace jostle::crowd {

/// A new key from a key and an index.
JOSTLE_INLINE std::uint64_t keyOf(std::uint64_t key, std::uint64_t index) {
    std::uint64_t x = key + (index + 1) * 0x9e3779b97f4a7c15ULL;  // SplitMix64.
    x = (x ^ (x >> 30U)) * 0xbf58476d1ce4e5b9ULL;
    x = (x ^ (x >> 27U)) * 0x94d049bb133111ebULL;
    return x ^ (x >> 31U);
}

/// Even over [-1, 1).
JOSTLE_INLINE double draw(std::uint64_t key, std::uint64_t index) {
    return static_cast<double>(keyOf(key, index) >> 11U) * 0x1p-52 - 1;
}

/// Goes smoothly through valueAt(i) at each whole number i. `x` is not negative.
template <class ValueAt>
JOSTLE_INLINE double smoothlyThrough(double x, const ValueAt& valueAt) {
    if (!(x < 0x1p62)) return 0;  // Only in a world that is blowing up.
    const auto whole = static_cast<std::uint64_t>(x);
    const double t = x - static_cast<double>(whole), blend = t * t * (3 - 2 * t);
    return (1 - blend) * valueAt(whole) + blend * valueAt(whole + 1);
}

/// Within +-1, and new after each unit of `x`.
JOSTLE_PORTABLE double wander(std::uint64_t key, double x) {
    return smoothlyThrough(x + 1 + draw(key, 0), [key](std::uint64_t i) { return draw(key, i + 1); });
}

}  // namespace jostle::crowd
