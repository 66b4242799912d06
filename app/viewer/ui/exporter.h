#pragma once

#include "app/viewer/ui/frame.h"

namespace jostle::app {

class Viewport;

/// Asks where to save, and writes the files or has physics write them.
class Exporter {
public:
    /// Takes up UiState::exportAsked, and draws its dialogs. Call inside an ImGui frame.
    void build(const Frame& frame);

    /// Call it once the window is drawn into `framebuffer`.
    void afterDraw(const Viewport& viewport, unsigned framebuffer);

    /// While it is, the window must not rest, and keys are the exporter's.
    [[nodiscard]] bool active() const { return false; }
};

/// The toolbar's button, and its menu.
void drawSaveMenu(const Frame& frame, const Rect& button);

}  // namespace jostle::app
