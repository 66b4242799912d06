#include "app/viewer/ui/panels.h"
#include "app/viewer/ui/setting.h"
#include "render/gl.h"

namespace jostle::app {
namespace {

void drawQualityChoice(UiState& ui) {
    Rect row = reserve(0, px(28));
    drawBox(row, kControl, px(6));
    const float third = row.width / 3;
    if (choice("Automatic", row.cutLeft(third), ui.autoQuality)) ui.autoQuality = true;
    tooltip("Best on a graphics card. On a software renderer, fast; but a small scene is refined while paused.");
    for (const auto quality : {render::Quality::Fast, render::Quality::Best}) {
        const bool best = quality == render::Quality::Best;
        if (choice(best ? "Best" : "Fast", row.cutLeft(third), !ui.autoQuality && ui.look.quality == quality)) {
            ui.autoQuality = false;
            ui.look.quality = quality;
        }
    }
    reserve(0, px(2));
    paragraph("Drawn by " + render::rendererName(), kSmall, kFaintText);
}

}  // namespace

void drawViewTab(const Frame& frame) {
    render::Look& look = frame.ui.look;
    heading("Show");
    drawSwitch(frame, "Shadows", "Turning them off speeds up a software renderer.", look.shadows, true);
    drawSwitch(frame, "Grid", "Its spacing follows the zoom, and is in the status bar.", look.grid, true);
    drawSwitch(frame, "Glass walls", "See and click through steep, thin static boxes.", look.glassWalls, true);
    drawSwitch(frame, "Collision shapes", "In place of robots' visual meshes and people's figures. M switches.",
               look.collisionShapes, false);
    drawSwitch(frame, "Trails", "While the Checks tab is open, the way that each checked body has come.",
               frame.ui.trails, true);
    heading("Quality");
    drawQualityChoice(frame.ui);
}

}  // namespace jostle::app
