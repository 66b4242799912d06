// The colours of a crowd, in sRGB. They stay apart under the common kinds of colour blindness.
#pragma once

#include <cstdint>

#include "engine/math/vector.h"

namespace jostle::render {

enum class CrowdColoring : std::uint8_t {
    Group,  ///< People who are all of one group wear their own clothes.
    Speed,
    Compression,
};

/// The tops of the scales, which run evenly from 0.
inline constexpr double kTopSpeed = 2;           ///< [m/s]
inline constexpr double kTopCompression = 1000;  ///< [N]

Vec3f groupColor(int group);

/// On the scale of speed or of compression, at `share` of its top. Both grow lighter all the way up.
Vec3f scaleColor(CrowdColoring coloring, double share);

}  // namespace jostle::render
