#include <imgui.h>
#include <imgui_stdlib.h>

#include <cstdlib>

#include "app/viewer/ui/panels.h"

namespace jostle::app {
namespace {

/// A path as a shell would take it: people paste them with quotes, spaces and a tilde.
std::string cleanPath(const std::string& typed) {
    const std::size_t first = typed.find_first_not_of(" \t\"'"), last = typed.find_last_not_of(" \t\"'");
    if (first == std::string::npos) return {};
    std::string path = typed.substr(first, last + 1 - first);
    const char* home = std::getenv("HOME");
    if (home != nullptr && path.starts_with("~/")) path.replace(0, 1, home);
    return path;
}

void drawEntry(const Frame& frame, std::string_view source, std::string_view title, std::string_view description) {
    const SceneInfo& scene = *frame.snapshot.scene;
    const bool running = scene.source == source;
    Rect box = frame.anchor("scene " + std::string(source), reserve(0, px(40)));
    if (running && std::exchange(frame.ui.scrolledToRun, scene.run) != scene.run) {
        const float top = ImGui::GetWindowPos().y;
        if (box.y < top || box.bottom() > top + ImGui::GetWindowHeight()) ImGui::SetScrollHereY();
    }
    if (clickable(source, box)) frame.send(LoadScene{std::string(source)});
    tooltip(title, description);
    if (running || ImGui::IsItemHovered()) drawBox(box, running ? kHovered : kControl, px(6));
    box = {box.x + px(8), box.y + px(3), box.width - px(14), box.height - px(6)};
    drawText(box.cutTop(px(18)), title, running ? kStrong : kBody, kText);
    drawText(box, description, kSmall, running ? kDimText : kFaintText);
}

void drawList(const Frame& frame) {
    const SceneInfo& scene = *frame.snapshot.scene;
    const auto scenes = builtinScenes();
    if (std::ranges::find(scenes, scene.source, &BuiltinScene::name) == scenes.end()) {
        heading("Your file");
        drawEntry(frame, scene.source, scene.name, scene.source);
    }
    std::string_view category;
    for (const BuiltinScene& builtin : scenes) {
        if (std::exchange(category, builtin.category) != builtin.category) heading(category);
        drawEntry(frame, builtin.name, builtin.name, builtin.description);
    }
}

void drawOpenField(const Frame& frame) {
    const Rect field = frame.anchor("path", {ImGui::GetCursorScreenPos().x, ImGui::GetCursorScreenPos().y,
                                             ImGui::GetContentRegionAvail().x - px(58), ImGui::GetFrameHeight()});
    ImGui::SetNextItemWidth(field.width);
    ImGui::PushItemFlag(ImGuiItemFlags_NoTabStop, true);
    bool open =
        ImGui::InputTextWithHint("##path", "Type or drop a file", &frame.ui.path, ImGuiInputTextFlags_EnterReturnsTrue);
    ImGui::PopItemFlag();
    tooltip("The path of a scene file. You can also drop one on the window.", "R reads it again after you edit it");
    open |= choice("Open", {field.right() + px(6), field.y, px(52), field.height}, true);
    if (const std::string path = cleanPath(frame.ui.path); open && !path.empty()) frame.send(LoadScene{path});
}

}  // namespace

void drawSceneBrowser(const Frame& frame, Rect area) {
    beginPanel("open", area.cutBottom(px(44)), {px(12), px(10)});
    drawOpenField(frame);
    ImGui::End();

    beginPanel("scenes", area, {px(10), px(2)}, true);
    ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, px(1));
    drawList(frame);
    ImGui::PopStyleVar();
    ImGui::End();
}

}  // namespace jostle::app
