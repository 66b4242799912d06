#pragma once

namespace jostle::app {

/// In the window's coordinates, on whole pixels.
struct Rect {
    float x = 0, y = 0, width = 0, height = 0;

    [[nodiscard]] float right() const { return x + width; }
    [[nodiscard]] float bottom() const { return y + height; }
    [[nodiscard]] bool empty() const { return width <= 0 || height <= 0; }

    /// Each cuts a strip off this rectangle and returns it.
    Rect cutTop(float size);
    Rect cutBottom(float size);
    Rect cutLeft(float size);
    Rect cutRight(float size);
};

/// The parts of the window, which tile it. One that is not shown is empty.
struct Layout {
    Rect toolbar, scenes, sidebar, caption, view, timeline, plots, status;
    bool narrow = false;  ///< The choice of device is in the status bar, as the toolbar has no room for it.
};

/// Pixels to one unit of the design: the display's own scale, or less in a window too small for that.
float interfaceScale(float width, float height, float displayScale);

/// In a narrow window the scenes have no panel of their own, and join the sidebar.
Layout arrange(float width, float height, float scale, bool panels);

}  // namespace jostle::app
