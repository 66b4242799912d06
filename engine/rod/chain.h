// A rod's matrices are dense, but each is a sum over its elements of forms in the twist of the element's start and its
// own curvatures. Eliminating the knots from the tip to the clamp therefore factors one at linear cost, as the
// articulated-body method does.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "engine/rod/shape.h"

namespace jostle::rod {

/// A spatial twist, or a force with its torque about the rod's origin. The linear part comes first.
using Six = std::array<double, 6>;
using SixBySix = std::array<Six, 6>;

inline Six sixOf(const Vec3& linear, const Vec3& angular) {
    return {linear.x, linear.y, linear.z, angular.x, angular.y, angular.z};
}
inline Twist twistOf(const Six& six) { return {{six[0], six[1], six[2]}, {six[3], six[4], six[5]}}; }

/// The matrix is the sum of these parts.
struct Weights {
    double mass = 0, elastic = 0;

    /// By element, or empty: weights on the squared rates at which a section turns across the tangent and about it, for
    /// each metre.
    std::span<const double> turning{}, twisting{};

    double spin = 0;  ///< On the mass that turns about the tangent [m^2].
    Vec3 gravity{};   ///< The second derivative of the energy in this field.
};

/// A right-hand side. Any list may be empty.
struct Loads {
    std::span<const Vec3> forces{}, torques{};  ///< By mass point.
    std::span<const Vec3> moments{};            ///< By knot.
};

/// A solution.
struct Rates {
    std::vector<Vec3> knots;
    std::vector<Twist> nodes;   ///< Spatial, of each element's start and then of the tip.
    std::vector<Twist> points;  ///< Of the mass points.

    [[nodiscard]] Twist at(const Shape& shape, const Site& site) const;
};

/// The factor turns the knots' rates into *scaled* ones, three for each knot. In those the matrix is the identity, and
/// has no part that joins them to the clamp's twist. Every call takes the shape that was factored.
class Chain {
public:
    /// False if the matrix, with the clamp held, is not positive definite.
    bool factor(const Filament& filament, const Shape& shape, const Weights& weights);

    /// The matrix as the clamp feels it, with the knots free.
    [[nodiscard]] const SixBySix& atClamp() const { return atClamp_; }

    /// Writes the scaled rates that the loads cause. Returns what they leave for the clamp.
    Six gather(const Shape& shape, const Loads& loads, std::span<double> scaled) const;

    void spread(const Shape& shape, std::span<const double> scaled, const Twist& clamp, Rates& out) const;

    /// The scaled rates up to this one move a site.
    [[nodiscard]] int reachOf(const Site& site) const { return 3 * (site.element + (clothoid_ ? 2 : 1)); }

    /// The velocity, along the columns of `axes`, of a point that moves with a section: for a unit of each of the
    /// reachOf() scaled rates, and in the result for a unit of each part of the clamp's twist.
    std::array<Vec3, 6> jacobian(const Shape& shape, const Site& site, const Vec3& point, const Mat3& axes,
                                 std::span<Vec3> out) const;

private:
    /// The knot's rates are inverse' (scaled - coupling state). The state is the twist of its element's start, and for
    /// a clothoid also the rates of the knot before.
    struct Knot {
        double inverse[3][3];
        double coupling[3][9];
    };

    template <int States>
    class Walk;

    std::vector<Knot> knots_;
    SixBySix atClamp_{};
    bool clothoid_ = false;
};

}  // namespace jostle::rod
