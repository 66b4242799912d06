#include <fmt/format.h>
#include <imgui.h>
#include <imgui_stdlib.h>

#include <cctype>
#include <sstream>

#include "app/viewer/ui/format.h"
#include "app/viewer/ui/panels.h"
#include "engine/io/builtin/scenarios.h"

namespace jostle::app {
namespace {

constexpr Font kTag{11.5F, false};

/// Whether each word of the search is somewhere in the scene's name, category or description, in any letter case.
bool matches(const BuiltinScene& scene, const std::string& search) {
    const auto lower = [](unsigned char c) { return std::tolower(c); };
    const std::string text = fmt::format("{} {} {}", scene.name, scene.category, scene.description);
    std::istringstream words(search);
    for (std::string word; words >> word;) {
        if (std::ranges::search(text, word, {}, lower, lower).empty()) return false;
    }
    return true;
}

void drawEntry(const Frame& frame, std::string_view source, std::string_view title, std::string_view description,
               std::optional<bool> baselinePasses = {}) {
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
    Rect top = box.cutTop(px(18));
    if (baselinePasses) {
        const std::string_view tag = *baselinePasses ? "baseline passes" : "baseline fails";
        const ImU32 color = *baselinePasses ? kFaintText : solverColor(SolverKind::Baseline);
        drawText(top.cutRight(textWidth(tag, kTag)), tag, kTag, color);
    }
    drawName(top, title, running ? kStrong : kBody, kText);
    const ImU32 color = running ? kDimText : kFaintText;
    description == source ? drawName(box, description, kSmall, color) : drawText(box, description, kSmall, color);
}

/// The heading of a category, which folds and unfolds it.
void drawCategory(const Frame& frame, std::string_view category, std::size_t scenes, bool& unfolded) {
    Rect row = frame.anchor("category " + std::string(category), reserve(0, px(26)));
    if (clickable(category, row)) unfolded = !unfolded;
    const bool lit = ImGui::IsItemHovered();
    if (lit) drawBox(row, kControl, px(6));
    drawIcon(unfolded ? Icon::Chevron : Icon::Right, row.cutLeft(px(20)), lit ? kText : kFaintText);
    row.cutRight(px(6));
    drawText(row.cutRight(px(24)), count(scenes), kSmall, kFaintText, 1);
    drawText(row, inCapitals(category), kHeading, lit ? kText : kDimText);
}

/// Opens the running scene's category, or for a file the first, and closes the one that it was in before.
void unfoldRunning(const Frame& frame) {
    const auto scenes = builtinScenes();
    const auto running = std::ranges::find(scenes, frame.snapshot.scene->source, &BuiltinScene::name);
    if (running == scenes.end() && !frame.ui.unfolded.empty()) return;
    const std::string_view category = (running == scenes.end() ? scenes.front() : *running).category;
    if (!frame.ui.unfolded[category]) frame.ui.unfolded = {{category, true}};
}

void drawList(const Frame& frame) {
    const SceneInfo& scene = *frame.snapshot.scene;
    const auto scenes = builtinScenes();
    if (std::exchange(frame.ui.unfoldedForRun, scene.run) != scene.run) unfoldRunning(frame);
    if (std::ranges::find(scenes, scene.source, &BuiltinScene::name) == scenes.end()) {
        const bool ofSuite = findScenario(scene.source) != nullptr;
        heading(ofSuite ? "From the suite" : "Your file");
        drawEntry(frame, scene.source, scene.name, ofSuite ? scene.description : scene.source);
    }
    std::vector<BuiltinScene> found;
    std::ranges::copy_if(scenes, std::back_inserter(found),
                         [&](const BuiltinScene& s) { return matches(s, frame.ui.search); });
    const Scenario* named = findScenario(frame.ui.search);
    if (named != nullptr && named->name != scene.name) drawEntry(frame, named->name, named->name, named->description());
    if (found.empty() && named == nullptr) paragraph("No built-in scene has those words.", kSmall, kFaintText);

    std::string_view category;
    bool shown = true;
    for (const BuiltinScene& builtin : found) {
        if (std::exchange(category, builtin.category) != builtin.category) {
            bool always = true;
            bool& unfolded = frame.ui.search.empty() ? frame.ui.unfolded[category] : always;
            shown = unfolded;
            drawCategory(frame, category, std::ranges::count(found, category, &BuiltinScene::category), unfolded);
        }
        if (shown) drawEntry(frame, builtin.name, builtin.name, builtin.description, builtin.baselinePasses);
    }
}

/// Enter opens the first scene found.
void drawSearchField(const Frame& frame) {
    Rect field{ImGui::GetCursorScreenPos().x, ImGui::GetCursorScreenPos().y, ImGui::GetContentRegionAvail().x,
               ImGui::GetFrameHeight()};
    std::string& search = frame.ui.search;
    if (!search.empty() &&
        iconButton("clear", frame.anchor("clear search", field.cutRight(field.height)), Icon::Close, 0)) {
        search.clear();
        frame.ui.scrolledToRun = 0;
    }
    ImGui::SetNextItemWidth(frame.anchor("search", field).width);
    ImGui::PushItemFlag(ImGuiItemFlags_NoTabStop, true);
    const std::string hint = fmt::format("Search {} scenes", builtinScenes().size());
    const bool entered =
        ImGui::InputTextWithHint("##search", hint.c_str(), &search, ImGuiInputTextFlags_EnterReturnsTrue);
    ImGui::PopItemFlag();
    if (!entered || search.empty()) return;
    if (const Scenario* named = findScenario(search)) frame.send(LoadScene{named->name});
    const auto scenes = builtinScenes();
    auto first = std::ranges::find(scenes, search, &BuiltinScene::name);
    if (first == scenes.end())
        first = std::ranges::find_if(scenes, [&](const BuiltinScene& s) { return matches(s, search); });
    if (first != scenes.end()) frame.send(LoadScene{std::string(first->name)});
}

}  // namespace

void drawSceneBrowser(const Frame& frame, Rect area) {
    beginPanel("open", area.cutBottom(px(44)), {px(12), px(9)});
    if (button("Open a scene or a robot…", frame.anchor("open file", reserve(0, px(26))))) frame.ui.choosingFile = true;
    tooltip("A JSON scene, or a URDF or MJCF robot. You can also drop one on the window.", "Ctrl+O");
    ImGui::End();

    beginPanel("search", area.cutTop(px(38)), {px(12), px(9)});
    drawSearchField(frame);
    ImGui::End();

    beginPanel("scenes", area, {px(10), px(2)}, true);
    ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, px(1));
    drawList(frame);
    ImGui::PopStyleVar();
    ImGui::End();
}

}  // namespace jostle::app
