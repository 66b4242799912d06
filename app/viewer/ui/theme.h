#pragma once

#include <imgui.h>

#include "engine/math/vector.h"
#include "engine/model/params.h"

namespace jostle::app {

/// From 0xRRGGBB.
constexpr ImU32 hexColor(unsigned hex, unsigned alpha = 255) {
    return IM_COL32(hex >> 16U, (hex >> 8U) & 255U, hex & 255U, alpha);
}

constexpr ImU32 withAlpha(ImU32 color, unsigned alpha) {
    return (color & ~IM_COL32_A_MASK) | alpha << IM_COL32_A_SHIFT;
}

inline ImU32 toColor(const Vec3f& rgb) { return ImGui::ColorConvertFloat4ToU32({rgb.x, rgb.y, rgb.z, 1}); }

inline constexpr ImU32 kPanel = hexColor(0x15181E), kCard = hexColor(0x15181E, 226), kRule = hexColor(0x2A303A);
inline constexpr ImU32 kControl = hexColor(0x242933), kHovered = hexColor(0x303744), kChosen = hexColor(0x414B5C);
inline constexpr ImU32 kText = hexColor(0xE8EBF0), kDimText = hexColor(0xA7B0BE), kFaintText = hexColor(0x838D9C);
inline constexpr ImU32 kGood = hexColor(0x5FD3A0), kWarning = hexColor(0xF2D55C), kError = hexColor(0xFF7A72);

/// Orange, sky blue and bluish green, which stay apart under every common kind of colour blindness.
constexpr ImU32 solverColor(SolverKind solver) {
    if (solver == SolverKind::Exact) return hexColor(0x3DBF8F);
    return solver == SolverKind::Baseline ? hexColor(0xF5A032) : hexColor(0x56B4F0);
}

/// A size in design units, and whether it is of medium weight.
struct Font {
    float size;
    bool medium;
};

inline constexpr Font kBody{15, false}, kStrong{15, true}, kSmall{13, false}, kHeading{12, true}, kTitle{17, true};

/// Creates the contexts of ImGui and ImPlot, with the fonts, for as long as it lives.
class UiContext {
public:
    UiContext();
    ~UiContext();
    UiContext(const UiContext&) = delete;
    UiContext& operator=(const UiContext&) = delete;
    UiContext(UiContext&&) = delete;
    UiContext& operator=(UiContext&&) = delete;
};

/// Sets the style, for `scale` pixels to a design unit. Call between frames.
void applyTheme(float scale);

/// Design units to whole pixels.
float px(float units);

class ScopedFont {
public:
    explicit ScopedFont(Font font);
    ~ScopedFont();
    ScopedFont(const ScopedFont&) = delete;
    ScopedFont& operator=(const ScopedFont&) = delete;
    ScopedFont(ScopedFont&&) = delete;
    ScopedFont& operator=(ScopedFont&&) = delete;
};

}  // namespace jostle::app
