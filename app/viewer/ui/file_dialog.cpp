#include "app/viewer/ui/file_dialog.h"

#include <fmt/format.h>
#include <imgui_internal.h>
#include <imgui_stdlib.h>

#include "app/viewer/ui/format.h"
#include "app/viewer/ui/learned_file.h"

namespace jostle::app {
namespace {

namespace fs = std::filesystem;

constexpr float kRowHeight = 26;
constexpr int kPage = 10;
constexpr std::size_t kMostRecent = 6;

fs::path workingFolder() {
    std::error_code error;
    const fs::path folder = fs::current_path(error);
    return error ? "/" : folder;
}

std::string nameOf(const fs::path& folder) { return folder.has_filename() ? folder.filename().string() : "/"; }

/// In UTF-8.
std::string typedInFrame() {
    const ImVector<ImWchar>& keys = ImGui::GetIO().InputQueueCharacters;
    if (keys.empty()) return {};
    std::string text(4 * keys.size() + 1, '\0');
    text.resize(ImTextStrToUtf8(text.data(), static_cast<int>(text.size()), keys.begin(), keys.end()));
    return text;
}

/// Returns whether it was clicked.
bool drawRow(const Rect& row, Icon icon, std::string_view name, bool chosen, ImU32 color) {
    const bool clicked = clickable("row", row);
    if (chosen || ImGui::IsItemHovered()) drawBox(row, chosen ? kChosen : kHovered, px(5));
    drawIcon(icon, {row.x + px(2), row.y, row.height, row.height}, icon == Icon::Folder ? kFaintText : color);
    drawName({row.x + row.height + px(4), row.y, row.width - row.height - px(10), row.height}, name, kBody, color);
    return clicked;
}

}  // namespace

void FileDialog::draw(const Frame& frame) {
    if (!frame.ui.choosingFile) frame.ui.choosingModel = false;
    if (frame.ui.choosingFile && (!ImGui::IsPopupOpen("open a file") || !start_.empty())) begin(frame);
    const ImVec2 window = ImGui::GetIO().DisplaySize;
    Rect area{0, 0, std::min(px(820), window.x - px(24)), std::min(px(560), window.y - px(24))};
    area.x = std::round((window.x - area.width) / 2);
    area.y = std::round((window.y - area.height) / 2);
    ImGui::SetNextWindowPos({area.x, area.y});
    ImGui::SetNextWindowSize({area.width, area.height});
    if (!ImGui::BeginPopupModal("open a file", nullptr,
                                ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoNav |
                                    ImGuiWindowFlags_NoScrollWithMouse)) {
        return;
    }
    area = {area.x + px(20), area.y + px(16), area.width - 2 * px(20), area.height - 2 * px(16)};
    Rect title = area.cutTop(px(28));
    if (iconButton("close", title.cutRight(title.height), Icon::Close, 0)) frame.ui.choosingFile = false;
    drawText(title, frame.ui.choosingModel ? "Load a trained model" : "Open a scene, robot, recording or FCLIB problem",
             {20, true}, kText);
    area.cutTop(px(12));
    const Rect buttons = area.cutBottom(px(30));
    area.cutBottom(px(12));
    const Rect places = area.cutLeft(px(164));
    area.cutLeft(px(14));
    const Rect trail = area.cutTop(px(kRowHeight));
    area.cutTop(px(8));
    takeKeys(frame);
    drawField(frame, area.cutTop(ImGui::GetFrameHeight() + px(4)));
    area.cutTop(px(8));
    drawPlaces(frame, places);
    drawTrail(frame, trail);
    drawList(frame, area);
    drawButtons(frame, buttons);
    if (!frame.ui.choosingFile) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
}

void FileDialog::begin(const Frame& frame) {
    if (!ImGui::IsPopupOpen("open a file")) {
        ImGui::OpenPopup("open a file");
        inField_ = false;
    }
    const std::string& source = frame.snapshot.scene->source;
    if (start_.empty() && !kindOfFile(source).empty()) start_ = readTypedPath(workingFolder(), source).folder;
    if (start_.empty()) start_ = shown_.folder.empty() ? workingFolder() : shown_.folder;
    goTo(std::exchange(start_, {}));
}

void FileDialog::goTo(const fs::path& folder) {
    base_ = folder;
    shown_ = {};  // So that it is read again.
    retype({});
}

void FileDialog::goUp() {
    const std::string from = shown_.folder.filename();
    goTo(shown_.folder.parent_path());
    const auto found = std::ranges::find(entries_, from, &FolderEntry::name);
    if (found != entries_.end()) chosen_ = static_cast<int>(found - entries_.begin());
}

void FileDialog::retype(std::string text) {
    typed_ = text;
    retyped_ = std::move(text);
    followTyping();
}

void FileDialog::followTyping() {
    const TypedPath path = readTypedPath(base_, typed_);
    if (path.folder != shown_.folder) listing_ = listFolder(path.folder);
    shown_ = path;
    entries_ = matchingEntries(listing_, path.fragment, allFiles_);
    chosen_ = path.fragment.empty() || entries_.empty() ? -1 : 0;
    scrollToChosen_ = true;
}

void FileDialog::takeKeys(const Frame& frame) {
    using Move = std::pair<ImGuiKey, int>;
    const bool alt = ImGui::GetIO().KeyAlt;
    for (const auto& [key, places] : {Move{ImGuiKey_UpArrow, -1}, Move{ImGuiKey_DownArrow, 1},
                                      Move{ImGuiKey_PageUp, -kPage}, Move{ImGuiKey_PageDown, kPage}}) {
        if (alt || entries_.empty() || !ImGui::IsKeyPressed(key)) continue;
        chosen_ = std::clamp(chosen_ + places, 0, static_cast<int>(entries_.size()) - 1);
        scrollToChosen_ = true;
    }
    if (alt ? ImGui::IsKeyPressed(ImGuiKey_UpArrow) : typed_.empty() && ImGui::IsKeyPressed(ImGuiKey_Backspace, false))
        goUp();
    if (ImGui::IsKeyPressed(ImGuiKey_Tab, false)) complete();
    if (ImGui::IsKeyPressed(ImGuiKey_Enter, false) || ImGui::IsKeyPressed(ImGuiKey_KeypadEnter, false)) accept(frame);
    if (ImGui::IsKeyPressed(ImGuiKey_Escape, false)) frame.ui.choosingFile = false;
}

void FileDialog::complete() {
    if (chosen_ < 0) return;
    const FolderEntry entry = entries_[chosen_];
    base_ = shown_.folder;
    entry.folder ? goTo(base_ / entry.name) : retype(entry.name);
}

void FileDialog::accept(const Frame& frame) {
    if (chosen_ < 0) {
        if (shown_.fragment.empty() && listing_.error.empty()) goTo(fs::path(shown_.folder));
        // A folder that cannot be listed may still let a file in it be read.
        std::error_code ignored;
        if (!fs::is_regular_file(shown_.folder / shown_.fragment, ignored)) return;
    }
    const fs::path path = shown_.folder / (chosen_ < 0 ? shown_.fragment : entries_[chosen_].name);
    if (chosen_ >= 0 && entries_[chosen_].folder) {
        goTo(path);
        return;
    }
    std::vector<std::string>& recent = frame.ui.recentFolders;
    std::erase(recent, shown_.folder.string());
    recent.insert(recent.begin(), shown_.folder);
    recent.resize(std::min(recent.size(), kMostRecent));
    frame.ui.choosingModel ? loadLearned(frame, path.string()) : frame.send(LoadScene{path.string()});
    frame.ui.choosingFile = false;
}

void FileDialog::drawPlaces(const Frame& frame, Rect area) {
    const auto place = [&](const std::string& label, const fs::path& folder) {
        if (folder.empty() || area.height < px(kRowHeight)) return;
        ImGui::PushID(static_cast<int>(area.y));
        const bool here = folder == shown_.folder;
        if (drawRow(frame.anchor("place " + label, area.cutTop(px(kRowHeight))), Icon::Folder, label, here,
                    here ? kText : kDimText))
            goTo(folder);
        tooltip(folder.string());
        ImGui::PopID();
        area.cutTop(px(2));
    };
    place("Working folder", workingFolder());
    place("Home", homeFolder());
    place("Computer", "/");
    if (!frame.ui.recentFolders.empty()) {
        area.cutTop(px(8));
        drawText(area.cutTop(px(22)), "  RECENT", kHeading, kFaintText);
    }
    for (const std::string& folder : frame.ui.recentFolders) place(nameOf(folder), folder);
}

/// A button for each of the folders that lead here, or for as many of the last as fit.
void FileDialog::drawTrail(const Frame& frame, Rect row) {
    if (iconButton("up", frame.anchor("folder up", row.cutLeft(row.height)), Icon::Up)) goUp();
    tooltip("The folder above", "Alt+Up, or Backspace");
    row.cutLeft(px(6));
    const auto widthOf = [&](const fs::path& folder) {
        return std::min(textWidth(nameOf(folder), kStrong) + px(14), px(260));
    };
    std::vector<fs::path> trail{shown_.folder};
    for (float room = row.width - widthOf(trail.back()); trail.back().has_filename();) {
        room -= widthOf(trail.back().parent_path()) + px(12);
        if (room < 0) break;
        trail.push_back(trail.back().parent_path());
    }
    for (std::size_t i = trail.size(); i-- > 0;) {
        ImGui::PushID(static_cast<int>(i));
        const Rect box = row.cutLeft(widthOf(trail[i]));
        if (clickable("step", box)) goTo(trail[i]);
        tooltip(trail[i].string());
        if (ImGui::IsItemHovered()) drawBox(box, kHovered, px(5));
        drawName({box.x + px(7), box.y, box.width - px(12), box.height}, nameOf(trail[i]), i == 0 ? kStrong : kBody,
                 i == 0 ? kText : kDimText);
        if (i > 0) drawText(row.cutLeft(px(12)), "›", kBody, kFaintText, 0.5F);
        ImGui::PopID();
    }
}

void FileDialog::drawField(const Frame& frame, const Rect& box) {
    const auto replace = [](ImGuiInputTextCallbackData* field) {
        auto& text = *static_cast<std::optional<std::string>*>(field->UserData);
        if (!text) return 0;
        field->DeleteChars(0, field->BufTextLen);
        field->InsertChars(0, text->c_str());
        text.reset();
        return 0;
    };
    // After a click elsewhere the field waits for a key, as taking the keyboard back at once could swallow the next
    // click.
    if (const std::string keys = typedInFrame();
        !inField_ && (ImGui::IsWindowAppearing() || !keys.empty() || ImGui::GetIO().KeyCtrl ||
                      ImGui::IsKeyPressed(ImGuiKey_Backspace))) {
        if (!keys.empty()) retype(typed_ + keys);
        ImGui::SetKeyboardFocusHere();
    }
    const std::string before = typed_;
    ImGui::SetCursorScreenPos({box.x, box.y});
    ImGui::SetNextItemWidth(frame.anchor("path", box).width);
    ImGui::PushStyleVarY(ImGuiStyleVar_FramePadding, px(6));
    ImGui::PushStyleColor(ImGuiCol_FrameBg, kPanel);
    ImGui::GetIO().ConfigInputTextEnterKeepActive = true;
    ImGui::InputTextWithHint("##path", "Type a name, or paste a path", &typed_,
                             ImGuiInputTextFlags_CallbackAlways | ImGuiInputTextFlags_CallbackCompletion, replace,
                             &retyped_);
    inField_ = ImGui::IsItemActive();
    ImGui::GetIO().ConfigInputTextEnterKeepActive = false;
    ImGui::PopStyleColor();
    ImGui::PopStyleVar();
    if (typed_ != before) followTyping();
}

std::string FileDialog::whyEmpty() const {
    if (!listing_.error.empty()) return fmt::format("{} cannot be read: {}.", shown_.folder.string(), listing_.error);
    if (listing_.entries.empty()) return "This folder is empty.";
    const std::size_t others = matchingEntries(listing_, shown_.fragment, true).size();
    if (others == 0) return fmt::format("Nothing here has \"{}\" in its name.", shown_.fragment);
    return fmt::format("There is no scene, robot or recording here. \"All files\" shows {}.",
                       counted(others, "other file", "other files"));
}

void FileDialog::drawList(const Frame& frame, const Rect& area) {
    drawBox(area, kPanel, px(6));
    ImGui::SetCursorScreenPos({area.x + px(4), area.y + px(4)});
    ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, 0);
    ImGui::BeginChild("entries", {area.width - 2 * px(4), area.height - 2 * px(4)}, 0, ImGuiWindowFlags_NoNav);
    const float height = px(kRowHeight), top = height * static_cast<float>(std::max(chosen_, 0));
    if (std::exchange(scrollToChosen_, false)) {
        ImGui::SetScrollY(std::min(std::max(ImGui::GetScrollY(), top + height - ImGui::GetWindowHeight()), top));
    }
    if (entries_.empty()) {
        ImGui::SetCursorPos({px(10), px(8)});
        paragraph(whyEmpty(), kBody, listing_.error.empty() ? kDimText : kError);
    }
    bool opened = false;
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(entries_.size()), height);
    while (clipper.Step()) {
        for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
            const FolderEntry& entry = entries_[i];
            const std::string_view kind = kindOfFile(entry.name);
            Rect row = frame.anchor("file " + entry.name, reserve(0, height));
            ImGui::PushID(i);
            drawRow(row, entry.folder ? Icon::Folder : Icon::File, elided(entry.name, kBody, row.width - px(186)),
                    i == chosen_, entry.folder || !kind.empty() ? kText : kFaintText);
            if (ImGui::IsItemClicked()) {
                opened = i == chosen_ && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
                chosen_ = i;
            }
            ImGui::PopID();
            if (entry.folder) continue;
            row.cutRight(px(8));
            drawText(row.cutRight(px(70)), quantity(static_cast<double>(entry.bytes), "B", true), kSmall, kDimText, 1);
            drawText(row.cutRight(px(66)), kind, kSmall, kDimText);
        }
    }
    ImGui::EndChild();
    ImGui::PopStyleVar();
    if (opened) accept(frame);
}

void FileDialog::drawButtons(const Frame& frame, Rect row) {
    const bool ready = chosen_ >= 0;
    if (choice("Open", frame.anchor("open chosen", row.cutRight(px(84))), ready, solverColor(SolverKind::Optimizer),
               ready))
        accept(frame);
    row.cutRight(px(8));
    if (button("Cancel", frame.anchor("cancel", row.cutRight(px(84))))) frame.ui.choosingFile = false;
    Rect all = frame.anchor("all files", row.cutLeft(px(178)));
    all.width = px(100);
    if (toggle("all files", all, allFiles_, kDimText)) {
        allFiles_ = !allFiles_;
        followTyping();
    }
    tooltip("Also lists hidden files, and those that do not end in .json, .jrec, .urdf, .xml or .mjcf.");
    all.cutLeft(px(38));
    drawText(all, "All files", kBody, kDimText);
    drawText(row, "Arrows choose · Tab completes · Enter opens", kSmall, kFaintText);
}

}  // namespace jostle::app
