#pragma once

#include <cmath>
#include <vector>

#include "engine/solver/newton/box_row.h"
#include "engine/solver/newton/island_system.h"
#include "engine/solver/newton/lorentz_cone.h"

namespace jostle::newton {

struct Goal {
    int steps = 0;                   ///< At most.
    double tolerance = 0;            ///< [m/s]
    double residual = 0;             ///< Of the sweeps' answer [m/s].
    double worthKeeping = HUGE_VAL;  ///< The residual that an answer must beat [m/s].
    double mass = 0;                 ///< The island's [kg].

    /// No answer may change its speeds by more than this, as a root mean square by mass [m/s].
    double reach = HUGE_VAL;

    /// For an island without cones: keeps each bounded row on a bound or free of it, in place of the interior.
    bool activeSet = false;

    /// Leaves out De Saxce's term. The problem is then convex, and its answer is the one in which nothing slips, if
    /// there is such a one.  A contact that slips opens at mu times its slip.
    bool relaxed = false;

    bool releasesOpen = true;       ///< Drops the trace of force that the barrier leaves on open contacts and limits.
    std::span<const Vec3> start{};  ///< Each constraint's impulse to start from; by default its present one.
};

struct Outcome {
    int steps = 0, factorisations = 0;
    double residual = 0;  ///< Of the answer that was kept.
};

/// Solves a whole island as one cluster: primal-dual interior point with Mehrotra's corrector and Nesterov-Todd
/// scaling.
///
/// For each contact, with speeds u, both of these lie in the Lorentz cone and are orthogonal:
///     x = (normal impulse, tangent impulses / mu)
///     z = (u_n + mu |u_t|, mu u_t) + epsilon (x - x_before)
/// mu |u_t| is De Saxce's term, which makes this Coulomb's law and not its convex relaxation; each step lags it.
/// The Tikhonov term is centred on the iterate before, so it picks among redundant contacts and leaves no softness.
class InteriorPoint {
public:
    /// `system` has loaded the island. Stores the answer only if it is worth keeping.
    Outcome solve(IslandSystem& system, const Goal& goal);

    /// After each step of the last solve [m/s].
    [[nodiscard]] std::span<const float> residuals() const { return residuals_; }

private:
    struct Point {
        Vec3 scale;  ///< (1, mu, mu): impulse = scale * x.
        Vec3 x, z;
        Vec3 x0;        ///< The sweeps' answer.
        Vec3 mismatch;  ///< What z should be, less z.
        Scaling scaling;
        Vec3 weight;  ///< The stretches of (W^2 + epsilon)^-1.
        double inverseDeterminantX = 0, inverseDeterminantZ = 0;
        Vec3 right, dx, dz;
        int firstRow = 0;  ///< In `rows_`, if it is not a cone. Its `mismatch` is then its speeds.
    };

    void enterInterior(const IslandSystem& system, const Goal& goal);
    bool chooseStates(const IslandSystem& system);
    void releaseOpen(const IslandSystem& system);
    void advance(const IslandSystem& system, double length);

    void start(const IslandSystem& system, const Goal& goal);
    double measure(const IslandSystem& system);
    [[nodiscard]] double distanceFromStart(const IslandSystem& system, double mass) const;
    bool factor(IslandSystem& system);
    double findDirection(const IslandSystem& system, bool correct, double centre);

    std::vector<Point> points_;
    std::vector<BoxRow> rows_;
    std::vector<Mat3> weights_;
    std::vector<Vec3> bestImpulses_;
    std::vector<Vec3> perPoint_;  ///< What a parallel loop leaves for a serial one.
    std::vector<Row8> velocities_, bestVelocities_, step_;
    std::vector<float> residuals_;
    double epsilon_ = 0;
    bool relaxed_ = false;
    double gap_ = 0;    ///< Mean of x . z over the cones and bounds.
    int barriers_ = 0;  ///< How many of those there are.
};

}  // namespace jostle::newton
