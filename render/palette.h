// The overlays' colours, in sRGB. Those that are seen together stay apart under each kind of colour blindness.
#pragma once

#include <array>

#include "engine/io/color.h"
#include "engine/report.h"
#include "render/picture.h"

namespace jostle::render {

inline const Vec3f kNormalColor = colorFromHex(0xFFFFFF), kTangent1Color = colorFromHex(0xF0603C),
                   kTangent2Color = colorFromHex(0x4C9BFF);
inline const Vec3f kForceColor = colorFromHex(0xFFDC3C);

/// A colour, and a shape that says the same.
struct Badge {
    Vec3f color;
    Glyph glyph = Glyph::Disc;
};

Badge stateBadge(ContactState state);

/// For clusters and islands. The colours go round after kGroupColors, with the next shape.
Badge groupBadge(int group);
inline constexpr int kGroupColors = 6;

/// At `share` of the way up a scale. Both grow lighter all the way.
Vec3f heatColor(double share);
Vec3f loadColor(double share);

}  // namespace jostle::render
