#pragma once

#include <vector>

#include "engine/base/buckets.h"
#include "engine/solver/newton/block_kernels.h"
#include "engine/solver/newton/minimum_degree.h"

namespace jostle::newton {

/// Where the blocks of a sparse Cholesky factor lie, in an order that keeps them few.
class FactorPattern {
public:
    /// Orders the nodes and counts the work, in time near linear in the graph's size. Edges may repeat.
    /// The last graph is remembered, which cannot change a result.
    void analyse(int nodes, const std::vector<Edge>& edges);

    /// Block products in one factorisation.
    [[nodiscard]] double products() const { return cost_.products; }
    [[nodiscard]] double blockCount() const { return cost_.blocks; }

    /// A node's row in the matrix.
    [[nodiscard]] int rowOf(int node) const { return rowOf_[node]; }

    /// Lays the factor out. The blocks are the caller's to supply.
    BlockMatrix layOut();

    /// After layOut(); row <= column.
    [[nodiscard]] int placeOf(int row, int column) const;

private:
    template <class Visit>
    void forEachBlock(const Visit& visit);

    std::vector<Edge> edges_;
    std::vector<int> rowOf_, parent_, visited_, rowSize_;
    Buckets earlier_;  ///< For each row, its neighbours that come before it.
    std::vector<int> rowStart_, column_, aboveStart_, above_;
    MinimumDegree ordering_;
    MinimumDegree::Cost cost_;
    bool laidOut_ = false;
};

}  // namespace jostle::newton
