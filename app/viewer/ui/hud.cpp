#include "app/viewer/ui/hud.h"

#include <fmt/format.h>

#include <filesystem>

#include "app/viewer/ui/branches.h"
#include "app/viewer/ui/checks_panel.h"
#include "app/viewer/ui/format.h"
#include "app/viewer/ui/message.h"
#include "app/viewer/ui/overlay_controls.h"
#include "app/viewer/ui/panels.h"
#include "app/viewer/ui/robot_panel.h"

namespace jostle::app {
namespace {

constexpr float kMargin = kViewMargin, kNameWidth = 140;

struct Figure {
    std::string_view label;
    std::string value;
    float width;
};

/// Begins a card that is as tall as its contents, with its `pivot` (0 to 1 each way) at `place`.
void beginCard(const char* id, ImVec2 place, ImVec2 pivot, float width, float mostHeight) {
    ImGui::SetNextWindowPos(place, ImGuiCond_Always, pivot);
    ImGui::SetNextWindowSizeConstraints({width, 0}, {width, mostHeight});
    ImGui::Begin(id, nullptr,
                 ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoNav);
}

void drawTimeFlag(const Frame& frame, Rect& row) {
    const Snapshot& snapshot = frame.snapshot;
    const bool past = snapshot.steps < snapshot.timeline.lastStep, slowed = snapshot.slowedTo && !frame.settings.paused;
    std::string text = frame.settings.paused ? "Paused" : "";
    if (past) text = frame.settings.paused ? "In the past" : "Replaying";
    if (snapshot.timeline.playback) text = "Recording";
    if (slowed) text = fmt::format("Slowed to {:.2g}×", *snapshot.slowedTo);
    if (text.empty()) return;
    const Rect flag = row.cutRight(textWidth(text, kStrong) + px(24));
    row.cutRight(px(4));
    if (past && !snapshot.timeline.playback) {
        clickable("past", flag);
        tooltip(
            "Running on from here repeats the history exactly. A change made here replaces all that followed; fork "
            "first to keep it.");
    }
    drawBox(flag, kCard, px(7));
    drawText(flag, text, kStrong, slowed ? kWarning : kText, 0.5F);
}

void drawProjectileChoice(const Frame& frame, Rect row) {
    const std::string label = fmt::format("Throw: {}", kProjectileNames[static_cast<std::size_t>(frame.ui.projectile)]);
    const float width = textWidth(label, kBody) + px(11) + row.height;
    if (width > row.width) return;
    Rect box = frame.anchor("throw", row.cutLeft(width));
    if (clickable("throw", box)) ImGui::OpenPopup("projectiles");
    tooltip("What Shift-click throws at the pointer.", "T takes the next");
    ImGui::SetNextWindowPos({box.x, box.y - px(4)}, ImGuiCond_Always, {0, 1});
    if (ImGui::BeginPopup("projectiles")) {
        for (std::size_t i = 0; i < kProjectileNames.size(); ++i) {
            const auto kind = static_cast<Projectile>(i);
            if (ImGui::Selectable(capitalized(kProjectileNames[i]).c_str(), kind == frame.ui.projectile))
                frame.ui.projectile = kind;
        }
        ImGui::EndPopup();
    }
    drawBox(box, ImGui::IsItemHovered() ? kHovered : kCard, px(6));
    drawIcon(Icon::Chevron, box.cutRight(box.height), kFaintText);
    drawText(box, label, kBody, kDimText, 1);
}

/// Where the solvers do not tell the branches apart, it says what does.
std::string subtitleOf(const Snapshot& snapshot, std::size_t branch) {
    const auto& worlds = snapshot.worlds;
    if (snapshot.fork && worlds.front().solver == worlds.back().solver) {
        if (branch == 0) return "the original";
        const std::size_t differences = snapshot.fork->differences.size();
        return differences == 0 ? "the same settings" : counted(differences, "difference", "differences");
    }
    if (snapshot.timeline.ofHost) return "another engine";
    constexpr std::array kMethods{"sequential impulses", "clustered forces", "Coulomb's law"};
    return kMethods[static_cast<std::size_t>(worlds[branch].solver)];
}

}  // namespace

void drawPaneHeader(const Snapshot& snapshot, std::size_t branch, Rect header) {
    const WorldSnapshot& world = snapshot.worlds[branch];
    const auto measured = [&](double value, std::string_view unit) {
        return world.measuredSteps > 0 ? quantity(value, unit) : "–";
    };
    std::vector figures{Figure{"mean penetration", measured(world.run.penetrationMean, "m"), px(116)},
                        world.model->joints.empty() || !world.model->robots.empty()
                            ? Figure{"deepest", measured(world.run.penetrationMax, "m"), px(90)}
                            : Figure{"joint error", measured(world.run.jointErrorMax, "m"), px(90)},
                        Figure{"step time", measured(world.stepTimes.mean / 1000, "s"), px(84)}};
    if (snapshot.timeline.ofHost) figures.pop_back();  // It has no step times.
    if (const auto compliance = world.run.torqueCompliance; compliance && !world.model->robots.empty()) {
        figures.insert(figures.begin() + 1, {"torque compliance", quantity(100 * *compliance, "%", true, 4), px(124)});
    }

    const ImU32 color = branchColor(snapshot, branch);
    drawBox(header, withAlpha(color, 20), 0);
    drawBox(header.cutTop(px(2)), color, 0);
    Rect row{header.x + px(14), header.y + px(6), header.width - px(22), header.height - px(12)};
    if (snapshot.worlds.size() > 1) {
        drawBranchBadge(snapshot, branch, Rect(row).cutTop(px(24)).cutLeft(px(20)));
    }
    const float indent = snapshot.worlds.size() > 1 ? px(26) : 0;
    Rect title =
        row.cutLeft(std::min(px(kNameWidth), std::max(row.width - figures.front().width + px(16), indent + px(98))));
    Rect top = title.cutTop(px(22));
    top.cutLeft(indent);
    drawText(top, snapshot.timeline.ofHost ? "Host" : capitalized(name(world.solver)), {20, true}, color);
    title.cutRight(px(4));
    drawText(title, subtitleOf(snapshot, branch), kSmall, kDimText);
    for (const Figure& figure : figures) {
        if (figure.width - px(16) > row.width) continue;
        Rect cell = row.cutLeft(figure.width);
        drawText(cell.cutTop(px(22)), figure.value, {19, true}, kText);
        drawText(cell, figure.label, kSmall, kDimText);
    }
}

void drawPaneFlags(const Frame& frame, const WorldSnapshot& world, const Rect& area) {
    const Rect first{area.x + px(kMargin), area.y + px(kMargin), area.width - 2 * px(kMargin), px(26)};
    Rect row = first;
    drawChecksFlag(frame, world, row);
    if (row.x > first.x) row.cutLeft(px(4));
    const auto flag = [&](const std::string& text, ImU32 color) {
        const float width = std::min(textWidth(text, {14, false}) + px(20), first.width);
        if (width > row.width) row = {first.x, row.bottom() + px(4), first.width, first.height};
        const Rect box = row.cutLeft(width);
        row.cutLeft(px(4));
        drawBox(box, kCard, px(6));
        drawText(box, text, {14, false}, color, 0.5F);
        return box;
    };
    const SceneInfo& scene = *frame.snapshot.scene;
    const std::string notes = scene.robots.empty() ? "" : notesSummary(*scene.model->robots[frame.ui.robot]);
    if (!notes.empty() && &world == &frame.snapshot.worlds.front() &&
        !(frame.ui.panels && frame.ui.tab == Tab::Robot)) {
        if (clickable("notes", frame.anchor("notes flag", flag(notes, kWarning)))) frame.ui.showNotes();
        tooltip("What in the robot's file was not taken as it stands. Click to read it.");
    }
    if (const int index = scene.robots.empty() ? -1 : scene.robots[frame.ui.robot].arm; index >= 0) {
        const ArmState& arm = world.arms[index];
        if (arm.command.mode == ArmMode::Target && !arm.targetInReach) flag("The target is out of reach", kError);
        if (arm.command.mode == ArmMode::Task) {
            flag(fmt::format("{} · {}", counted(arm.cycles, "cycle", "cycles"), counted(arm.drops, "drop", "drops")),
                 arm.drops > 0 ? kWarning : kDimText);
            if (!arm.phase.empty()) flag(std::string(arm.phase), kText);
        }
    }
    if (world.params.sleeping) {
        const BodyCensus& census = frame.census(world);
        std::size_t asleep = std::ranges::count(world.asleep, true);
        for (const BodyIndex i : census.carriers) asleep -= i < std::ssize(world.asleep) && world.asleep[i];
        flag(fmt::format("{} of {} asleep", count(asleep), count(census.moving)), kDimText);
    }
}

void drawViewControls(const Frame& frame, const Rect& view) {
    Rect row{view.x + px(kMargin), view.bottom() - px(kMargin + kChipHeight), view.width - 2 * px(kMargin),
             px(kChipHeight)};
    drawTimeFlag(frame, row);
    if (!frame.ui.panels) {
        drawText(row, "Tab shows the panels", kSmall, kDimText);
        return;
    }
    drawOverlayChips(frame, row);
    drawProjectileChoice(frame, row);
}

void drawNotice(const Frame& frame, const Rect& view) {
    const auto& notice = frame.snapshot.notice;
    if (!notice || notice->id == frame.ui.dismissedNotice) return;
    const ImU32 color = notice->error ? kError : kWarning;
    ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 1);
    ImGui::PushStyleColor(ImGuiCol_Border, color);
    beginCard("notice", {view.x + view.width / 2, view.y + px(kHeaderHeight + kMargin)}, {0.5F, 0},
              std::min(px(640), view.width - 2 * px(kMargin)), view.height - px(kHeaderHeight + 2 * kMargin));
    ImGui::PopStyleColor();
    ImGui::PopStyleVar();
    Rect title = reserve(0, px(22));
    if (iconButton("close", frame.anchor("close notice", title.cutRight(title.height)), Icon::Close, 0)) {
        frame.ui.dismissedNotice = notice->id;
    }
    if (choice("Copy", frame.anchor("copy notice", title.cutRight(px(50))), false))
        ImGui::SetClipboardText(notice->text.c_str());
    drawText(title, notice->title, kStrong, color);
    drawMessage(notice->text, kBody, kText);
    if (notice->offersReload) {
        const Rect box = frame.anchor("reload", reserve(0, px(26)).cutLeft(px(210)));
        if (button("Reload, and drop my edits", box)) {
            frame.send(Reload{true});
            frame.ui.dismissedNotice = notice->id;
        }
    }
    ImGui::End();
}

void drawLoadingCard(const Frame& frame, const Rect& view, const Command& load, double seconds) {
    const std::string text = std::visit(
        Overloaded{
            [](const LoadScene& scene) { return "Opening " + std::filesystem::path(scene.source).filename().string(); },
            [](const ShiftScene&) { return std::string("Opening another scene"); },
            [](const LayOutCrowd& crowd) { return "Laying out " + counted(crowd.settings.count, "person", "people"); },
            [&](const auto&) { return "Restarting " + frame.snapshot.scene->name; }},
        load);
    beginCard("loading", {view.x + view.width / 2, view.y + view.height / 2}, {0.5F, 0.5F},
              std::min(textWidth(text, kStrong) + px(100), view.width - 2 * px(kMargin)), view.height);
    Rect row = frame.anchor("loading", reserve(0, px(24)));
    const Rect wheel = row.cutLeft(px(30));
    const auto angle = static_cast<float>(5 * seconds);
    ImGui::GetWindowDrawList()->PathArcTo({wheel.x + px(10), wheel.y + px(12)}, px(8), angle, angle + 4.5F, 24);
    ImGui::GetWindowDrawList()->PathStroke(solverColor(SolverKind::Optimizer), 0, px(2));
    drawText(row.cutRight(px(40)), fmt::format("{:.0f} s", seconds), kSmall, kDimText, 1);
    drawName(row, text, kStrong, kText);
    ImGui::End();
}

void drawFloatingInspector(const Frame& frame, const Rect& view) {
    if (std::holds_alternative<std::monostate>(frame.ui.selection)) return;
    const float top = px(kHeaderHeight + kMargin);
    beginCard("inspector", {view.right() - px(kMargin), view.y + top}, {1, 0}, px(316),
              view.height - top - px(2 * kMargin + kChipHeight));
    drawInspector(frame);
    ImGui::End();
}

}  // namespace jostle::app
