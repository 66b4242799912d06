#include "engine/rod/statics.h"

#include <algorithm>

#include "engine/rod/chain.h"

namespace jostle::rod {
namespace {

constexpr int kMostNewtonSteps = 2000, kHalvings = 30, kBisections = 24;
constexpr double kMostTurn = 0.7;      ///< Of any section in one step [rad].
constexpr double kSettledTurn = 1e-9;  ///< [rad]
constexpr double kTrustedTurn = 1e-4;  ///< Under this, rounding hides what a step does to the energy [rad].
constexpr double kMostStretch = 8;     ///< Of a step where the energy curves down.
constexpr double kNudge = 1e-2;        ///< Off an unstable rest [rad].
constexpr double kLeastShift = 1e-3, kLeastFactor = 1e-9, kMostFactor = 1e30;

/// The rod in one shape, under its weight.
struct Weighed {
    const Filament& filament;
    Pose clamp;
    Vec3 gravity;
    Shape shape{};
    Chain chain{};
    Rates rates{};

    void place(std::span<const Vec3> curvatures) { shape.place(filament, clamp, curvatures); }

    /// The energy's second derivative, for a rod `factor` times as stiff.
    bool factorWith(double factor) { return chain.factor(filament, shape, {.elastic = factor, .gravity = gravity}); }

    /// Into `rates`, for the weight and these moments.
    void solve(std::span<const Vec3> moments) {
        std::vector<Vec3> forces(shape.points.size());
        for (std::size_t i = 0; i < forces.size(); ++i) forces[i] = shape.masses[i % shape.masses.size()] * gravity;
        std::vector<double> scaled(3 * static_cast<std::size_t>(filament.knots()));
        chain.gather(shape, {forces, {}, moments}, scaled);
        chain.spread(shape, scaled, {}, rates);
    }

    [[nodiscard]] double energyOf(std::span<const Vec3> curvatures) const {
        std::vector<Arc> arcs;
        layArcs(filament, clamp, curvatures, arcs);
        return potentialEnergy(filament, curvatures, arcs, gravity);
    }
};

/// An uneven bend, which no symmetry of the rod can ignore.
void nudge(const Filament& filament, std::span<Vec3> curvatures) {
    for (std::size_t k = 0; k < curvatures.size(); ++k) {
        const double share = static_cast<double>(k) / static_cast<double>(curvatures.size());
        const Vec3 bend{filament.planar ? 0 : share, 1 - share / 3, filament.planar ? 0 : 1 - share};
        curvatures[k] += kNudge / filament.length * bend;
    }
}

}  // namespace

bool settle(const Filament& filament, const Quat& clamp, const Vec3& gravity, std::span<Vec3> curvatures) {
    Weighed rod{filament, {{}, clamp}, gravity};
    std::vector<Vec3> strain(curvatures.size()), moments, next(curvatures.size());
    double shift = 0;
    for (int step = 0; step < kMostNewtonSteps; ++step) {
        rod.place(curvatures);
        // Where the energy curves down, Newton's step is that of a rod which is just stiff enough.
        const bool convex = rod.factorWith(1);
        shift = convex ? 0 : std::max(shift / 4, kLeastShift);
        while (!convex && !rod.factorWith(1 + shift)) {
            shift *= 2;
            if (shift > kMostFactor) return false;
        }
        for (std::size_t k = 0; k < strain.size(); ++k) strain[k] = curvatures[k] - filament.natural[k];
        moments.assign(strain.size(), {});
        addElastic(filament, -1, strain, moments);
        rod.solve(moments);

        double turn = 0;
        for (const Twist& point : rod.rates.points) turn = std::max(turn, norm(point.angular));
        if (turn < kSettledTurn && shift <= kLeastShift)
            return true;  // One that may turn about its axis is only just convex.
        if (turn < kSettledTurn) {
            nudge(filament, curvatures);
            continue;
        }
        const double before = rod.energyOf(curvatures);
        double share = std::min(shift <= kLeastShift ? 1 : kMostStretch, kMostTurn / turn);
        for (int i = 0; i < kHalvings; ++i, share /= 2) {
            for (std::size_t k = 0; k < next.size(); ++k) next[k] = curvatures[k] + share * rod.rates.knots[k];
            if ((share <= 1 && share * turn < kTrustedTurn) || rod.energyOf(next) < before) break;
        }
        std::ranges::copy(next, curvatures.begin());
    }
    return false;
}

std::vector<Vec3> naturalCurvaturesFor(const Filament& filament, const Quat& clamp, const Vec3& gravity,
                                       std::span<const Vec3> curvatures) {
    Weighed rod{filament, {{}, clamp}, gravity};
    rod.place(curvatures);
    rod.chain.factor(filament, rod.shape, {.elastic = 1});
    rod.solve({});
    std::vector<Vec3> natural(curvatures.size());
    for (std::size_t k = 0; k < natural.size(); ++k) natural[k] = curvatures[k] - rod.rates.knots[k];
    return natural;
}

double stiffnessNeeded(const Filament& filament, const Quat& clamp, const Vec3& gravity,
                       std::span<const Vec3> curvatures) {
    Weighed rod{filament, {{}, clamp}, gravity};
    rod.place(curvatures);
    double low = kLeastFactor, high = 1;
    if (rod.factorWith(low)) return 0;
    while (!rod.factorWith(high) && high < kMostFactor) {
        low = high;
        high *= 16;
    }
    for (int i = 0; i < kBisections; ++i) {
        const double middle = std::sqrt(low * high);
        (rod.factorWith(middle) ? high : low) = middle;
    }
    return high;
}

bool isStable(const Filament& filament, const Quat& clamp, const Vec3& gravity, std::span<const Vec3> curvatures) {
    Weighed rod{filament, {{}, clamp}, gravity};
    rod.place(curvatures);
    return rod.factorWith(1);
}

}  // namespace jostle::rod
