#pragma once

#include <array>
#include <numeric>

#include "engine/base/parallel.h"

namespace jostle {

/// The sum of term(i) for every i below `count`, in an order that is the same on any number of threads.
template <class Term>
double sumOver(int count, int leastChunkSize, const Term& term) {
    constexpr int kMostChunks = 64;
    const int chunkSize = std::max(leastChunkSize, chunkCount(count, kMostChunks));
    std::array<double, kMostChunks> sums;  // NOLINT(cppcoreguidelines-pro-type-member-init): each is written first.
    forChunks(count, chunkSize, [&](int begin, int end) {
        double sum = 0;
        for (int i = begin; i < end; ++i) sum += term(i);
        sums[begin / chunkSize] = sum;
    });
    return std::accumulate(sums.begin(), sums.begin() + chunkCount(count, chunkSize), 0.0);
}

}  // namespace jostle
