#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "engine/base/stage_clock.h"
#include "engine/learn/prior.h"
#include "engine/model/params.h"
#include "engine/solver/problem.h"

namespace jostle {

class SolveTap;
class SweepDevice;

struct SolveOptions {
    /// Where the optimizer's sweeps run; null is the CPU's widest instruction set.
    SweepDevice* device = nullptr;

    /// Called whenever the bodies have moved, to give the projection fresh contacts. It replaces the problem's
    /// contacts and resistances. Without it, the projection works on the old contacts, with their gaps updated from the
    /// anchors.
    std::function<void(Problem&)> collideAgain;

    /// The caller's promise that the problem, the parameters and the memory are as this solver's last call left them,
    /// velocities aside. The islands and clusters made for that call's projection then serve again.
    bool continues = false;

    SolveDetails* details = nullptr;  ///< Out, by node; may be null.

    /// The optimizer's first guess for new contacts, while Params::prior asks for it; null is the analytic one.
    const PriorWeights* prior = nullptr;
    std::vector<Lesson>* lessons = nullptr;  ///< Gains those of SolveDetails::guesses; may be null.

    SolveTap* tap = nullptr;
};

/// The entry to all solvers. It keeps scratch memory only: whatever shapes the next step is in the problem and in
/// `memory`.
class Solver {
public:
    Solver();
    ~Solver();
    Solver(const Solver&) = delete;
    Solver& operator=(const Solver&) = delete;
    Solver(Solver&&) = delete;
    Solver& operator=(Solver&&) = delete;

    /// Takes the problem's bodies and blocks through one step. `memory` has one entry for each node, zeros at first.
    SolveReport solve(Problem problem, const Params& params, std::span<NodeMemory> memory, const SolveOptions& options,
                      StageClock& clock);

private:
    class Work;
    std::unique_ptr<Work> work_;
};

}  // namespace jostle
