#include "render/palette.h"

namespace jostle::render {

Badge stateBadge(ContactState state) {
    switch (state) {
        case ContactState::Stick: return {colorFromHex(0x52C7FF), Glyph::Disc};
        case ContactState::Slip: return {colorFromHex(0xFFB01F), Glyph::Triangle};
        case ContactState::Unconverged: return {colorFromHex(0xF5326E), Glyph::Cross};
        case ContactState::Open: break;
    }
    return {colorFromHex(0xE6E9EE), Glyph::Ring};
}

Badge groupBadge(int group) {
    constexpr std::array<unsigned, kGroupColors> kColors{0x5A9BFF, 0xF59A23, 0x8CF2E0, 0xD9466F, 0xFAF08C, 0x7A32D0};
    constexpr std::array kGlyphs{Glyph::Disc, Glyph::Triangle, Glyph::Square, Glyph::Diamond};
    const auto place = static_cast<unsigned>(group);
    return {colorFromHex(kColors[place % kGroupColors]), kGlyphs[(place + place / 12) % kGlyphs.size()]};
}

Vec3f heatColor(double share) { return scaleColor(CrowdColoring::Compression, share); }

Vec3f loadColor(double share) { return scaleColor(CrowdColoring::Speed, 0.25 + 0.75 * share); }

}  // namespace jostle::render
