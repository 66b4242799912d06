#pragma once

#include <span>
#include <vector>

#include "engine/solver/effort.h"

namespace jostle {

/// Keeps how the residuals of a group's islands fell in one step.
class ConvergenceLog {
public:
    /// `tolerance` is the residual that counts as solved [m/s].
    void beginStep(int members, double tolerance);

    void beginSubstep();

    /// `all` says that they were as many as allowed.
    void addSweeps(std::span<const float> meanSquaredErrors, bool all);

    /// Makes this substep the one that an island reports, with the residuals after its Newton steps.
    void noteWorst(int member, std::span<const float> newton);

    /// Over all substeps.
    [[nodiscard]] int sweeps() const { return static_cast<int>(errors_.size()); }

    /// The island's curve goes into `curves`, of which `used` are taken. The rest are kept for their memory.
    IslandReport report(int member, const IslandEffort& effort, std::vector<Convergence>& curves, int& used);

private:
    struct Sweeps {
        int first = 0, count = 0;
        bool all = false;
        int curve = -1;  ///< That of the islands which had no Newton, once one has been reported.
    };

    struct Worst {
        int substep = 0;
        int firstNewton = 0, newtonCount = 0;
    };

    std::vector<float> errors_, newton_;
    std::vector<Sweeps> substeps_;
    std::vector<Worst> members_;
    double tolerance_ = 0;
};

}  // namespace jostle
