// The arithmetic of the block Cholesky factorisation. D is ScalarDoubles or a SIMD batch of doubles; sums run in the
// same order for both.
#pragma once

#include <cmath>

#include "engine/solver/newton/block_kernels.h"

namespace jostle::newton {

/// A batch of one.
struct ScalarDoubles {
    static constexpr unsigned size = 1;
    double value = 0;

    ScalarDoubles() = default;
    JOSTLE_INLINE explicit ScalarDoubles(double x) : value(x) {}
    static JOSTLE_INLINE ScalarDoubles load(const double* from) { return ScalarDoubles(*from); }
    JOSTLE_INLINE void store(double* to) const { *to = value; }
    JOSTLE_INLINE ScalarDoubles operator+(ScalarDoubles b) const { return ScalarDoubles(value + b.value); }
    JOSTLE_INLINE ScalarDoubles operator-(ScalarDoubles b) const { return ScalarDoubles(value - b.value); }
    JOSTLE_INLINE ScalarDoubles operator*(ScalarDoubles b) const { return ScalarDoubles(value * b.value); }
};

enum class Into : unsigned char { Set, Add, Subtract };

/// out[r] (=, += or -=) the sum over s of weight(r, s) * in[s]. `out` may be `in`.
template <class D, Into How, int OutRows, int InRows, class Weight>
JOSTLE_INLINE void combine(Row8* out, const Row8* in, const Weight& weight) {
    JOSTLE_UNROLL
    for (unsigned lane = 0; lane < 6; lane += D::size) {
        D rows[InRows];
        JOSTLE_UNROLL
        for (int s = 0; s < InRows; ++s) rows[s] = D::load(in[s].value + lane);
        JOSTLE_UNROLL
        for (int r = 0; r < OutRows; ++r) {
            D sum = D(weight(r, 0)) * rows[0];
            JOSTLE_UNROLL
            for (int s = 1; s < InRows; ++s) sum = sum + D(weight(r, s)) * rows[s];
            if constexpr (How == Into::Add) sum = D::load(out[r].value + lane) + sum;
            if constexpr (How == Into::Subtract) sum = D::load(out[r].value + lane) - sum;
            sum.store(out[r].value + lane);
        }
    }
}

/// To the rows from `firstRow` to before `endRow` only.
template <class D>
JOSTLE_INLINE void addConstraints(const BlockMatrix& matrix, const Assembly& assembly, int firstRow, int endRow) {
    const int firstPlace = matrix.rowStart[firstRow], endPlace = matrix.rowStart[endRow];
    const int* next = assembly.places;
    for (int i = 0; i < assembly.count; ++i) {
        const Mat3& g = assembly.weights[i];
        const int firstTerm = assembly.termStart[i];
        for (int t = firstTerm; t < assembly.termStart[i + 1]; ++t) {
            const int* place = next;  // Rising, for the terms up to this one.
            next += t - firstTerm + 1;
            if (place[0] >= endPlace || place[t - firstTerm] < firstPlace) continue;
            Row8 weighted[3];
            combine<D, Into::Set, 3, 3>(weighted, assembly.jacobians[t].rows,
                                        [&](int r, int s) { return g.column[r][s]; });
            for (int k = 0; k <= t - firstTerm; ++k) {
                if (place[k] < firstPlace || place[k] >= endPlace) continue;
                const Row8* left = assembly.jacobians[firstTerm + k].rows;
                combine<D, Into::Add, 6, 3>(matrix.blocks[place[k]].rows, weighted,
                                            [&](int r, int s) { return left[s].value[r]; });
            }
        }
    }
}

/// Replaces a symmetric block by the inverse of its lower Cholesky factor. False if it is not positive definite.
JOSTLE_INLINE bool invertFactor(Block6& block) {
    double lower[6][6]{};  // With the diagonal inverted.
    JOSTLE_UNROLL
    for (int j = 0; j < 6; ++j) {
        JOSTLE_UNROLL
        for (int i = j; i < 6; ++i) {
            double sum = block.rows[j].value[i];
            for (int k = 0; k < j; ++k) sum -= lower[i][k] * lower[j][k];
            if (i == j && !(sum > 0)) return false;
            lower[i][j] = i == j ? 1 / std::sqrt(sum) : sum * lower[j][j];
        }
    }
    block = {};
    JOSTLE_UNROLL
    for (int i = 0; i < 6; ++i) {
        block.rows[i].value[i] = lower[i][i];
        for (int j = 0; j < i; ++j) {
            double sum = 0;
            for (int k = j; k < i; ++k) sum -= lower[i][k] * block.rows[k].value[j];
            block.rows[i].value[j] = sum * lower[i][i];
        }
    }
    return true;
}

/// Takes from one row what the finished rows from `firstAbove` to before `endAbove` have used up. Only that row is
/// written. `placeOfColumn` is scratch for `size` integers.
template <class D>
JOSTLE_INLINE void reduceRow(const BlockMatrix& m, int row, int firstAbove, int endAbove, int* placeOfColumn) {
    for (int place = m.rowStart[row]; place < m.rowStart[row + 1]; ++place) placeOfColumn[m.column[place]] = place;
    for (int k = m.aboveStart[row]; k < m.aboveStart[row + 1]; k += 2) {
        if (m.above[k] < firstAbove || m.above[k] >= endAbove) continue;
        const Row8* left = m.blocks[m.above[k + 1]].rows;
        for (int place = m.above[k + 1], last = m.rowStart[m.above[k] + 1]; place < last; ++place) {
            combine<D, Into::Subtract, 6, 6>(m.blocks[placeOfColumn[m.column[place]]].rows, m.blocks[place].rows,
                                             [&](int r, int s) { return left[s].value[r]; });
        }
    }
}

/// Factors rows that have been reduced by all those before `firstRow`.
template <class D>
JOSTLE_INLINE bool finishRows(const BlockMatrix& m, int firstRow, int endRow, int* placeOfColumn) {
    for (int row = firstRow; row < endRow; ++row) {
        const int begin = m.rowStart[row], end = m.rowStart[row + 1];
        reduceRow<D>(m, row, firstRow, row, placeOfColumn);
        if (!invertFactor(m.blocks[begin])) return false;
        const Row8* inverse = m.blocks[begin].rows;
        for (int place = begin + 1; place < end; ++place) {
            combine<D, Into::Set, 6, 6>(m.blocks[place].rows, m.blocks[place].rows,
                                        [&](int r, int s) { return inverse[r].value[s]; });
        }
    }
    return true;
}

JOSTLE_INLINE double sumOfSix(const double* x) { return (x[0] + x[1]) + (x[2] + x[3]) + (x[4] + x[5]); }

/// sums[r] += block[r] * x, component by component.
template <class D>
JOSTLE_INLINE void addProducts(Block6& sums, const Block6& block, const Row8& x) {
    JOSTLE_UNROLL
    for (unsigned lane = 0; lane < 6; lane += D::size) {
        JOSTLE_UNROLL
        for (int r = 0; r < 6; ++r) {
            const D product = D::load(block.rows[r].value + lane) * D::load(x.value + lane);
            (D::load(sums.rows[r].value + lane) + product).store(sums.rows[r].value + lane);
        }
    }
}

/// x = H^-1 x, from the factor.
template <class D>
JOSTLE_INLINE void solve(const BlockMatrix& m, Row8* x) {
    for (int row = 0; row < m.size; ++row) {
        Block6 sums{};
        addProducts<D>(sums, m.blocks[m.rowStart[row]], x[row]);
        double* y = x[row].value;
        for (int r = 0; r < 6; ++r) y[r] = sumOfSix(sums.rows[r].value);
        for (int place = m.rowStart[row] + 1; place < m.rowStart[row + 1]; ++place) {
            combine<D, Into::Subtract, 1, 6>(x + m.column[place], m.blocks[place].rows,
                                             [&](int, int s) { return y[s]; });
        }
    }
    for (int row = m.size - 1; row >= 0; --row) {
        Block6 sums{};
        for (int place = m.rowStart[row] + 1; place < m.rowStart[row + 1]; ++place) {
            addProducts<D>(sums, m.blocks[place], x[m.column[place]]);
        }
        double rest[6];
        for (int r = 0; r < 6; ++r) rest[r] = x[row].value[r] - sumOfSix(sums.rows[r].value);
        combine<D, Into::Set, 1, 6>(x + row, m.blocks[m.rowStart[row]].rows, [&](int, int s) { return rest[s]; });
    }
}

}  // namespace jostle::newton
