#include <fmt/format.h>

#include "app/viewer/ui/branches.h"
#include "app/viewer/ui/exporter.h"
#include "app/viewer/ui/exporter_kinds.h"

namespace jostle::app {
namespace {

constexpr float kMenuWidth = 290;

/// By Export.
constexpr auto kExports = std::to_array<ExportInfo>({
    {"Recording", "Save a recording…", "", "Save a recording", ".jrec",
     "The whole history in one file, with the scene, its meshes, your inputs and every frame's forces. It plays back "
     "the same anywhere."},
    {"Scene", "Save the scene", "Ctrl+S", "Save the scene", ".json",
     "The scene as it starts, with your edits and settings."},
    {"SceneAs", "Save the scene as…", "Ctrl+Shift+S", "Save the scene", ".json",
     "The scene as it starts, with your edits and settings."},
    {"Frame", "Save this frame as a scene…", "", "Save this frame as a scene", ".json",
     "A new scene that starts with every body where it is now, and as fast."},
    {"Picture", "Export a picture…", "PNG", "Export a picture", ".png",
     "The view as it is now, with its overlays and without the panels."},
    {"Video", "Export a video…", "MP4", "Export a video", ".mp4",
     "The view over the part of the history that the timeline shows, at the toolbar's speed. It needs ffmpeg."},
    {"Contacts", "Export this frame's contacts…", "CSV", "Export this frame's contacts", ".csv",
     "A row for each contact point, with its frame, gap, forces and state."},
    {"Plots", "Export the plots…", "CSV", "Export the plots", ".csv",
     "A row for each step of the history, with every figure that can be plotted."},
    {"Problem", "Export this frame's problem…", "FCLIB", "Export this frame's contact problem", ".hdf5",
     "The step's contact problem, for `jostle solve` and other solvers. Joints are eliminated, and limits and motors "
     "are frozen at their solved impulses."},
    {"Learned", "Save what was learned…", "", "Save what was learned", ".json",
     "A trained model with the prior and the restitution as they are now, for --trained-model or the Learning tab."},
});

void drawMenuItems(const Frame& frame) {
    for (std::size_t i = 0; i < kExports.size(); ++i) {
        const auto kind = static_cast<Export>(i);
        const ExportInfo& info = kExports[i];
        if (kind == Export::Picture || kind == Export::Learned) drawBox(reserve(px(kMenuWidth), 1), kRule, 0);
        Rect row = frame.anchor(fmt::format("save {}", info.key), reserve(px(kMenuWidth), px(26)));
        if (clickable(info.key, row)) {
            frame.ui.exportAsked = kind;
            ImGui::CloseCurrentPopup();
        }
        if (ImGui::IsItemHovered()) drawBox(row, kHovered, px(5));
        tooltip(info.help, kind == Export::Scene ? sceneFileOf(frame.snapshot) : "");
        row.cutLeft(px(8));
        row.cutRight(px(8));
        drawText(row, info.keys, kSmall, kFaintText, 1);
        drawText(row, info.label, kBody, kText);
    }
}

}  // namespace

const ExportInfo& infoOf(Export kind) { return kExports[static_cast<std::size_t>(kind)]; }

std::string sceneFileOf(const Snapshot& snapshot) {
    const SceneInfo& scene = *snapshot.scene;
    const bool changedOnDisk = snapshot.notice && snapshot.notice->offersReload;
    const bool isScene = kindOfFile(scene.source) == "Scene" && !scene.files.empty();
    return isScene && !changedOnDisk ? scene.source : "";
}

std::string suggestedName(const Frame& frame, Export kind) {
    const Snapshot& snapshot = frame.snapshot;
    std::string name = std::filesystem::path(snapshot.scene->source).stem();
    const bool ofBranch = kind == Export::Recording || kind == Export::FrameAsScene || kind == Export::Problem;
    if (ofBranch && snapshot.worlds.size() > 1) name += fmt::format("-{}", branchLetter(frame.focus()));
    if (kind == Export::FrameAsScene || kind == Export::Picture || kind == Export::Problem)
        name += fmt::format("-frame{}", snapshot.steps);
    if (kind == Export::Contacts) name += fmt::format("-contacts{}", snapshot.steps);
    if (kind == Export::Plots) name += "-plots";
    if (kind == Export::Learned) name += "-model";
    return name + std::string(infoOf(kind).extension);
}

void drawSaveMenu(const Frame& frame, const Rect& button) {
    if (iconButton("save", frame.anchor("save", button), Icon::Save)) ImGui::OpenPopup("save menu");
    if (!ImGui::IsPopupOpen("save menu"))
        tooltip("Save a recording or the scene, or export a picture, a video or a table", "Ctrl+S saves the scene");
    ImGui::SetNextWindowPos({button.x, button.bottom() + px(4)});
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, px(2)});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(6), px(6)});
    const bool open = ImGui::BeginPopup("save menu");
    ImGui::PopStyleVar();
    if (open) {
        drawMenuItems(frame);
        if (ImGui::IsKeyPressed(ImGuiKey_Escape)) ImGui::CloseCurrentPopup();
        ImGui::EndPopup();
    }
    ImGui::PopStyleVar();
}

}  // namespace jostle::app
