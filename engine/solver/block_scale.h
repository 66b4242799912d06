#pragma once

#include <span>
#include <vector>

#include "engine/solver/problem.h"

namespace jostle {

/// A block's scratch data during a solve: the triangular W with W W^T = M^-1, between its own velocities and the
/// sweeps' scaled ones.
class BlockScale {
public:
    /// Throws std::invalid_argument if the block's inverse mass is not positive definite.
    void prepare(const Block& block);

    /// Component `row` of W^T j, where j is a Jacobian with one Vec3 for each velocity.
    [[nodiscard]] Vec3 scaledJacobian(std::span<const Vec3> jacobian, int row) const;

    /// Column `column` of W, times `amount`, added to `target`.
    void addScaled(int column, double amount, std::span<double> target) const;

    /// M^-1 times the block's force.
    [[nodiscard]] std::span<const double> acceleration() const { return acceleration_; }

private:
    int size_ = 0;
    std::vector<double> factor_;  ///< By rows; only the lower triangle counts.
    std::vector<double> acceleration_;
};

}  // namespace jostle
