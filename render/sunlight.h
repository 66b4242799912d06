#pragma once

#include <algorithm>

#include "render/picture.h"

namespace jostle::render {

/// Columns: two directions across the sunlight, and the one towards the sun.
Mat3 sunAxes();

/// A box along sunAxes(), from the world's origin.
struct SunBox {
    Vec3 low{HUGE_VAL, HUGE_VAL, HUGE_VAL}, high = -low;

    void include(const SunBox& other) {
        for (int k = 0; k < 3; ++k) {
            low[k] = std::min(low[k], other.low[k]);
            high[k] = std::max(high[k], other.high[k]);
        }
    }
};

/// Where a shadow map lies, along sunAxes() [m].
struct ShadowSquare {
    Vec3 centre;
    double side = 1, range = 1;  ///< Across and along the light.
};

/// The part of the sunlight that matters to a picture. It has shadows within some reach of the camera's target.
class Sunlight {
public:
    explicit Sunlight(const Picture& picture);

    /// Of the shadow map's side.
    [[nodiscard]] int texels() const { return texels_; }

    /// However the map comes to lie [m].
    [[nodiscard]] double smallestTexel() const { return kSpare * kLeastSide * reach_ / texels_; }

    /// Grows `casters` by what of the ball is within reach. Returns whether its shadow may be seen.
    bool take(const Ball& ball, SunBox& casters) const {
        const Vec3 centre = axes_.transposedTimes(ball.centre), corner{ball.radius, ball.radius, ball.radius};
        const double aside = std::max(std::abs(centre.x - focus_.x), std::abs(centre.y - focus_.y));
        if (aside <= reach_ + ball.radius) casters.include({centre - corner, centre + corner});
        const double radius = kOvershoot * ball.radius;
        const auto keeps = [&](const Side& side) { return dot(side.inward, centre) + radius > side.least; };
        return aside < (kFarthestEdge + 0.01) * reach_ + radius && std::ranges::all_of(sides_, keeps);
    }

    /// Empty if nothing casts a shadow.
    [[nodiscard]] std::optional<ShadowSquare> fit(SunBox casters) const;

private:
    static constexpr double kSpare = 1.12;  ///< A map is at least this much wider than its casters.
    static constexpr double kLeastSide = 0.4, kFarthestEdge = 1.42;  ///< In reaches; the second from the target.
    static constexpr double kOvershoot = 1.11;                       ///< Of the coarsest disc's corners, in radii.

    /// Of the cone that holds the view and all that lies between it and the sun.
    struct Side {
        Vec3 inward;
        double least = 0;  ///< How far along that a caster must reach [m].
    };

    void findSides(const Camera& camera);

    Mat3 axes_ = sunAxes();
    Vec3 focus_;
    double reach_;  ///< [m]
    int texels_;
    std::vector<Side> sides_;
};

}  // namespace jostle::render
