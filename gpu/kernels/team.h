// How a program's work is spread. Every member of a team runs the whole program, and they wait for each other after
// each loop. So a program can branch and repeat on the device, and thousands of loops take one launch.
#pragma once

#include "engine/math/portable.h"

#ifdef __CUDACC__
#include <cooperative_groups.h>
#include <cooperative_groups/scan.h>
#define JOSTLE_KERNEL __device__ inline
#define JOSTLE_PROGRAM \
    template <>        \
    __device__ inline
#else
#define JOSTLE_KERNEL inline
#define JOSTLE_PROGRAM template <>
#endif

namespace jostle::gpu {

#ifdef __CUDACC__

/// All the threads of a cooperative launch.
class CardTeam {
public:
    template <class Work>
    __device__ void each(int count, const Work& work) {
        const auto size = static_cast<int>(gridDim.x * blockDim.x);
        for (auto i = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x); i < count; i += size) work(i);
        meet();
    }

    __device__ void meet() { cooperative_groups::this_grid().sync(); }
};
using Team = CardTeam;

#else

class HostTeam {
public:
    /// Calls work(i) for every i below `count`, in any order or at once. The count must not change meanwhile.
    template <class Work>
    void each(int count, const Work& work) {
        const auto range = [](const void* context, int begin, int end) {
            for (int i = begin; i < end; ++i) (*static_cast<const Work*>(context))(i);
        };
        share(count, range, &work);
    }

    /// Waits until all the members are here.
    virtual void meet() {}

protected:
    using Range = void (*)(const void* context, int begin, int end);

    ~HostTeam() = default;
    virtual void share(int count, Range range, const void* context) = 0;
};
using Team = HostTeam;

#endif

template <class Work>
JOSTLE_KERNEL void once(Team& team, const Work& work) {
    team.each(1, [&](int /*only*/) { work(); });
}

/// For a value that steers the program and that its next loop may change. All the members get the same.
template <class Value>
JOSTLE_KERNEL Value agreed(Team& team, const Value& value) {
    const Value seen = value;
    team.meet();
    return seen;
}

// What several items of one loop may do to the same integer. The outcome must not depend on their order.

template <class T>
JOSTLE_KERNEL T peek(const T& place) {
#ifdef __CUDACC__
    return *static_cast<const volatile T*>(&place);
#else
    return __atomic_load_n(&place, __ATOMIC_RELAXED);
#endif
}

template <class T>
JOSTLE_KERNEL void poke(T& place, T value) {
#ifdef __CUDACC__
    *static_cast<volatile T*>(&place) = value;
#else
    __atomic_store_n(&place, value, __ATOMIC_RELAXED);
#endif
}

/// Returns what was there.
JOSTLE_KERNEL int addTo(int& place, int amount) {
#ifdef __CUDACC__
    return atomicAdd(&place, amount);
#else
    return __atomic_fetch_add(&place, amount, __ATOMIC_RELAXED);
#endif
}

/// The same for the one `counter` that a whole loop shares. On a card, a warp adds its amounts up first.
JOSTLE_KERNEL int takePlaces(int& counter, int amount) {
#ifdef __CUDACC__
    const auto warp = cooperative_groups::coalesced_threads();
    const unsigned last = warp.size() - 1;
    const int before = cooperative_groups::exclusive_scan(warp, amount);
    return before + warp.shfl(warp.thread_rank() == last ? atomicAdd(&counter, before + amount) : 0, last);
#else
    return addTo(counter, amount);
#endif
}

template <class T>
JOSTLE_KERNEL bool swapIf(T& place, T expected, T value) {
#ifdef __CUDACC__
    return atomicCAS(&place, expected, value) == expected;
#else
    return __atomic_compare_exchange_n(&place, &expected, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
#endif
}

template <class T>
JOSTLE_KERNEL void raiseTo(T& place, T value) {
#ifdef __CUDACC__
    if (peek(place) < value) atomicMax(&place, value);
#else
    for (T seen = peek(place); seen < value && !swapIf(place, seen, value);) seen = peek(place);
#endif
}

template <class T>
JOSTLE_KERNEL void lowerTo(T& place, T value) {
#ifdef __CUDACC__
    if (peek(place) > value) atomicMin(&place, value);
#else
    for (T seen = peek(place); seen > value && !swapIf(place, seen, value);) seen = peek(place);
#endif
}

/// Those of a number that is not negative rise with it.
JOSTLE_KERNEL unsigned bitsOf(float number) {
#ifdef __CUDACC__
    return __float_as_uint(number);
#else
    return __builtin_bit_cast(unsigned, number);
#endif
}

JOSTLE_KERNEL float floatOf(unsigned bits) {
#ifdef __CUDACC__
    return __uint_as_float(bits);
#else
    return __builtin_bit_cast(float, bits);
#endif
}

}  // namespace jostle::gpu
