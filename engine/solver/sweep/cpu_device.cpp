#include <algorithm>
#include <span>

#include "engine/base/parallel.h"
#include "engine/solver/kernels.h"
#include "engine/solver/sweep/device.h"
#include "engine/solver/sweep/link_formulas.h"

namespace jostle {
namespace {

using namespace sweep;

// Smaller pieces cost more to hand to another thread than to do.
constexpr int kBatchesPerTask = 24, kLinksPerTask = 256, kFloatsPerTask = 1 << 15;

/// The conjugate-gradient memory of one vector.
class Search {
public:
    void begin(std::span<float> x) {
        x_ = x;
        before_.assign(x.begin(), x.end());
        direction_.assign(x.size(), 0);
    }

    void extrapolate(const Kernels& kernels, const Control& control) {
        forChunks(sizeOf(x_), kFloatsPerTask, [&](int begin, int end) {
            kernels.extrapolate(control, &x_[begin], &before_[begin], &direction_[begin], end - begin);
        });
    }

private:
    std::span<float> x_;
    std::vector<float> before_, direction_;
};

void solveLinks(const Arrays& arrays, int begin, int end) {
    forLaw(arrays.friction, [&]<Friction Law> {
        for (int link = begin; link < end; ++link) solveLink<Law>(arrays, link);
    });
}

/// Colours run in turn. Within one, the clusters run in parallel and then the links do.
template <class OnBatches, class OnLinks>
void forColors(const Arrays& arrays, const OnBatches& onBatches, const OnLinks& onLinks) {
    for (const Color& color : std::span(arrays.colors, arrays.colorCount)) {
        forChunks(color.batchCount, kBatchesPerTask,
                  [&](int begin, int end) { onBatches(color.firstBatch + begin, color.firstBatch + end); });
        forChunks(color.linkCount, kLinksPerTask,
                  [&](int begin, int end) { onLinks(color.firstLink + begin, color.firstLink + end); });
    }
}

class CpuDevice final : public SweepDevice {
public:
    explicit CpuDevice(const Kernels& kernels) : kernels_(kernels) {}

    int run(const Arrays& arrays, const Settings& settings) override {
        // Parallel loops are isolated, so a thread never starts a second run while it waits in one.
        thread_local Scratch threadScratch;
        Scratch& scratch = threadScratch;
        scratch.sums.resize(runCount(arrays));

        if (!settings.started) applyFirstGuess(kernels_, arrays);
        std::fill_n(arrays.changes, arrays.changeCount(), Change{});
        if (settings.accelerate) {
            scratch.impulses.begin(std::span(reinterpret_cast<float*>(arrays.impulses), arrays.impulseFloats()));
            scratch.velocities.begin(std::span(reinterpret_cast<float*>(arrays.velocities), arrays.velocityFloats()));
        }
        for (Control control;;) {
            forColors(
                arrays,
                [&](int begin, int end) {
                    kernels_.solve(arrays, begin, end, settings.innerSteps, control.innerLimit);
                },
                [&](int begin, int end) { solveLinks(arrays, begin, end); });
            forEach(runCount(arrays), 64, [&](int run) { kernels_.sumRun(arrays, run, scratch.sums.data()); });
            endSweep(arrays, settings, scratch.sums.data(), control);
            if (control.done) return control.sweeps;
            if (settings.accelerate) {
                scratch.impulses.extrapolate(kernels_, control);
                scratch.velocities.extrapolate(kernels_, control);
            }
        }
    }

private:
    struct Scratch {
        Search impulses, velocities;
        std::vector<Change> sums;
    };

    const Kernels& kernels_;
};

}  // namespace

void applyFirstGuess(const Kernels& kernels, const Arrays& arrays) {
    std::fill_n(arrays.velocities, arrays.segmentCount, Segment{});
    forColors(
        arrays, [&](int begin, int end) { kernels.warmStart(arrays, begin, end); },
        [&](int begin, int end) {
            for (int link = begin; link < end; ++link) warmStartLink(arrays, link);
        });
}

std::shared_ptr<SweepDevice> makeCpuDevice(InstructionSet set) { return std::make_shared<CpuDevice>(kernelsFor(set)); }

}  // namespace jostle
