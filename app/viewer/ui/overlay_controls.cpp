#include "app/viewer/ui/overlay_controls.h"

#include <fmt/format.h>

namespace jostle::app {
namespace {

constexpr ImU32 kChipOn = hexColor(0xD5DAE3);

/// These have a chip even while they are off.
constexpr std::array<std::string_view, 5> kUsualChips{"contacts", "forces", "cones", "clusters", "xray"};

std::string hotkeyOf(const OverlayInfo& overlay) { return overlay.hotkey == 0 ? "" : std::string(1, overlay.hotkey); }

/// Of a robot's joints, only the one in the Joints tab has a sign among its visual meshes.
bool jointsHaveSigns(const Frame& frame) {
    const Model& model = *frame.snapshot.worlds.front().model;
    return frame.ui.tab == Tab::Joints || (frame.ui.look.collisionShapes && !model.joints.empty()) ||
           std::ranges::any_of(model.joints, [&](const Joint& joint) { return robotOf(model, joint.b) < 0; });
}

bool wantsChip(const Frame& frame, const OverlayInfo& overlay) {
    if (overlay.group == OverlayGroup::Elsewhere) return false;
    if (overlay.key == "joints") return jointsHaveSigns(frame);
    return overlay.isOn(frame.ui) || std::ranges::find(kUsualChips, overlay.key) != kUsualChips.end();
}

void drawMenuItems(const Frame& frame) {
    OverlayGroup group = overlayTable().front().group;
    for (const OverlayInfo& overlay : overlayTable()) {
        if (overlay.group == OverlayGroup::Elsewhere) continue;
        if (std::exchange(group, overlay.group) != overlay.group) drawBox(reserve(px(190), 1), kRule, 0);
        Rect row = frame.anchor(fmt::format("overlay {}", overlay.key), reserve(px(190), px(22)));
        if (clickable(overlay.key, row)) overlay.flip(frame.ui);
        if (ImGui::IsItemHovered()) drawBox(row, kHovered, px(5));
        tooltip(overlay.help);
        const Rect tick = row.cutLeft(px(26));
        if (overlay.isOn(frame.ui)) drawIcon(Icon::Tick, tick, kText);
        drawText(row.cutRight(px(24)), hotkeyOf(overlay), kSmall, kFaintText, 0.5F);
        drawText(row, overlay.label, kBody, overlay.isOn(frame.ui) ? kText : kDimText);
    }
}

void drawMenu(const Frame& frame, Rect& row, std::string_view label, float width) {
    Rect box = frame.anchor("overlays", row.cutLeft(width));
    row.cutLeft(px(4));
    if (clickable("overlays", box)) ImGui::OpenPopup("overlay menu");
    tooltip("All that can be drawn over the scene.");
    drawBox(box, ImGui::IsItemHovered() ? kHovered : kCard, px(6));
    ImGui::SetNextWindowPos({box.x, std::max(box.y - px(4), px(440))}, ImGuiCond_Always, {0, 1});
    drawIcon(Icon::Chevron, box.cutRight(box.height), kFaintText);
    drawText(box, label, kBody, kDimText, 1);
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, px(2)});
    if (ImGui::BeginPopup("overlay menu")) {
        drawMenuItems(frame);
        ImGui::EndPopup();
    }
    ImGui::PopStyleVar();
}

}  // namespace

void drawOverlayChips(const Frame& frame, Rect& row) {
    constexpr std::string_view kMenuLabel = "Overlays";
    const float menuWidth = textWidth(kMenuLabel, kBody) + px(11) + row.height;
    if (menuWidth > row.width) return;
    drawMenu(frame, row, kMenuLabel, menuWidth);
    for (const OverlayInfo& overlay : overlayTable()) {
        const float width = textWidth(overlay.label, kStrong) + px(22);
        if (!wantsChip(frame, overlay) || width + px(4) > row.width) continue;
        const Rect box = frame.anchor(std::string(overlay.label), row.cutLeft(width));
        row.cutLeft(px(4));
        drawBox(box, kCard, px(6));
        if (choice(overlay.label, box, overlay.isOn(frame.ui), kChipOn)) overlay.flip(frame.ui);
        tooltip(overlay.help, hotkeyOf(overlay));
    }
}

void drawOverlayGroup(const Frame& frame, OverlayGroup group) {
    constexpr int kColumns = 3;
    Rect row;
    int left = 0;
    for (const OverlayInfo& overlay : overlayTable()) {
        if (overlay.group != group) continue;
        if (left == 0) {
            row = reserve(0, px(24));
            left = kColumns;
        }
        const float gaps = px(4) * static_cast<float>(left - 1);
        const Rect box = row.cutLeft(std::floor((row.width - gaps) / static_cast<float>(left--)));
        row.cutLeft(px(4));
        const bool on = overlay.isOn(frame.ui);
        if (clickable(overlay.key, frame.anchor(fmt::format("show {}", overlay.key), box))) overlay.flip(frame.ui);
        const ImU32 idle = ImGui::IsItemHovered() ? kHovered : kControl;
        drawBox(box, on ? kChipOn : idle, px(6));
        drawText(box, overlay.label, {13, on}, on ? kPanel : kDimText, 0.5F);
        tooltip(overlay.help, hotkeyOf(overlay));
    }
}

}  // namespace jostle::app
