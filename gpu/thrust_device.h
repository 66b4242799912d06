// The cluster sweeps and their acceleration as Thrust kernels, one thread for each cluster. The formulas are the CPU's.
// cuda_device.cu builds this for the card, and host_device.cpp for Thrust's host back end.
#pragma once

#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/fill.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>

#include <cstdint>
#include <mutex>
#include <string>

#include "engine/solver/device_error.h"
#include "engine/solver/sweep/acceleration.h"
#include "engine/solver/sweep/cluster_formulas.h"
#include "engine/solver/sweep/device.h"
#include "engine/solver/sweep/link_formulas.h"

namespace jostle::gpu {

using sweep::Arrays;
using sweep::Control;
using sweep::Friction;
using sweep::kLanes;
using sweep::ScalarLanes;

/// A colour's clusters, or its links.
struct ColorPart {
    int first, count;
    bool links;
};

struct WarmStartKernel {
    Arrays arrays;
    ColorPart part;

    JOSTLE_INLINE void operator()(int i) const {
        if (part.links) {
            sweep::warmStartLink(arrays, part.first + i);
        } else if (arrays.friction == Friction::None) {
            sweep::warmStartClusters<Friction::None>(ScalarLanes{i % kLanes}, arrays, part.first + i / kLanes);
        } else {
            sweep::warmStartClusters<Friction::Cone>(ScalarLanes{i % kLanes}, arrays, part.first + i / kLanes);
        }
    }
};

struct SolveKernel {
    Arrays arrays;
    ColorPart part;
    int innerSteps;
    const Control* control;

    template <Friction Law>
    JOSTLE_INLINE void solve(int i) const {
        if (part.links) {
            sweep::solveLink<Law>(arrays, part.first + i);
        } else {
            sweep::solveClusters<Law>(ScalarLanes{i % kLanes}, arrays, part.first + i / kLanes, innerSteps,
                                      control->innerLimit);
        }
    }

    JOSTLE_INLINE void operator()(int i) const {
        if (control->done) return;
        switch (arrays.friction) {
            case Friction::None: solve<Friction::None>(i); break;
            case Friction::Cone: solve<Friction::Cone>(i); break;
            case Friction::TwoAxis: solve<Friction::TwoAxis>(i); break;
            case Friction::Polygon: solve<Friction::Polygon>(i); break;
        }
    }
};

struct SumKernel {
    Arrays arrays;
    sweep::Change* sums;

    JOSTLE_INLINE void operator()(int i) const { sweep::sumRun(ScalarLanes{i % kLanes}, arrays, i / kLanes, sums); }
};

struct EndSweepKernel {
    Arrays arrays;
    sweep::Settings settings;
    const sweep::Change* sums;
    Control* control;

    JOSTLE_INLINE void operator()(int /*only*/) const {
        if (!control->done) sweep::endSweep(arrays, settings, sums, *control);
    }
};

/// The conjugate-gradient memory of one vector.
struct SearchKernel {
    float *x, *before, *direction;
    const Control* control;
    bool begin;

    JOSTLE_INLINE void operator()(int i) const {
        if (begin) {
            before[i] = x[i];
            direction[i] = 0;
        } else if (!control->done) {
            sweep::extrapolate(*control, x[i], before[i], direction[i]);
        }
    }
};

/// Device memory for any plain type, aligned as the packed arrays are. It only grows.
class Buffer {
public:
    template <class T>
    T* reserve(int count) {
        const std::size_t size = count * sizeof(T) + kAlignment;
        if (bytes_.size() < size) {
            bytes_.clear();
            bytes_.resize(size + size / 2);
        }
        return reinterpret_cast<T*>(thrust::raw_pointer_cast(start()));
    }

    template <class T>
    T* upload(const T* from, int count) {
        T* to = reserve<T>(count);
        thrust::copy_n(reinterpret_cast<const unsigned char*>(from), count * sizeof(T), start());
        return to;
    }

    template <class T>
    T* zeros(int count) {
        T* to = reserve<T>(count);
        thrust::fill_n(start(), count * sizeof(T), 0);
        return to;
    }

    template <class T>
    void download(T* to, int count) {
        thrust::copy_n(start(), count * sizeof(T), reinterpret_cast<unsigned char*>(to));
    }

private:
    static constexpr std::size_t kAlignment = alignof(sweep::Lanes);

    thrust::device_ptr<unsigned char> start() {
        const auto address = reinterpret_cast<std::uintptr_t>(thrust::raw_pointer_cast(bytes_.data()));
        return bytes_.data() + (kAlignment - address % kAlignment) % kAlignment;
    }

    thrust::device_vector<unsigned char> bytes_;
};

/// `Policy` is a Thrust execution policy whose launches run in order.
template <class Policy>
class ThrustDevice final : public SweepDevice {
public:
    explicit ThrustDevice(std::string name) : name_(std::move(name)) {}

    int run(const Arrays& host, const sweep::Settings& settings) override {
        const std::scoped_lock lock(mutex_);
        try {
            Arrays arrays = upload(host, settings.started);
            arrays.meanErrors = meanErrors_.reserve<float>(settings.sweeps);
            const int sweeps = iterate(arrays, settings);
            impulses_.download(host.impulses, host.impulseCount());
            velocities_.download(host.velocities, host.segmentCount);
            changes_.download(host.changes, host.changeCount());
            meanErrors_.download(host.meanErrors, sweeps);
            return sweeps;
        } catch (const std::exception& error) {
            throw DeviceError(name_ + " failed: " + error.what());
        }
    }

private:
    /// The device decides when to stop, and later kernels then return at once. The host looks only this often.
    static constexpr int kSweepsPerLook = 4;

    template <class Kernel>
    static void launch(int count, const Kernel& kernel) {
        if (count > 0) thrust::for_each_n(Policy(), thrust::counting_iterator<int>(0), count, kernel);
    }

    template <class Launch>
    static void forColors(const Arrays& arrays, const Launch& launchPart) {
        for (int i = 0; i < arrays.colorCount; ++i) {
            launchPart(ColorPart{arrays.colors[i].firstBatch, arrays.colors[i].batchCount * kLanes, false});
            launchPart(ColorPart{arrays.colors[i].firstLink, arrays.colors[i].linkCount, true});
        }
    }

    Arrays upload(const Arrays& host, bool started) {
        Arrays arrays = host;
        arrays.batches = batches_.upload(host.batches, host.batchCount);
        arrays.slots = slots_.upload(host.slots, host.slotCount);
        arrays.links = links_.upload(host.links, host.linkCount);
        arrays.terms = terms_.upload(host.terms, host.termCount);
        arrays.impulses = impulses_.upload(host.impulses, host.impulseCount());
        arrays.velocities = started ? velocities_.upload(host.velocities, host.segmentCount)
                                    : velocities_.zeros<sweep::Segment>(host.segmentCount);
        arrays.changes = changes_.zeros<sweep::Change>(host.changeCount());
        return arrays;
    }

    int iterate(const Arrays& arrays, const sweep::Settings& settings) {
        Control seen;
        Control* control = control_.upload(&seen, 1);
        auto* sums = sums_.reserve<sweep::Change>(sweep::runCount(arrays));
        const int impulseFloats = arrays.impulseFloats(), velocityFloats = arrays.velocityFloats();
        float* before = before_.reserve<float>(impulseFloats + velocityFloats);
        float* direction = direction_.reserve<float>(impulseFloats + velocityFloats);
        const auto search = [&](bool begin) {
            if (!settings.accelerate) return;
            launch(impulseFloats,
                   SearchKernel{reinterpret_cast<float*>(arrays.impulses), before, direction, control, begin});
            launch(velocityFloats, SearchKernel{reinterpret_cast<float*>(arrays.velocities), before + impulseFloats,
                                                direction + impulseFloats, control, begin});
        };

        if (!settings.started) {
            forColors(arrays, [&](const ColorPart& part) { launch(part.count, WarmStartKernel{arrays, part}); });
        }
        search(true);
        for (int sweeps = 1; !seen.done; ++sweeps) {
            forColors(arrays, [&](const ColorPart& part) {
                launch(part.count, SolveKernel{arrays, part, settings.innerSteps, control});
            });
            launch(sweep::runCount(arrays) * kLanes, SumKernel{arrays, sums});
            launch(1, EndSweepKernel{arrays, settings, sums, control});
            search(false);
            if (sweeps % kSweepsPerLook == 0 || sweeps >= settings.sweeps) control_.download(&seen, 1);
        }
        return seen.sweeps;
    }

    std::string name_;
    std::mutex mutex_;
    Buffer batches_, slots_, links_, terms_, impulses_, velocities_, changes_, meanErrors_;
    Buffer sums_, before_, direction_, control_;
};

}  // namespace jostle::gpu
