// Colours bodies by what the solver left in them.
#pragma once

#include <string_view>

#include "render/overlay.h"

namespace jostle::render {

/// It is logarithmic and fixed, so that a colour means the same in every scene, frame and branch.
struct HeatScale {
    double low = 0, high = 0;
    std::string_view unit;

    /// From 0 to 1.
    [[nodiscard]] double shareOf(double value) const;
};

inline constexpr HeatScale kPenetrationScale{1e-6, 1e-2, "m"}, kResidualScale{1e-5, 1e-1, "m/s"};

inline const HeatScale& heatScale(Paint paint) {
    return paint == Paint::Penetration ? kPenetrationScale : kResidualScale;
}

/// By body: the largest residual or overlap among its contacts, or 0 if forces do not move it.
std::vector<double> heatOf(const Model& model, std::span<const ContactRecord> contacts, Paint paint);

/// Tints the bodies that move.
void paintHeat(Picture& picture, std::span<const double> heat, const HeatScale& scale);

/// The few bodies, the hottest first, that are worth seeing through the rest.
std::vector<BodyIndex> hottestOf(std::span<const double> heat, const HeatScale& scale);

/// Tints each island. The largest always has the first colour; the bodies of the others also carry their shape.
void paintIslands(Picture& picture, std::span<const int> islandOf, const OverlayScale& scale);

}  // namespace jostle::render
