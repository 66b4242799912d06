#include "app/viewer/ui/format.h"
#include "app/viewer/ui/keys.h"
#include "app/viewer/ui/overlay_table.h"

namespace jostle::app {
namespace {

constexpr float kRowHeight = 19, kColumnWidth = 264, kPadding = 22;

/// With no help, it is a heading.
struct Row {
    std::string_view keys, help{};
};

constexpr std::array kTimeAndScene{Row{"Time"},
                                   Row{"Space", "Pause or run"},
                                   Row{",\t.", "One frame back, or on"},
                                   Row{"Home\tEnd", "First or latest frame"},
                                   Row{"N\tShift+N", "Next or previous event"},
                                   Row{"+\t−", "Zoom the timeline"},
                                   Row{"Fork"},
                                   Row{"B", "Fork at this frame"},
                                   Row{"V", "Both solvers, or end a fork"},
                                   Row{"Shift+V", "Ghost or side by side"},
                                   Row{"S", "Switch solver"},
                                   Row{"Scene"},
                                   Row{"Ctrl+O", "Open"},
                                   Row{"Ctrl+S", "Save; with Shift, save as"},
                                   Row{"R", "Restart"},
                                   Row{"[\t]", "Previous or next scene"},
                                   Row{"E", "Open the Edit tab"},
                                   Row{"Ctrl+D", "Duplicate"},
                                   Row{"Del", "Delete"},
                                   Row{"Ctrl+Z", "Undo"},
                                   Row{"Ctrl+Y", "Redo"}};

constexpr std::array kWindow{Row{"Window"}, Row{"F", "Frame the selection"}, Row{"Tab", "Hide or show the panels"},
                             Row{"Esc", "Close, or deselect"}, Row{"F1", "This list"}};

constexpr std::array kMouse{Row{"In the view"},
                            Row{"Left-drag", "Orbit, or drag a handle"},
                            Row{"Right-drag", "Pan"},
                            Row{"Wheel", "Zoom to the pointer"},
                            Row{"Ctrl-wheel", "Move the section"},
                            Row{"Click", "Select what is there"},
                            Row{"Ctrl-drag", "Grab a body"},
                            Row{"Shift-click", "Throw a body"},
                            Row{"T", "Throw another shape"},
                            Row{"On the timeline or a plot"},
                            Row{"Left-drag", "Scrub"},
                            Row{"Right-drag", "Pan"},
                            Row{"Wheel", "Zoom; with Shift, pan"},
                            Row{"Robots"},
                            Row{"Arrows", "Drive on wheels"},
                            Row{"G", "Grip or let go"},
                            Row{"Elsewhere"},
                            Row{"Right-click", "Type a slider's value"},
                            Row{"Drop a file", "Open it"}};

/// A cap for each of the keys, which a tab parts.
void drawCaps(std::string_view keys, Rect row) {
    while (!keys.empty()) {
        const std::string_view key = keys.substr(0, keys.find('\t'));
        keys.remove_prefix(std::min(keys.size(), key.size() + 1));
        const Rect cap = row.cutLeft(std::max(textWidth(key, kSmall) + px(10), row.height));
        row.cutLeft(px(3));
        drawBox(cap, kHovered, px(4));
        drawText(cap, key, kSmall, kText, 0.5F);
    }
}

void drawRows(std::span<const Row> rows, float keysWidth, float width) {
    for (const auto& [keys, help] : rows) {
        Rect row = reserve(width, px(help.empty() ? kHeadingHeight : kRowHeight));
        if (help.empty()) {
            drawText(row.cutBottom(px(kRowHeight)), inCapitals(keys), kHeading, kFaintText);
        } else {
            drawCaps(keys, row.cutLeft(px(keysWidth)));
            drawText(row, help, {14, false}, kDimText);
        }
    }
}

std::vector<Row> overlayRows() {
    std::vector<Row> rows{Row{"Overlays"}};
    for (const OverlayInfo& overlay : overlayTable()) {
        if (overlay.hotkey != 0) rows.push_back({{&overlay.hotkey, 1}, overlay.label});
    }
    return rows;
}

}  // namespace

void drawHelp(const Frame& frame) {
    if (frame.ui.help && !ImGui::IsPopupOpen("help")) ImGui::OpenPopup("help");
    const ImVec2 window = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos({window.x / 2, window.y / 2}, ImGuiCond_Always, {0.5F, 0.5F});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(kPadding), px(16)});
    const bool open =
        ImGui::BeginPopupModal("help", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize);
    ImGui::PopStyleVar();
    if (!open) return;

    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, px(2)});
    const float wide = px(kColumnWidth), slim = px(196);
    Rect title = reserve(2 * wide + slim, px(26));
    iconButton("close", title.cutRight(title.height), Icon::Close, 0);
    drawText(title, "Keys and mouse", {20, true}, kText);
    ImGui::BeginGroup();
    drawRows(kTimeAndScene, 88, wide);
    ImGui::EndGroup();
    ImGui::SameLine();
    ImGui::BeginGroup();
    drawRows(kMouse, 84, wide);
    ImGui::EndGroup();
    ImGui::SameLine();
    ImGui::BeginGroup();
    drawRows(overlayRows(), 38, slim);
    drawRows(kWindow, 38, slim);
    ImGui::EndGroup();
    ImGui::PopStyleVar();

    if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) frame.ui.help = false;
    if (!frame.ui.help) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
}

}  // namespace jostle::app
