#pragma once

#include "engine/solver/newton/block_kernels.h"
#include "engine/solver/sweep/acceleration.h"
#include "engine/solver/sweep/device.h"
#include "engine/solver/sweep/linearize.h"
#include "engine/solver/sweep/review.h"

namespace jostle {

/// The hot loops as one instruction set runs them.
struct Kernels {
    void (*linearize)(sweep::Friction, const sweep::Scales&, const sweep::BatchRecords&, sweep::Batch&, sweep::Slot*,
                      sweep::Lanes* impulses);
    void (*warmStart)(const sweep::Arrays&, int firstBatch, int endBatch);
    void (*solve)(const sweep::Arrays&, int firstBatch, int endBatch, int innerSteps, float innerLimit);
    void (*sumRun)(const sweep::Arrays&, int run, sweep::Change* sums);
    /// Over `count` floats.
    void (*extrapolate)(const sweep::Control&, float* x, float* before, float* direction, int count);
    void (*review)(const sweep::Arrays&, int batch, float leastSlip, const sweep::BatchRecords&);
    void (*answer)(const sweep::Arrays&, int batch, const sweep::BatchRecords&);

    void (*addConstraints)(const newton::BlockMatrix&, const newton::Assembly&, int firstRow, int endRow);
    /// By the finished rows before `endAbove`.
    void (*reduceRows)(const newton::BlockMatrix&, int firstRow, int endRow, int endAbove, int* scratch);
    bool (*finishRows)(const newton::BlockMatrix&, int firstRow, int endRow, int* scratch);
    void (*backSolve)(const newton::BlockMatrix&, newton::Row8* x);
};

const Kernels& kernelsFor(InstructionSet set);

/// For the widest instruction set of this processor.
const Kernels& bestKernels();

/// Sets the arrays' velocities to what their impulses do.
void applyFirstGuess(const Kernels& kernels, const sweep::Arrays& arrays);

}  // namespace jostle
