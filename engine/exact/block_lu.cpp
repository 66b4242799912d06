#include "engine/exact/block_lu.h"

#include <cmath>
#include <cstring>
#include <utility>

#include "engine/base/hot.h"

namespace jostle::exact {
namespace {

using Block3 = BlockLu<3>::Block;
using Block6 = BlockLu<6>::Block;

/// c -= a b. The compiler does not find these registers by itself.
template <class Head, class Tail, class Block>
[[gnu::always_inline]] inline void subtractProduct(Block& c, const Block& a, const Block& b) {
    constexpr std::size_t kSize = std::tuple_size_v<Block>, kSplit = sizeof(Head) / sizeof(double);
    Head heads[kSize];
    Tail tails[kSize];
#pragma GCC unroll 6
    for (std::size_t k = 0; k < kSize; ++k) {
        std::memcpy(&heads[k], b[k].data(), sizeof(Head));
        std::memcpy(&tails[k], &b[k][kSplit], sizeof(Tail));
    }
#pragma GCC unroll 6
    for (std::size_t i = 0; i < kSize; ++i) {
        Head head;
        Tail tail;
        std::memcpy(&head, c[i].data(), sizeof head);
        std::memcpy(&tail, &c[i][kSplit], sizeof tail);
#pragma GCC unroll 6
        for (std::size_t k = 0; k < kSize; ++k) {
            head -= a[i][k] * heads[k];
            tail -= a[i][k] * tails[k];
        }
        std::memcpy(c[i].data(), &head, sizeof head);
        std::memcpy(&c[i][kSplit], &tail, sizeof tail);
    }
}

using Two = double __attribute__((vector_size(16)));
using Four = double __attribute__((vector_size(32)));

[[gnu::always_inline]] inline void subtract(Block3& c, const Block3& a, const Block3& b) {
    subtractProduct<Two, double>(c, a, b);
}

[[gnu::always_inline]] inline void subtract(Block6& c, const Block6& a, const Block6& b) {
    subtractProduct<Four, Two>(c, a, b);
}

/// Gauss-Jordan elimination with row pivoting.
template <class Block>
bool invert(Block& a) {
    constexpr int kSize = std::tuple_size_v<Block>;
    Block result{};
    for (int i = 0; i < kSize; ++i) result[i][i] = 1;
    for (int k = 0; k < kSize; ++k) {
        int pivot = k;
        for (int i = k + 1; i < kSize; ++i) {
            if (std::abs(a[i][k]) > std::abs(a[pivot][k])) pivot = i;
        }
        std::swap(a[k], a[pivot]);
        std::swap(result[k], result[pivot]);
        const double scale = 1 / a[k][k];
        if (!std::isfinite(scale) || scale == 0) return false;
        for (int j = 0; j < kSize; ++j) {
            a[k][j] *= scale;
            result[k][j] *= scale;
        }
        for (int i = 0; i < kSize; ++i) {
            const double factor = a[i][k];
            if (i == k || factor == 0) continue;
            for (int j = 0; j < kSize; ++j) {
                a[i][j] -= factor * a[k][j];
                result[i][j] -= factor * result[k][j];
            }
        }
    }
    a = result;
    return true;
}

/// Row after row, each taking what the earlier ones owe it.
template <class Block>
[[gnu::always_inline]] inline bool eliminate(const newton::BlockMatrix& m, Block* upper, Block* lower) {
    std::vector<int> placeOfColumn(m.size);
    for (int row = 0; row < m.size; ++row) {
        const int first = m.rowStart[row], end = m.rowStart[row + 1];
        for (int place = first; place < end; ++place) placeOfColumn[m.column[place]] = place;
        for (int i = m.aboveStart[row]; i < m.aboveStart[row + 1]; i += 2) {
            const int earlier = m.above[i], corner = m.above[i + 1];
            subtract(upper[first], lower[corner], upper[corner]);
            for (int from = corner + 1; from < m.rowStart[earlier + 1]; ++from) {
                const int to = placeOfColumn[m.column[from]];
                subtract(upper[to], lower[corner], upper[from]);
                subtract(lower[to], lower[from], upper[corner]);
            }
        }
        if (!invert(upper[first])) return false;
        Block negated{};
        for (std::size_t i = 0; i < negated.size(); ++i) {
            for (std::size_t j = 0; j < negated.size(); ++j) negated[i][j] = -upper[first][i][j];
        }
        for (int place = first + 1; place < end; ++place) {
            const Block unscaled = std::exchange(lower[place], {});
            subtract(lower[place], unscaled, negated);
        }
    }
    return true;
}

JOSTLE_HOT bool factorInPlace(const newton::BlockMatrix& m, Block3* upper, Block3* lower) {
    return eliminate(m, upper, lower);
}

JOSTLE_HOT bool factorInPlace(const newton::BlockMatrix& m, Block6* upper, Block6* lower) {
    return eliminate(m, upper, lower);
}

/// y += sign a x
template <class Block, class Run>
[[gnu::always_inline]] inline void addProduct(Run& y, double sign, const Block& a, const Run& x) {
#pragma GCC unroll 6
    for (std::size_t i = 0; i < x.size(); ++i) {
        double sum = 0;
#pragma GCC unroll 6
        for (std::size_t j = 0; j < x.size(); ++j) sum += a[i][j] * x[j];
        y[i] += sign * sum;
    }
}

}  // namespace

template <int N>
void BlockLu<N>::analyse(int nodes, const std::vector<newton::Edge>& edges) {
    pattern_.analyse(nodes, edges);
    nodeOfRow_.resize(nodes);
    for (int node = 0; node < nodes; ++node) nodeOfRow_[pattern_.rowOf(node)] = node;
}

template <int N>
void BlockLu<N>::clear() {
    layout_ = pattern_.layOut();
    upper_.assign(layout_.rowStart[layout_.size], {});
    lower_.assign(upper_.size(), {});
}

template <int N>
BlockLu<N>::Block& BlockLu<N>::at(int rowNode, int columnNode) {
    const int i = pattern_.rowOf(rowNode), j = pattern_.rowOf(columnNode);
    return i <= j ? upper_[pattern_.placeOf(i, j)] : lower_[pattern_.placeOf(j, i)];
}

template <int N>
bool BlockLu<N>::factor() {
    return factorInPlace(layout_, upper_.data(), lower_.data());
}

template <int N>
void BlockLu<N>::solve(std::span<Run> x, std::span<const int> nodes) const {
    for (const int node : nodes) {
        const int row = pattern_.rowOf(node);
        const Run known = x[node];
        for (int place = layout_.rowStart[row] + 1; place < layout_.rowStart[row + 1]; ++place) {
            addProduct(x[nodeOfRow_[layout_.column[place]]], -1, lower_[place], known);
        }
    }
    for (std::size_t i = nodes.size(); i-- > 0;) {
        const int node = nodes[i], row = pattern_.rowOf(node);
        Run rest = std::exchange(x[node], {});
        for (int place = layout_.rowStart[row] + 1; place < layout_.rowStart[row + 1]; ++place) {
            addProduct(rest, -1, upper_[place], x[nodeOfRow_[layout_.column[place]]]);
        }
        addProduct(x[node], 1, upper_[layout_.rowStart[row]], rest);
    }
}

template class BlockLu<3>;
template class BlockLu<6>;

}  // namespace jostle::exact
