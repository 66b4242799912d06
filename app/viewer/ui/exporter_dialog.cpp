#include "app/viewer/ui/exporter_dialog.h"

#include <fmt/format.h>
#include <imgui_internal.h>
#include <imgui_stdlib.h>
#include <unistd.h>

#include "app/viewer/ui/exporter_kinds.h"
#include "app/viewer/ui/format.h"
#include "engine/io/names.h"

namespace jostle::app {
namespace {

namespace fs = std::filesystem;

constexpr float kRowHeight = 26;
constexpr std::string_view kDialogPrefix = "dialog: ";

}  // namespace

bool beginDialog(std::string_view title, float width) {
    const std::string id = fmt::format("{}{}", kDialogPrefix, title);
    if (!ImGui::IsPopupOpen(id.c_str())) ImGui::OpenPopup(id.c_str());
    const ImVec2 window = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos({window.x / 2, window.y / 2}, ImGuiCond_Always, {0.5F, 0.5F});
    ImGui::SetNextWindowSize({std::min(px(width), window.x - px(24)), 0});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(20), px(16)});
    const bool open = ImGui::BeginPopupModal(
        id.c_str(), nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoNav);
    ImGui::PopStyleVar();
    if (open) drawText(reserve(0, px(28)), title, {20, true}, kText);
    return open;
}

void closeIdleDialog() {
    const ImGuiWindow* top = ImGui::GetTopMostPopupModal();
    if (top != nullptr && !top->Active && std::string_view(top->Name).starts_with(kDialogPrefix))
        ImGui::ClosePopupToLevel(0, true);
}

SaveTarget saveTargetOf(const fs::path& base, const std::string& typed, std::string_view extension) {
    const auto [folder, name] = readTypedPath(base, typed);
    SaveTarget target{folder / name};
    std::error_code ignored;
    target.isFolder = fs::is_directory(target.path, ignored);
    if (target.isFolder) return target;
    if (!lowerCase(name).ends_with(extension)) target.path += extension;
    target.exists = fs::exists(target.path, ignored);
    if (!fs::is_directory(folder, ignored)) {
        target.fault = "There is no such folder.";
    } else if (fs::is_directory(target.path, ignored)) {
        target.fault = "A folder has that name.";
    } else if (access(folder.c_str(), W_OK) != 0 || (target.exists && access(target.path.c_str(), W_OK) != 0)) {
        target.fault = "You may not write there.";
    }
    return target;
}

SaveDialog::SaveDialog(Export kind, fs::path folder, std::string name)
    : kind_(kind), base_(std::move(folder)), typed_(name), name_(std::move(name)) {
    followTyping();
}

void SaveDialog::goTo(const fs::path& folder) {
    base_ = readTypedPath({}, folder.string() + "/").folder;
    typed_ = name_;
    ++fieldVersion_;
    wantsKeys_ = true;
    followTyping();
}

void SaveDialog::followTyping() {
    confirming_ = false;
    const std::string_view extension = infoOf(kind_).extension;
    target_ = saveTargetOf(base_, typed_, extension);
    const fs::path folder = readTypedPath(base_, typed_).folder;
    if (std::exchange(listed_, folder) == folder) return;
    entries_ = listFolder(folder).entries;
    std::erase_if(entries_, [&](const FolderEntry& entry) {
        return entry.name.starts_with('.') || !(entry.folder || lowerCase(entry.name).ends_with(extension));
    });
}

/// Returns whether to save.
bool SaveDialog::accept() {
    if (confirming_) return true;
    followTyping();
    if (target_.isFolder) {
        goTo(fs::path(target_.path));
        return false;
    }
    confirming_ = target_.fault.empty() && target_.exists;
    return target_.fault.empty() && !target_.exists;
}

SaveDialog::Answer SaveDialog::draw(const Frame& frame, const std::string& detail) {
    const ExportInfo& info = infoOf(kind_);
    if (!beginDialog(info.title, 620)) return Answer::None;
    paragraph(fmt::format("{} {}", info.help, detail), kBody, kDimText);
    reserve(0, px(2));
    drawFolder(frame);
    drawList(frame);
    drawField(frame);
    const Answer answer = drawButtons(frame);
    ImGui::EndPopup();
    return answer;
}

void SaveDialog::drawFolder(const Frame& frame) {
    Rect row = reserve(0, px(kRowHeight));
    const bool up = iconButton("up", frame.anchor("save folder up", row.cutLeft(row.height)), Icon::Up);
    tooltip("The folder above");
    row.cutLeft(px(10));
    drawName(row, listed_.string(), kStrong, kText);
    if (up) goTo(listed_.parent_path());
}

void SaveDialog::drawList(const Frame& frame) {
    const Rect area = reserve(0, px(7 * kRowHeight + 8));
    drawBox(area, kPanel, px(6));
    ImGui::SetCursorScreenPos({area.x + px(4), area.y + px(4)});
    ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, 0);
    ImGui::BeginChild(listed_.c_str(), {area.width - 2 * px(4), area.height - 2 * px(4)}, 0, ImGuiWindowFlags_NoNav);
    if (entries_.empty()) {
        drawText(reserve(0, px(kRowHeight)), fmt::format("  No folders or {} files here.", infoOf(kind_).extension),
                 kBody, kFaintText);
    }
    std::optional<FolderEntry> chosen;
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(entries_.size()), px(kRowHeight));
    while (clipper.Step()) {
        for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
            const FolderEntry& entry = entries_[i];
            Rect row = frame.anchor("file " + entry.name, reserve(0, px(kRowHeight)));
            if (clickable(entry.name, row)) chosen = entry;
            if (ImGui::IsItemHovered()) drawBox(row, kHovered, px(5));
            drawIcon(entry.folder ? Icon::Folder : Icon::File, row.cutLeft(row.height + px(4)), kFaintText);
            row.cutRight(px(8));
            if (!entry.folder)
                drawText(row.cutRight(px(70)), quantity(static_cast<double>(entry.bytes), "B", true), kSmall, kDimText,
                         1);
            drawName(row, entry.name, kBody, entry.folder ? kText : kDimText);
        }
    }
    ImGui::EndChild();
    ImGui::PopStyleVar();
    ImGui::SetCursorScreenPos({area.x, area.bottom() + px(8)});
    if (!chosen) return;
    if (!chosen->folder) name_ = chosen->name;
    goTo(chosen->folder ? listed_ / chosen->name : fs::path(listed_));
}

void SaveDialog::drawField(const Frame& frame) {
    ImGui::PushID(fieldVersion_);
    const Rect box = frame.anchor("save name", reserve(0, ImGui::GetFrameHeight() + px(4)));
    ImGui::SetCursorScreenPos({box.x, box.y});
    ImGui::SetNextItemWidth(box.width);
    ImGui::PushStyleVarY(ImGuiStyleVar_FramePadding, px(6));
    ImGui::PushStyleColor(ImGuiCol_FrameBg, kPanel);
    if (wantsKeys_ && !ImGui::IsAnyMouseDown()) ImGui::SetKeyboardFocusHere();
    const std::string before = typed_;
    ImGui::GetIO().ConfigInputTextEnterKeepActive = true;
    ImGui::InputTextWithHint("##name", "Type a name, or a whole path", &typed_, ImGuiInputTextFlags_AutoSelectAll);
    ImGui::GetIO().ConfigInputTextEnterKeepActive = false;
    if (ImGui::IsItemActive()) wantsKeys_ = false;
    ImGui::PopStyleColor();
    ImGui::PopStyleVar();
    ImGui::PopID();
    // Escape takes the field back to what it held at first, which is no new name.
    if (ImGui::IsKeyPressed(ImGuiKey_Escape, false)) typed_ = before;
    if (typed_ != before) followTyping();
    if (ImGui::IsItemDeactivated() && !target_.isFolder) name_ = target_.path.filename();
}

SaveDialog::Answer SaveDialog::drawButtons(const Frame& frame) {
    reserve(0, px(2));
    Rect row = reserve(0, px(30));
    const bool ready = target_.fault.empty();
    const std::string_view label = confirming_ ? "Replace" : target_.isFolder ? "Open" : "Save";
    const bool accepted = choice(label, frame.anchor(confirming_ ? "replace" : "save chosen", row.cutRight(px(84))),
                                 ready, confirming_ ? kWarning : solverColor(SolverKind::Optimizer), ready) ||
                          ImGui::IsKeyPressed(ImGuiKey_Enter, false) ||
                          ImGui::IsKeyPressed(ImGuiKey_KeypadEnter, false);
    row.cutRight(px(8));
    const bool declined = button(confirming_ ? "Keep it" : "Cancel", frame.anchor("cancel", row.cutRight(px(84)))) ||
                          ImGui::IsKeyPressed(ImGuiKey_Escape, false);
    row.cutRight(px(8));
    const std::string name = elided(target_.path.filename().string(), kStrong, row.width - px(150));
    if (!ready) {
        drawText(row, target_.fault, kBody, kError);
    } else if (confirming_) {
        drawText(row, name + " exists. Replace it?", kStrong, kWarning);
    } else if (!target_.isFolder) {
        drawText(row, target_.exists ? name + " exists already." : "Saves as " + name, kSmall, kFaintText);
    }
    if (!accepted && !declined) return Answer::None;
    if (declined || ImGui::IsMouseReleased(ImGuiMouseButton_Left)) wantsKeys_ = true;
    if (declined) return std::exchange(confirming_, false) ? Answer::None : Answer::Cancel;
    return accept() ? Answer::Save : Answer::None;
}

}  // namespace jostle::app
