// Nonsmooth nonlinear conjugate gradients across the sweeps (Silcowitz-Hansen, Niebe and Erleben 2010), and the
// decision to stop. A sweep's change stands in for the gradient.
#pragma once

#include "engine/math/scalar.h"
#include "engine/solver/sweep/packed.h"

namespace jostle::sweep {

/// Changes are summed in runs of this many, and then the runs in order, on every instruction set.
inline constexpr int kSumRun = 64;

/// A cluster takes inner steps while its mean squared error is this many times that of the sweep before.
inline constexpr float kInnerErrorRatio = 25;

/// What one sweep hands to the next.
struct Control {
    int sweeps = 0;
    bool done = false;
    float innerLimit = 1e30F;
    float beta = 0;  ///< Share of the search direction to add.
    float keep = 0;  ///< 0 restarts the search direction, 1 keeps it.
    double energy = 0;
};

JOSTLE_INLINE int runCount(const Arrays& arrays) { return (arrays.changeCount() + kSumRun - 1) / kSumRun; }

template <class Access>
JOSTLE_INLINE void sumRun(const Access& access, const Arrays& arrays, int run, Change* sums) {
    typename Access::Value energy(0), error(0);
    for (int i = run * kSumRun; i < arrays.changeCount() && i < (run + 1) * kSumRun; ++i) {
        energy += access.load(arrays.changes[i].energy);
        error += access.load(arrays.changes[i].error);
    }
    access.store(sums[run].energy, energy);
    access.store(sums[run].error, error);
}

/// From the sweep's whole Change::energy, and its Change::error for each constraint.
JOSTLE_INLINE void concludeSweep(double energy, double meanError, const Settings& settings, Control& control) {
    const bool first = control.sweeps++ == 0, worse = !first && !(energy < control.energy);
    control.done = control.sweeps >= settings.sweeps ||
                   (settings.tolerance >= 0 && meanError <= square<double>(settings.tolerance));
    control.innerLimit = kInnerErrorRatio * static_cast<float>(meanError);
    control.beta = first || worse ? 0 : static_cast<float>(energy / control.energy);
    control.keep = worse ? 0 : 1;
    control.energy = energy;
}

JOSTLE_INLINE void endSweep(const Arrays& arrays, const Settings& settings, const Change* sums, Control& control) {
    double energy = 0, error = 0;
    for (int run = 0; run < runCount(arrays); ++run) {
        for (int lane = 0; lane < kLanes; ++lane) {
            energy += sums[run].energy.lane[lane];
            error += sums[run].error.lane[lane];
        }
    }
    const double meanError = error / arrays.constraintCount;
    arrays.meanErrors[control.sweeps] = static_cast<float>(meanError);
    concludeSweep(energy, meanError, settings, control);
}

/// Moves `x` on along the search direction, and adds the last sweep's change (x - before) to that direction.
/// Impulses and velocities both take this step, so they stay consistent.
template <class T>
JOSTLE_INLINE void extrapolate(const Control& control, T& x, T& before, T& direction) {
    const T push = T(control.beta) * direction;
    direction = T(control.keep) * (push + (x - before));
    x += push;
    before = x;
}

}  // namespace jostle::sweep
