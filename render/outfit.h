// How people look. Each place in Crowd::people always has the same build, skin, hair and clothes.
#pragma once

#include <optional>

#include "render/crowd_colors.h"
#include "render/gait.h"

namespace jostle::render {

/// As shaders/figure.vert reads it. Colours are sRGB, and heights are on the mesh [m].
struct Outfit {
    Vec3f shirt;
    float sleeve = 0;  ///< Where it ends.
    Vec3f trousers;
    float hem = 0;
    Vec3f skin;
    float highlight = 0;
    Vec3f hair;
    float shoes = 0;  ///< A grey.
};

/// For figureMesh().
int figureKind(int person);

/// Its shirt tells the group, the speed or the compression. `group` is empty in a crowd that has only one.
Outfit outfitFor(int person, std::optional<int> group, const Gait& gait, CrowdColoring coloring);

}  // namespace jostle::render
