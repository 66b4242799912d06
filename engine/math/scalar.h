#pragma once

#include "engine/math/portable.h"

// The SIMD batches' vocabulary for plain numbers, so that one formula serves both. Unlike <algorithm>, it runs on CUDA,
// where a constant can be copied but not referred to.
namespace jostle {

template <class T>
JOSTLE_INLINE T select(bool condition, T a, T b) {
    return condition ? a : b;
}

JOSTLE_INLINE bool any(bool condition) { return condition; }

template <class T>
JOSTLE_INLINE T larger(T a, T b) {
    return select(a > b, a, b);
}

template <class T>
JOSTLE_INLINE T smaller(T a, T b) {
    return select(a < b, a, b);
}

template <class T>
JOSTLE_INLINE T clamped(T x, T low, T high) {
    return smaller(larger(x, low), high);
}

template <class T>
JOSTLE_INLINE T square(T x) {
    return x * x;
}

}  // namespace jostle
