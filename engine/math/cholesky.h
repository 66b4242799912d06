#pragma once

#include <cmath>
#include <span>

#include "engine/math/scalar.h"

namespace jostle {

/// Factors a symmetric matrix of n rows in place, into its lower triangle. A pivot is at least `leastPivot` times its
/// diagonal entry. By hand, because a library's blocking would make the rounding depend on the processor's caches.
inline void factorCholesky(std::span<double> matrix, int n, double leastPivot) {
    for (int row = 0; row < n; ++row) {
        for (int column = 0; column <= row; ++column) {
            double& entry = matrix[row * n + column];
            double rest = entry;
            for (int k = 0; k < column; ++k) rest -= matrix[row * n + k] * matrix[column * n + k];
            entry = column < row ? rest / matrix[column * n + column] : std::sqrt(larger(leastPivot * entry, rest));
        }
    }
}

/// x = (L L^T)^-1 x, from that factor.
inline void solveCholesky(std::span<const double> lower, std::span<double> x) {
    const int n = static_cast<int>(x.size());
    for (int row = 0; row < n; ++row) {
        for (int k = 0; k < row; ++k) x[row] -= lower[row * n + k] * x[k];
        x[row] /= lower[row * n + row];
    }
    for (int row = n - 1; row >= 0; --row) {
        for (int k = row + 1; k < n; ++k) x[row] -= lower[k * n + row] * x[k];
        x[row] /= lower[row * n + row];
    }
}

}  // namespace jostle
