#include "engine/solver/newton/factorisation.h"

#include <algorithm>

#include "engine/base/parallel.h"

namespace jostle::newton {
namespace {

/// A matrix of fewer blocks is one task.
constexpr int kLeastSharedBlocks = 4096;

/// A panel is a run of rows. What the rows before it take from them is found in parallel, and what they take from each
/// other is not. So it is as short as gives its tasks about this many block products.
constexpr int kPanelTasks = 8, kPanelProducts = 3000;

/// Each of these tasks reads the whole list of constraints.
constexpr int kAssemblyTasks = 4;

void assemble(const Kernels& kernels, const BlockMatrix& matrix, const Assembly& assembly, int tasks) {
    forChunks(matrix.size, chunkCount(matrix.size, tasks), [&](int begin, int end) {
        std::fill(matrix.blocks + matrix.rowStart[begin], matrix.blocks + matrix.rowStart[end], Block6{});
        for (int row = begin; row < end; ++row) {
            for (int i = 0; i < 6; ++i) matrix.blocks[matrix.rowStart[row]].rows[i].value[i] = 1;
        }
        kernels.addConstraints(matrix, assembly, begin, end);
    });
}

int endOfPanel(const BlockMatrix& matrix, int first) {
    int row = first;
    for (int products = 0; row < matrix.size && (products < kPanelProducts || row < first + kPanelTasks); ++row) {
        for (int k = matrix.aboveStart[row]; k < matrix.aboveStart[row + 1]; k += 2) {
            products += matrix.rowStart[matrix.above[k] + 1] - matrix.above[k + 1];
        }
    }
    return row;
}

}  // namespace

bool assembleAndFactor(const Kernels& kernels, const BlockMatrix& matrix, const Assembly& assembly,
                       std::vector<int>& scratch) {
    const bool shared = matrix.rowStart[matrix.size] >= kLeastSharedBlocks;
    scratch.resize(std::size_t{shared ? kPanelTasks : 1U} * matrix.size);
    assemble(kernels, matrix, assembly, shared && !runsAlone() ? kAssemblyTasks : 1);
    if (!shared) return kernels.finishRows(matrix, 0, matrix.size, scratch.data());

    for (int first = 0, end = 0; first < matrix.size; first = end) {
        end = endOfPanel(matrix, first);
        const int rowsPerTask = chunkCount(end - first, kPanelTasks);
        forChunks(end - first, rowsPerTask, [&](int from, int to) {
            const std::size_t task = from / rowsPerTask;
            kernels.reduceRows(matrix, first + from, first + to, first, &scratch[task * matrix.size]);
        });
        if (!kernels.finishRows(matrix, first, end, scratch.data())) return false;
    }
    return true;
}

}  // namespace jostle::newton
