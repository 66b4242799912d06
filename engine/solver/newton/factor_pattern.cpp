#include "engine/solver/newton/factor_pattern.h"

#include <algorithm>
#include <numeric>

#include "engine/base/parallel.h"

namespace jostle::newton {

/// Calls visit(row, column) for each block of the factor above the diagonal, column after column. A column's rows are
/// the paths up the elimination tree from its earlier neighbours.
template <class Visit>
void FactorPattern::forEachBlock(const Visit& visit) {
    const int nodes = sizeOf(rowOf_);
    parent_.assign(nodes, -1);
    visited_.assign(nodes, -1);
    for (int column = 0; column < nodes; ++column) {
        visited_[column] = column;
        for (int row : earlier_[column]) {
            for (; visited_[row] != column; row = parent_[row]) {
                if (parent_[row] < 0) parent_[row] = column;
                visited_[row] = column;
                visit(row, column);
            }
        }
    }
}

void FactorPattern::analyse(int nodes, const std::vector<Edge>& edges) {
    if (nodes == sizeOf(rowOf_) && edges == edges_) return;
    edges_ = edges;
    rowOf_.resize(nodes);
    cost_ = ordering_.order(edges_, rowOf_);
    laidOut_ = false;
}

BlockMatrix FactorPattern::layOut() {
    const int nodes = sizeOf(rowOf_);
    if (!laidOut_) {
        earlier_.fill(nodes, [&](auto add) {
            for (const auto& [a, b] : edges_) add(std::max(rowOf_[a], rowOf_[b]), std::min(rowOf_[a], rowOf_[b]));
        });
        rowSize_.assign(nodes, 1);
        forEachBlock([&](int row, int /*column*/) { ++rowSize_[row]; });
        rowStart_.assign(nodes + 1, 0);
        std::partial_sum(rowSize_.begin(), rowSize_.end(), rowStart_.begin() + 1);
        column_.resize(rowStart_.back());
        for (int row = 0; row < nodes; ++row) column_[rowStart_[row]] = row;
        std::ranges::fill(rowSize_, 1);
        aboveStart_.assign(nodes + 1, 0);
        above_.clear();
        forEachBlock([&](int row, int column) {
            const int place = rowStart_[row] + rowSize_[row]++;
            column_[place] = column;
            above_.insert(above_.end(), {row, place});
            aboveStart_[column + 1] += 2;
        });
        std::partial_sum(aboveStart_.begin(), aboveStart_.end(), aboveStart_.begin());
        laidOut_ = true;
    }
    return {nodes, rowStart_.data(), column_.data(), aboveStart_.data(), above_.data(), nullptr};
}

int FactorPattern::placeOf(int row, int column) const {
    const auto first = column_.begin();
    return static_cast<int>(std::lower_bound(first + rowStart_[row], first + rowStart_[row + 1], column) - first);
}

}  // namespace jostle::newton
