#pragma once

#include <span>
#include <vector>

namespace jostle::impact {

/// A symmetric positive definite matrix. Each row is stored from its first entry to the diagonal, and its Cholesky
/// factor fits in the same places.
class SkylineMatrix {
public:
    explicit SkylineMatrix(std::vector<int> firstColumns);

    /// For first column <= column <= row.
    double& at(int row, int column) { return values_[origins_[row] + column]; }

    void factor();

    /// x = A^-1 x, after factor().
    void solve(std::span<double> x) const;

private:
    std::vector<int> firstColumns_;
    std::vector<int> origins_;    ///< Where each row's column 0 would lie in values_.
    std::vector<double> values_;  ///< The factor's diagonal is stored inverted.
};

}  // namespace jostle::impact
