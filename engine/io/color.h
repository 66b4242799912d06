#pragma once

#include <cstdint>

#include "engine/math/vector.h"

namespace jostle {

/// From 0xRRGGBB to sRGB, 0 to 1.
inline Vec3f colorFromHex(std::uint32_t rgb) {
    const auto channel = [&](unsigned shift) { return static_cast<float>((rgb >> shift) & 0xFFU) / 255; };
    return {channel(16), channel(8), channel(0)};
}

}  // namespace jostle
