#include "app/viewer/ui/overlay_controls.h"
#include "app/viewer/ui/panels.h"
#include "app/viewer/ui/setting.h"
#include "engine/metrics/followed_figures.h"
#include "render/gl.h"
#include "render/sight.h"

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

void drawScaleChoice(const Frame& frame) {
    constexpr std::array kScales{0.0F, 1.0F, 1.25F, 1.5F, 2.0F};
    constexpr std::array kLabels{Option{"Auto", "Follows the display. A small window makes any of these smaller."},
                                 Option{"100%", ""}, Option{"125%", ""}, Option{"150%", ""}, Option{"200%", ""}};
    const std::size_t present = std::ranges::find(kScales, frame.ui.scale) - kScales.begin();
    if (const auto chosen = drawChoices(frame, "scale", reserve(0, px(28)), kLabels, present)) {
        frame.ui.scale = kScales.at(*chosen);
    }
}

/// Where the selected body or contact is, if this frame has it.
std::optional<Vec3> placeOfSelection(const Frame& frame) {
    const WorldSnapshot& world = frame.world();
    if (const auto* key = std::get_if<ContactKey>(&frame.ui.selection)) {
        if (const ContactRecord* contact = contactAt(world.contacts, *key)) return contact->position;
    }
    const auto* body = std::get_if<BodyIndex>(&frame.ui.selection);
    if (body == nullptr || *body >= std::ssize(world.poses) || world.model->info[*body].removed) return std::nullopt;
    return world.poses[*body].position;
}

void drawSectionControls(const Frame& frame) {
    render::SectionChoice& section = frame.ui.overlays.section;
    if (!section.on || !section.point || !frame.ui.camera) return;
    constexpr std::array kAxes{Option{"X", ""}, Option{"Y", ""}, Option{"Z", ""},
                               Option{"View", "The plane is upright, faces the camera and turns with it."}};
    if (const auto axis = drawOptions(frame, "Cut across", kAxes, static_cast<std::size_t>(section.axis))) {
        section.axis = static_cast<render::SectionAxis>(*axis);
        // Open towards the camera, or the cut would not be seen.
        section.flipped =
            *axis < 3 && frame.ui.camera->eye[static_cast<int>(*axis)] < (*section.point)[static_cast<int>(*axis)];
    }
    const Vec3 along =
        render::sectionNormal({.axis = section.axis}, normalized(frame.ui.camera->eye - frame.ui.camera->target));
    const auto [low, high] = render::extentOf(*frame.world().model, frame.world().poses);
    const double middle = dot(along, 0.5 * (low + high)), reach = dot(absolute(along), 0.5 * (high - low));
    const double place = dot(along, *section.point);
    const Setting setting{"section place", "Place", "m",
                          "Of the plane, along that axis. Ctrl-wheel over the view moves it too.",
                          Range{.min = middle - reach, .max = middle + reach, .open = true}};
    if (const auto moved = drawSetting(frame, setting, place, place)) *section.point += (*moved - place) * along;
    drawSwitch(frame, "Other side", "Cuts away the other half.", section.flipped, section.flipped);
    const auto selected = placeOfSelection(frame);
    if (button("Cut through the selection", frame.anchor("cut selection", reserve(0, px(24))), selected.has_value())) {
        section.point = selected;
    }
}

}  // namespace

void drawViewTab(const Frame& frame) {
    render::Look& look = frame.ui.look;
    heading("Contacts");
    drawOverlayGroup(frame, OverlayGroup::Contacts);
    heading("Colour bodies by");
    drawOverlayGroup(frame, OverlayGroup::Paint);
    heading("Bodies");
    drawOverlayGroup(frame, OverlayGroup::Bodies);
    heading("See inside");
    drawOverlayGroup(frame, OverlayGroup::Inside);
    drawSectionControls(frame);
    heading("Scenery");
    drawSwitch(frame, "Shadows", "Turning them off speeds up a software renderer.", look.shadows, true);
    drawSwitch(frame, "Grid", "Its spacing follows the zoom, and is in the status bar.", look.grid, true);
    drawSwitch(frame, "Glass walls", "See and click through steep, thin static boxes.", look.glassWalls, true);
    drawSwitch(frame, "Checks' trails", "While the Checks tab is open, the way that each checked body has come.",
               frame.ui.trails, true);
    heading("Quality");
    drawQualityChoice(frame.ui);
    heading("Size of the interface");
    drawScaleChoice(frame);
}

}  // namespace jostle::app
