// Compiled once for each instruction set, with JOSTLE_KERNELS naming the table. Every formula is inlined here, and the
// rest is local, so no code for a wide instruction set can be reached but through its table.
#include "engine/solver/kernels.h"
#include "engine/solver/newton/block_formulas.h"
#include "engine/solver/sweep/cluster_formulas.h"

#ifndef JOSTLE_SCALAR
#include "engine/solver/sweep/simd_lanes.h"
#include "engine/solver/sweep/twin_lanes.h"
#endif

namespace jostle {
namespace {

using namespace sweep;

#ifdef JOSTLE_SCALAR
using Access = ScalarLanes;
using Doubles = newton::ScalarDoubles;
#else
using Access = SimdLanes<Pack<float> >;
using Doubles = Pack<double>;
#endif

[[gnu::flatten]] void linearize(Friction friction, const Scales& scales, const BatchRecords& contacts, Batch& batch,
                                Slot* slots, Lanes* impulses) {
    for (int lane = 0; lane < kLanes; lane += Access::kWidth) {
        if (friction == Friction::None) {
            linearizeClusters<1>(Access{lane}, friction, scales, contacts, batch, slots, impulses);
        } else {
            linearizeClusters<3>(Access{lane}, friction, scales, contacts, batch, slots, impulses);
        }
    }
}

[[gnu::flatten]] void warmStart(const Arrays& shared, int firstBatch, int endBatch) {
    const Arrays arrays = shared;  // A local copy cannot be aliased by the stores.
    for (int batch = firstBatch; batch < endBatch; ++batch) {
        for (int lane = 0; lane < arrays.batches[batch].clusterCount; lane += Access::kWidth) {
            if (arrays.friction == Friction::None) {
                warmStartClusters<Friction::None>(Access{lane}, arrays, batch);
            } else {
                warmStartClusters<Friction::Cone>(Access{lane}, arrays, batch);
            }
        }
    }
}

template <Friction Law>
[[gnu::flatten]] void solveWith(const Arrays& shared, int firstBatch, int endBatch, int innerSteps, float innerLimit) {
    Arrays arrays = shared;
    arrays.friction = Law;
    for (int batch = firstBatch; batch < endBatch; ++batch) {
        const int clusters = arrays.batches[batch].clusterCount;
        int lane = 0;
#if !defined(JOSTLE_SCALAR) && JOSTLE_PACK_BYTES < 64
        for (; lane + Access::kWidth < clusters; lane += 2 * Access::kWidth) {
            solveClusters<Law>(TwinLanes<Access>{lane}, arrays, batch, innerSteps, innerLimit);
        }
#endif
        for (; lane < clusters; lane += Access::kWidth) {
            solveClusters<Law>(Access{lane}, arrays, batch, innerSteps, innerLimit);
        }
    }
}

void solve(const Arrays& arrays, int firstBatch, int endBatch, int innerSteps, float innerLimit) {
    forLaw(arrays.friction,
           [&]<Friction Law> { solveWith<Law>(arrays, firstBatch, endBatch, innerSteps, innerLimit); });
}

[[gnu::flatten]] void sumLanes(const Arrays& arrays, int run, Change* sums) {
    for (int lane = 0; lane < kLanes; lane += Access::kWidth) sumRun(Access{lane}, arrays, run, sums);
}

[[gnu::flatten]] void extrapolateAll(const Control& shared, float* __restrict x, float* __restrict before,
                                     float* __restrict direction, int count) {
    const Control control = shared;
    for (int i = 0; i < count; ++i) extrapolate(control, x[i], before[i], direction[i]);
}

[[gnu::flatten]] void review(const Arrays& shared, int batch, float leastSlip, const BatchRecords& out) {
    const Arrays arrays = shared;
    for (int lane = 0; lane < arrays.batches[batch].clusterCount; lane += Access::kWidth) {
        if (arrays.friction == Friction::TwoAxis) {
            reviewClusters<Friction::TwoAxis>(Access{lane}, arrays, batch, leastSlip, out);
        } else if (arrays.friction == Friction::Polygon) {
            reviewClusters<Friction::Polygon>(Access{lane}, arrays, batch, leastSlip, out);
        } else {
            reviewClusters<Friction::Cone>(Access{lane}, arrays, batch, leastSlip, out);
        }
    }
}

[[gnu::flatten]] void answer(const Arrays& shared, int batch, const BatchRecords& out) {
    const Arrays arrays = shared;
    for (int lane = 0; lane < arrays.batches[batch].clusterCount; lane += Access::kWidth) {
        answerClusters(Access{lane}, arrays, batch, out);
    }
}

[[gnu::flatten]] void addConstraints(const newton::BlockMatrix& matrix, const newton::Assembly& assembly, int firstRow,
                                     int endRow) {
    newton::addConstraints<Doubles>(matrix, assembly, firstRow, endRow);
}

[[gnu::flatten]] void reduceRows(const newton::BlockMatrix& matrix, int firstRow, int endRow, int endAbove,
                                 int* scratch) {
    for (int row = firstRow; row < endRow; ++row) newton::reduceRow<Doubles>(matrix, row, 0, endAbove, scratch);
}

[[gnu::flatten]] bool finishRows(const newton::BlockMatrix& matrix, int firstRow, int endRow, int* scratch) {
    return newton::finishRows<Doubles>(matrix, firstRow, endRow, scratch);
}

[[gnu::flatten]] void backSolve(const newton::BlockMatrix& matrix, newton::Row8* x) {
    newton::solve<Doubles>(matrix, x);
}

}  // namespace

extern const Kernels JOSTLE_KERNELS;
const Kernels JOSTLE_KERNELS{linearize, warmStart,      solve,      sumLanes,   extrapolateAll, review,
                             answer,    addConstraints, reduceRows, finishRows, backSolve};

}  // namespace jostle
