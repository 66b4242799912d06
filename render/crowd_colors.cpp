#include "render/crowd_colors.h"

#include <algorithm>
#include <array>

#include "engine/io/color.h"

namespace jostle::render {
namespace {

// Neither the orange nor the blue that stand for the solvers.
constexpr std::array kGroups{0xF2CF4AU, 0x7B5FD0U, 0x5FD3C4U, 0xB8324FU};

constexpr std::array kSpeedScale{0x4B2E83U, 0x3A639EU, 0x24998FU, 0x6FCB5FU, 0xF8E838U};
constexpr std::array kCompressionScale{0x39456BU, 0x8A3A94U, 0xDB4A5EU, 0xFA9A32U, 0xFDF3A0U};

}  // namespace

Vec3f groupColor(int group) { return colorFromHex(kGroups[static_cast<std::size_t>(group) % kGroups.size()]); }

Vec3f scaleColor(CrowdColoring coloring, double share) {
    const auto& stops = coloring == CrowdColoring::Speed ? kSpeedScale : kCompressionScale;
    const double place = (share > 0 ? std::min(share, 1.0) : 0) * static_cast<double>(stops.size() - 1);
    const std::size_t below = std::min(static_cast<std::size_t>(place), stops.size() - 2);
    const Vec3f low = colorFromHex(stops[below]), high = colorFromHex(stops[below + 1]);
    return low + static_cast<float>(place - static_cast<double>(below)) * (high - low);
}

}  // namespace jostle::render
