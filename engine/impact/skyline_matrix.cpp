#include "engine/impact/skyline_matrix.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "engine/base/parallel.h"

namespace jostle::impact {
namespace {

/// Four sums side by side do not wait for each other, and their order is the same on every processor.
double dot(const double* a, const double* b, int count) {
    std::array<double, 4> sums{};
    int i = 0;
    for (; i + 4 <= count; i += 4) {
        sums[0] += a[i] * b[i];
        sums[1] += a[i + 1] * b[i + 1];
        sums[2] += a[i + 2] * b[i + 2];
        sums[3] += a[i + 3] * b[i + 3];
    }
    double sum = (sums[0] + sums[2]) + (sums[1] + sums[3]);
    for (; i < count; ++i) sum += a[i] * b[i];
    return sum;
}

}  // namespace

SkylineMatrix::SkylineMatrix(std::vector<int> firstColumns) : firstColumns_(std::move(firstColumns)) {
    int size = 0;
    for (int row = 0; row < sizeOf(firstColumns_); ++row) {
        origins_.push_back(size - firstColumns_[row]);
        size += row + 1 - firstColumns_[row];
    }
    values_.resize(size);
}

void SkylineMatrix::factor() {
    for (int row = 0; row < sizeOf(origins_); ++row) {
        for (int column = firstColumns_[row]; column <= row; ++column) {
            const int first = std::max(firstColumns_[row], firstColumns_[column]);
            const double rest = at(row, column) - dot(&at(row, first), &at(column, first), column - first);
            at(row, column) = column < row ? rest * at(column, column) : 1 / std::sqrt(rest);
        }
    }
}

void SkylineMatrix::solve(std::span<double> x) const {
    for (int row = 0; row < sizeOf(x); ++row) {
        const int first = firstColumns_[row], count = row - first;
        const double* entries = &values_[origins_[row] + first];
        x[row] = (x[row] - dot(entries, &x[first], count)) * entries[count];
    }
    for (int row = sizeOf(x) - 1; row >= 0; --row) {
        const int first = firstColumns_[row], count = row - first;
        const double* entries = &values_[origins_[row] + first];
        const double solved = x[row] *= entries[count];
        for (int i = 0; i < count; ++i) x[first + i] -= solved * entries[i];
    }
}

}  // namespace jostle::impact
