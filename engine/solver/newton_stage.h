#pragma once

#include <optional>
#include <vector>

#include "engine/solver/context.h"
#include "engine/solver/effort.h"
#include "engine/solver/newton/interior_point.h"
#include "engine/solver/newton/steadying.h"

namespace jostle {

/// One island of a group, as the sweeps have left it.
struct SweptIsland {
    const SolveContext& context;
    const Layout& layout;
    const sweep::Arrays& arrays;
    int member;
    IslandEffort& effort;

    /// Root mean square of the speeds that the last sweep corrected.
    [[nodiscard]] double residual() const;
};

/// Gives Newton the islands that the sweeps left unsolved, as far as they can pay for it.
class NewtonStage {
public:
    /// After a substep of `h` seconds. Returns the residual that is left, and books the work in the island's effort.
    double finishVelocities(const SweptIsland& island, const Params& params, double h);

    /// After each step of that call's solves of the whole island [m/s].
    [[nodiscard]] std::span<const float> residuals() const { return residuals_; }

    void finishProjection(const SweptIsland& island, const Params& params);

    /// See Steadying::storeForecasts().
    bool storeForecasts() { return steadying_.storeForecasts(); }

private:
    void analyse(const SweptIsland& island, bool jointsOnly);
    void solveJoints(const SweptIsland& island, const Params& params, double residual);
    double attempt(const SweptIsland& island, newton::Goal goal);
    double solve(const SweptIsland& island, const Params& params, double residual);
    double seekGrip(const SweptIsland& island, const Params& params, double residual);
    std::optional<double> keepGrip(const SweptIsland& island, const Params& params, double residual);
    void keepSwept();
    void steady(const SweptIsland& island, double h, bool stopMotion);

    newton::IslandRows rows_;
    newton::IslandSystem system_;
    newton::InteriorPoint interiorPoint_;
    newton::Steadying steadying_;
    std::vector<newton::FreeMotion> freeMotions_;
    std::vector<Vec3> sweptImpulses_, evenImpulses_;
    std::vector<newton::Row8> sweptVelocities_;
    std::vector<float> residuals_;
};

}  // namespace jostle
