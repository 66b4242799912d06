#include <algorithm>
#include <utility>

#include "engine/exact/delassus.h"

namespace jostle::exact {

LocalDelassus::LocalDelassus(const SparseMatrix& matrix, int triples) {
    Buckets byRow;
    byRow.fill(triples, [&](auto add) {
        for (int i = 0; i < sizeOf(matrix.entries); ++i) add(matrix.entries[i].row / 3, i);
    });
    matrix_.rows.resize(triples);
    std::vector<int> placeOfColumn(triples, -1);
    for (int triple = 0; triple < triples; ++triple) {
        std::vector<BlockRows::Block>& blocks = matrix_.rows[triple];
        for (const int index : byRow[triple]) {
            const auto& [row, column, value] = matrix.entries[index];
            if (value == 0) continue;
            int& place = placeOfColumn[column / 3];
            if (place < 0) {
                place = sizeOf(blocks);
                blocks.push_back({column / 3, {}});
            }
            blocks[place].value.column[column % 3][row % 3] += value;
        }
        for (const BlockRows::Block& block : blocks) placeOfColumn[block.column] = -1;
    }
}

void LocalDelassus::apply(const Triples& r, Triples& u) {
    u.resize(r.size());
    for (int row = 0; row < sizeOf(r); ++row) u[row] = matrix_.rowTimes(row, r);
}

void LocalDelassus::analyse() {
    if (std::exchange(analysed_, true)) return;
    std::vector<newton::Edge> edges;
    for (int row = 0; row < sizeOf(matrix_.rows); ++row) {
        for (const BlockRows::Block& block : matrix_.rows[row]) {
            if (block.column != row) edges.emplace_back(row, block.column);
        }
    }
    factor_.analyse(sizeOf(matrix_.rows), edges);
}

bool LocalDelassus::factor(std::span<const Mat3> gains) {
    analyse();
    factor_.clear();
    for (int row = 0; row < sizeOf(gains); ++row) {
        for (const auto& [column, value] : matrix_.rows[row]) {
            const Mat3 block = product(gains[row], value);
            BlockLu<3>::Block& target = factor_.at(row, column);
            for (int i = 0; i < 3; ++i) target[i] = {block.column[0][i], block.column[1][i], block.column[2][i]};
        }
        for (int i = 0; i < 3; ++i) factor_.at(row, row)[i][i] += 1;
    }
    return factor_.factor();
}

void LocalDelassus::solve(Triples& x) {
    runs_.resize(x.size());
    for (int i = 0; i < sizeOf(x); ++i) runs_[i] = {x[i].x, x[i].y, x[i].z};
    factor_.solve(runs_);
    for (int i = 0; i < sizeOf(x); ++i) x[i] = {runs_[i][0], runs_[i][1], runs_[i][2]};
}

void LocalDelassus::scale(const Triples& scales) {
    for (int row = 0; row < sizeOf(scales); ++row) {
        for (auto& [column, value] : matrix_.rows[row]) {
            for (int k = 0; k < 3; ++k) value.column[k] = scales[column][k] * scaled(scales[row], value.column[k]);
        }
    }
}

std::vector<Mat3> LocalDelassus::diagonalBlocks() {
    std::vector<Mat3> blocks(matrix_.rows.size());
    for (int row = 0; row < sizeOf(blocks); ++row) {
        const auto found = std::ranges::find(matrix_.rows[row], row, &BlockRows::Block::column);
        if (found != matrix_.rows[row].end()) blocks[row] = found->value;
    }
    return blocks;
}

}  // namespace jostle::exact
