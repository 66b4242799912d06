#pragma once

#include <array>
#include <span>
#include <vector>

#include "engine/solver/newton/factor_pattern.h"

namespace jostle::exact {

/// A sparse LU factor in NxN blocks, for N of 3 or 6. The pattern is symmetric and the numbers need not be. It pivots
/// only inside the diagonal blocks, so one ordering and layout serves all of a method's factorisations.
template <int N>
class BlockLu {
public:
    using Run = std::array<double, N>;
    using Block = std::array<Run, N>;  ///< By rows.

    BlockLu() = default;
    BlockLu(const BlockLu&) = delete;
    BlockLu& operator=(const BlockLu&) = delete;

    /// Edges join two different nodes, and may repeat.
    void analyse(int nodes, const std::vector<newton::Edge>& edges);

    /// Multiplications in one factorisation.
    [[nodiscard]] double factorWork() const { return 2.0 * N * N * N * pattern_.products(); }

    /// Makes the matrix zero, to be filled in through at().
    void clear();
    Block& at(int rowNode, int columnNode);

    /// False if a pivot is zero or not finite.
    bool factor();

    /// x = A^-1 x, by node.
    void solve(std::span<Run> x) const { solve(x, nodeOfRow_); }

    /// The same for a part of the matrix that no edge leaves. Its nodes are in the order().
    void solve(std::span<Run> x, std::span<const int> nodes) const;

    /// The nodes as they are eliminated.
    [[nodiscard]] std::span<const int> order() const { return nodeOfRow_; }

private:
    newton::FactorPattern pattern_;
    newton::BlockMatrix layout_;
    std::vector<int> nodeOfRow_;
    std::vector<Block> upper_;  ///< Once factored, the diagonal blocks hold their inverses.
    std::vector<Block> lower_;  ///< Each at the place of its mirror image.
};

extern template class BlockLu<3>;
extern template class BlockLu<6>;

}  // namespace jostle::exact
