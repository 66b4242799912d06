// A SIMD batch on the compiler's own vector types, with the vocabulary of engine/math/scalar.h.
#pragma once

#include <cmath>
#include <type_traits>

#include "engine/math/portable.h"

namespace jostle {

/// The widest register of the instruction set that this file is compiled for [bytes].
#if defined(__AVX512DQ__)
#define JOSTLE_PACK_BYTES 64
#elif defined(__AVX2__)
#define JOSTLE_PACK_BYTES 32
#else
#define JOSTLE_PACK_BYTES 16
#endif

/// T is float or double. The width is a parameter so that each instruction set has a type of its own.
template <class T, int Bytes = JOSTLE_PACK_BYTES>
struct Pack {
    // NOLINTNEXTLINE(modernize-use-using): GCC drops these attributes from an alias of a dependent type.
    typedef T Raw __attribute__((vector_size(Bytes), may_alias));
    static constexpr unsigned size = Bytes / sizeof(T);

    /// All ones in the lanes where it holds.
    struct Mask {
        decltype(Raw{} < Raw{}) bits;

        JOSTLE_INLINE friend Mask operator&(const Mask& a, const Mask& b) { return {a.bits & b.bits}; }
        JOSTLE_INLINE friend Mask operator|(const Mask& a, const Mask& b) { return {a.bits | b.bits}; }
        JOSTLE_INLINE friend Mask operator!(const Mask& a) { return {~a.bits}; }
        JOSTLE_INLINE friend bool any(const Mask& a) {
            auto all = a.bits[0];
            for (unsigned i = 1; i < size; ++i) all |= a.bits[i];
            return all != 0;
        }
    };

    Raw data;

    Pack() = default;
    JOSTLE_INLINE explicit(false) Pack(const Raw& raw) : data(raw) {}
    JOSTLE_INLINE explicit(false) Pack(T x) : data(x - Raw{}) {}

    static JOSTLE_INLINE Pack load(const T* aligned) { return *reinterpret_cast<const Raw*>(aligned); }
    JOSTLE_INLINE void store(T* aligned) const { *reinterpret_cast<Raw*>(aligned) = data; }

    JOSTLE_INLINE friend Pack operator-(const Pack& a) { return -a.data; }
    JOSTLE_INLINE friend Pack operator+(const Pack& a, const Pack& b) { return a.data + b.data; }
    JOSTLE_INLINE friend Pack operator-(const Pack& a, const Pack& b) { return a.data - b.data; }
    JOSTLE_INLINE friend Pack operator*(const Pack& a, const Pack& b) { return a.data * b.data; }
    JOSTLE_INLINE friend Pack operator/(const Pack& a, const Pack& b) { return a.data / b.data; }
    JOSTLE_INLINE Pack& operator+=(const Pack& b) { return *this = *this + b; }
    JOSTLE_INLINE Pack& operator-=(const Pack& b) { return *this = *this - b; }

    JOSTLE_INLINE friend Mask operator<(const Pack& a, const Pack& b) { return {a.data < b.data}; }
    JOSTLE_INLINE friend Mask operator>(const Pack& a, const Pack& b) { return {a.data > b.data}; }
    JOSTLE_INLINE friend Mask operator<=(const Pack& a, const Pack& b) { return {a.data <= b.data}; }
    JOSTLE_INLINE friend Mask operator>=(const Pack& a, const Pack& b) { return {a.data >= b.data}; }
    JOSTLE_INLINE friend Mask operator==(const Pack& a, const Pack& b) { return {a.data == b.data}; }

    JOSTLE_INLINE friend Pack select(const Mask& mask, const Pack& a, const Pack& b) {
        return mask.bits ? a.data : b.data;
    }

    /// The optimizer makes one instruction of it.
    JOSTLE_INLINE friend Pack sqrt(const Pack& a) {
        Raw root{};
        for (unsigned i = 0; i < size; ++i) root[i] = std::sqrt(a.data[i]);
        return root;
    }
};

}  // namespace jostle
