#include "app/viewer/ui/robot_panel.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/viewer/ui/format.h"
#include "app/viewer/ui/joint_panel.h"
#include "app/viewer/ui/message.h"
#include "app/viewer/ui/setting.h"

namespace jostle::app {
namespace {

using NoteKind = RobotNote::Kind;

/// The graver come first.
constexpr std::array kNoteKinds{NoteKind::Repaired, NoteKind::Doubtful, NoteKind::Ignored};

std::size_t countOf(const Robot& robot, NoteKind kind) {
    return std::ranges::count(robot.notes, kind, &RobotNote::kind);
}

void drawTitle(const Frame& frame, const Model& model) {
    Rect row = reserve(0, px(30));
    row.cutTop(px(6));
    if (model.robots.size() > 1)
        drawStepper(frame, row, "robot", frame.ui.robot, static_cast<int>(model.robots.size()));
    const Robot& robot = *model.robots[frame.ui.robot];
    const RobotFacts& facts = frame.snapshot.scene->robots[frame.ui.robot];
    clickable("name", row);
    tooltip(robot.name, robot.file);
    drawName(row, robot.name, kTitle, kText);
    paragraph(fmt::format("{} · {}", quantity(facts.mass, "kg", true, 4),
                          counted(facts.degreesOfFreedom, "degree of freedom", "degrees of freedom")),
              kSmall, kDimText);

    const std::string summary = notesSummary(robot);
    Rect link = reserve(0, px(17));
    if (summary.empty()) {
        drawText(link, "Nothing in its file was repaired or ignored.", kSmall, kFaintText);
        return;
    }
    link.width = std::min(link.width, textWidth(summary, {13, true}) + link.height + px(2));
    if (clickable("notes", frame.anchor("show notes", link))) frame.ui.showNotes();
    tooltip("What in its file was not taken as it stands. Click to read it.");
    const ImU32 color = ImGui::IsItemHovered() ? kText : kWarning;
    drawIcon(Icon::Chevron, link.cutRight(link.height), color);
    drawText(link, summary, {13, true}, color);
}

void drawModelChoices(const Frame& frame, const Robot& robot, const RobotFacts& facts) {
    reserve(0, px(2));
    if (frame.snapshot.scene->robotAlone() && (!robot.joints.empty() || robot.bodyCount == 1)) {
        constexpr std::array kBases{Option{"Fixed", "Its root link is bolted to the world. This restarts the scene."},
                                    Option{"Floating", "Its root link is free. This restarts the scene."}};
        if (const auto base =
                drawOptions(frame, "Base", kBases, frame.settings.floating.value_or(robot.floating) ? 1 : 0)) {
            frame.send(SetFloating{*base == 1});
        }
    }
    if (!robot.visuals.empty()) {
        constexpr std::array kShapes{Option{"Visual", "The meshes that the file gives for show. M switches."},
                                     Option{"Collision", "The shapes that really touch. M switches."}};
        bool& collision = frame.ui.look.collisionShapes;
        if (const auto shapes = drawOptions(frame, "Shapes", kShapes, collision ? 1 : 0)) collision = *shapes == 1;
    }
    if (robot.floating && !robot.joints.empty()) {
        drawSwitch(frame, "Camera follows", "The camera moves over the ground with the root link.",
                   frame.ui.followRobot, !facts.wheels.empty());
    }
}

std::string notesAsText(const Robot& robot, NoteKind kind) {
    std::string text;
    for (const RobotNote& note : robot.notes) {
        if (note.kind == kind) text += fmt::format("{}: {}\n", note.place, note.text);
    }
    return text;
}

void drawNotes(const Frame& frame, const Robot& robot) {
    for (const NoteKind kind : kNoteKinds) {
        if (countOf(robot, kind) == 0) continue;
        ImGui::PushID(static_cast<int>(kind));
        Rect row = heading(fmt::format("{} {}", countOf(robot, kind), name(kind)),
                           kind == NoteKind::Ignored ? kDimText : kWarning, px(50));
        // The first frame of a tab does not know how long it is.
        if (!ImGui::IsWindowAppearing() && std::exchange(frame.ui.scrollToNotes, false)) ImGui::SetScrollHereY(0);
        if (choice("Copy", frame.anchor(fmt::format("copy {}", name(kind)), row), false)) {
            ImGui::SetClipboardText(notesAsText(robot, kind).c_str());
        }
        tooltip("Copy this list to the clipboard");
        for (const RobotNote& note : robot.notes) {
            if (note.kind != kind) continue;
            reserve(0, px(2));
            if (!note.place.empty()) drawName(reserve(0, px(14)), note.place, {12, false}, kFaintText);
            drawMessage(capitalized(note.text), {14, false}, kText);
        }
        ImGui::PopID();
    }
    reserve(0, px(6));
}

/// How many characters of whole words all the names begin with. Each keeps at least one word.
std::size_t sharedWords(const std::vector<std::string>& names) {
    const auto& first = names.front();
    std::size_t shared = 0;
    for (std::size_t at = 0; at < first.size(); ++at) {
        const auto agrees = [&](const auto& name) { return at + 1 < name.size() && name[at] == first[at]; };
        if (!std::ranges::all_of(names, agrees)) break;
        if (std::string_view("_/-. ").find(first[at]) != std::string_view::npos) shared = at + 1;
    }
    return shared;
}

}  // namespace

std::string notesSummary(const Robot& robot) {
    std::vector<std::string> parts;
    for (const NoteKind kind : kNoteKinds) {
        if (countOf(robot, kind) > 0) parts.push_back(fmt::format("{} {}", count(countOf(robot, kind)), name(kind)));
    }
    return fmt::to_string(fmt::join(parts, " · "));
}

std::vector<std::string> shortJointNames(const Model& model, const Robot& robot) {
    std::vector<std::string> names(robot.joints.size());
    std::ranges::transform(robot.joints, names.begin(), [&](int joint) { return jointName(model, joint); });
    for (int end = 0; end < 2 && names.size() > 1; ++end) {
        const std::size_t shared = sharedWords(names);
        for (std::string& name : names) std::ranges::reverse(name.erase(0, shared));
    }
    for (std::string& name : names) {
        if (name.find_first_not_of("0123456789") == std::string::npos) name.insert(0, "joint ");
    }
    return names;
}

ImU32 jointColor(std::size_t place) {
    constexpr std::array kColors{0x5FD3A0U, 0xC9A2FFU, 0xF2D55CU, 0x6FD6E8U, 0xFF8FB5U, 0xB6F25CU,
                                 0x8FA2FFU, 0xE3C08AU, 0xE8EBF0U, 0xD77FE0U, 0x4FA89BU, 0xA8A85AU};
    return hexColor(kColors[place % kColors.size()]);
}

void drawRobotPanel(const Frame& frame) {
    const Model& model = *frame.snapshot.scene->model;
    ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, px(2));
    drawTitle(frame, model);
    const int index = frame.ui.robot;
    const Robot& robot = *model.robots[index];
    const RobotFacts& facts = frame.snapshot.scene->robots[index];
    drawModelChoices(frame, robot, facts);
    if (facts.arm >= 0) drawArmControls(frame, facts.arm);
    if (!facts.wheels.empty()) drawWheelControls(frame, facts.wheels);
    if (!robot.joints.empty()) drawRobotJoints(frame, index);
    drawNotes(frame, robot);
    ImGui::PopStyleVar();
}

}  // namespace jostle::app
