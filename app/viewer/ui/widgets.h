#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "app/viewer/ui/layout.h"
#include "app/viewer/ui/theme.h"

namespace jostle::app {

enum class Icon : std::uint8_t {
    Play,
    Pause,
    Step,
    Restart,
    Close,
    Help,
    Chevron,
    Left,
    Right,
    Tick,
    Ring,
    Dot,
    Up,
    Folder,
    File,
    StepBack,
    ToStart,
    ToEnd,
    Plus,
    Minus,
    Fork,
    Save
};

/// Begins a fixed window without a background. Pair it with ImGui::End().
void beginPanel(const char* id, const Rect& rect, ImVec2 padding, bool scrolls = false);

float textWidth(std::string_view text, Font font);

/// Draws one line, centred in the height of `box`, and cut short with an ellipsis if it is wider.
/// `align` goes from 0 (left) to 1 (right).
void drawText(const Rect& box, std::string_view text, Font font, ImU32 color, float align = 0);

/// Without its middle if it is wider than `width`, as names often differ only at their ends.
std::string elided(std::string_view name, Font font, float width);

/// Draws a name, elided() to fit.
void drawName(const Rect& box, std::string_view name, Font font, ImU32 color);

void drawBox(const Rect& box, ImU32 color, float rounding);

/// A gauge that is full at a `share` of 1, and empty if that is not finite.
void drawBar(const Rect& box, double share, ImU32 color);

void drawIcon(Icon icon, const Rect& box, ImU32 color);

/// Takes room at the cursor; a width of 0 is all that is left.
Rect reserve(float width, float height);

/// As ImGui::GetID(), but "###" in a name means nothing.
ImGuiID idOf(std::string_view name);

/// Makes an area clickable, and returns whether it was clicked.
bool clickable(std::string_view id, const Rect& box);

void paragraph(std::string_view text, Font font, ImU32 color);

/// In design units.
inline constexpr float kHeadingHeight = 26;

/// Small capitals that open a section. Returns the place, `room` wide, that it leaves free at its right end.
Rect heading(std::string_view text, ImU32 color = kDimText, float room = 0);

/// For the last item. `detail` follows in small type.
void tooltip(std::string_view text, std::string_view detail = {});

bool button(std::string_view label, const Rect& box, bool enabled = true);
bool iconButton(std::string_view id, const Rect& box, Icon icon, ImU32 fill = kControl);

/// A button that shows whether it is the one chosen, in `accent`.
bool choice(std::string_view label, const Rect& box, bool chosen, ImU32 accent = kText, bool enabled = true);

/// An on and off switch at the left of `box`. Returns whether it was clicked.
bool toggle(std::string_view id, const Rect& box, bool on, ImU32 accent);

}  // namespace jostle::app
