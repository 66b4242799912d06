#include <fmt/format.h>

#include "app/viewer/ui/exporter.h"
#include "app/viewer/ui/fork_panel.h"
#include "app/viewer/ui/format.h"
#include "app/viewer/ui/panels.h"
#include "app/viewer/ui/slider.h"
#include "engine/rod/world/rod_set.h"
#include "engine/solver/sweep/device.h"
#include "gpu/card.h"

namespace jostle::app {
namespace {

/// A ball on two others, and the name.
void drawLogo(Rect box) {
    const Rect mark = box.cutLeft(px(32));
    const float radius = 0.2F * mark.height, x = mark.x + 2.1F * radius, y = mark.y + 0.68F * mark.height;
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    draw.AddCircleFilled({x - 1.05F * radius, y}, radius, solverColor(SolverKind::Baseline));
    draw.AddCircleFilled({x + 1.05F * radius, y}, radius, solverColor(SolverKind::Optimizer));
    draw.AddCircleFilled({x, y - 1.82F * radius}, radius, kText);
    if (box.width > px(60)) drawText(box, "jostle", {22, true}, kText);
}

void drawFileButtons(const Frame& frame, Rect& row) {
    const auto next = [&] {
        const Rect box = row.cutLeft(px(36));
        row.cutLeft(px(4));
        return box;
    };
    if (iconButton("open", frame.anchor("open", next()), Icon::Folder)) frame.ui.choosingFile = true;
    tooltip("Open a scene, a robot, a recording or an FCLIB problem", "Ctrl+O");
    drawSaveMenu(frame, next());
    if (iconButton("restart", frame.anchor("restart", next()), Icon::Restart)) frame.send(Restart{});
    tooltip("Restart, reading the file again. It clears the history.", "R");
}

void drawTimeScale(const Frame& frame, Rect& row, float barWidth) {
    const double scale = frame.settings.timeScale;
    drawText(row.cutLeft(px(46)), "Speed", kBody, kDimText);
    const auto inset = [](const Rect& box) { return Rect{box.x, box.y + px(3), box.width, box.height - 2 * px(3)}; };
    const Rect bar = frame.anchor("time_scale", inset(row.cutLeft(px(barWidth))));
    if (const auto value = slider("speed", bar, scale, {kMinTimeScale, kMaxTimeScale, true}, "×", kDimText)) {
        frame.send(SetTimeScale{*value});
    }
    tooltip("Simulated seconds to one real second. The time step stays the same, and so do the results.");
    row.cutLeft(px(2));
    if (resetButton(inset(row.cutLeft(px(26))), scale, 1, "×")) frame.send(SetTimeScale{1});
}

/// Whether the fork is the one that the solvers' switch makes.
bool comparesSolvers(const Snapshot& snapshot) {
    return std::ranges::equal(snapshot.worlds, std::span(kSolvers).first(2), {}, &WorldSnapshot::solver);
}

void drawSolverChoice(const Frame& frame, Rect box) {
    drawBox(box, kControl, px(6));
    const Settings& settings = frame.settings;
    constexpr std::array kHelp{
        "Sequential impulses, as games ship them.", "The clustered contact-force optimizer.",
        "Coulomb's law to a tolerance, in double precision. It is the referee, and can be slow."};
    for (const SolverKind solver : kSolvers) {
        const bool exact = solver == SolverKind::Exact;
        const Rect part = frame.anchor(std::string(name(solver)), box.cutLeft(px(exact ? 56 : 80)));
        const bool chosen = !settings.split && settings.params.solver == solver && !frame.snapshot.timeline.ofHost;
        if (choice(capitalized(name(solver)), part, chosen, solverColor(solver))) frame.send(SetSolver{solver});
        const char* alone = exact ? "From the present state" : "S switches solver, from the present state";
        tooltip(kHelp[static_cast<std::size_t>(solver)], settings.split ? "It ends the fork, and runs alone" : alone);
    }
    const bool chosen = settings.split && comparesSolvers(frame.snapshot);
    if (choice("Side by side", frame.anchor("split", box), chosen)) {
        if (!chosen) frame.send(SetSplit{true});
        frame.ui.ghost = false;
    }
    tooltip("The baseline and the optimizer, from the same state and under one camera.", "V");
}

void drawForkButton(const Frame& frame, Rect box) {
    if (clickable("fork", frame.anchor("fork", box))) forkHere(frame);
    const bool lit = ImGui::IsItemHovered() || (frame.settings.split && !comparesSolvers(frame.snapshot));
    tooltip(frame.settings.split ? "Fork again: replaces B by a copy of A at this frame."
                                 : "Fork at this frame: B begins as a copy, and takes your changes.",
            "B");
    drawBox(box, lit ? kChosen : kControl, px(6));
    box.cutLeft(px(2));
    drawIcon(Icon::Fork, box.cutLeft(box.height), kText);
    drawText(box, "Fork", kBody, kText);
}

bool hasGpu(const Snapshot& snapshot) { return snapshot.emulates || gpu::card().device; }

/// Empty if the card is in use, or could be.
std::string whyGpuIsOff(const Snapshot& snapshot) {
    if (!hasGpu(snapshot)) return gpu::card().description;
    return snapshot.deviceName.empty() ? snapshot.deviceFailure : snapshot.deviceRefusal;
}

void drawDeviceBadge(const Frame& frame, Rect& row) {
    const std::string reason = whyGpuIsOff(frame.snapshot);
    const bool onCard = !frame.snapshot.deviceName.empty() && reason.empty();
    std::string label =
        onCard ? frame.snapshot.deviceName : fmt::format("CPU ({})", name(availableInstructionSets().back()));
    if (!reason.empty()) label += " · GPU off";

    Rect badge = row.cutRight(std::min(textWidth(label, kSmall) + px(34), px(200)));
    clickable("badge", frame.anchor("badge", badge));
    tooltip(reason.empty() ? "The device in use: " + label : "The GPU is off: " + reason,
            "The GPU takes the whole step. Beside it, the CPU solves robots and the small islands that need Newton.");
    const ImU32 color = frame.snapshot.deviceFailure.empty() ? kGood : kWarning;
    ImGui::GetWindowDrawList()->AddCircleFilled({badge.x + px(16), badge.y + badge.height / 2}, px(4), color);
    badge.cutLeft(px(26));
    drawText(badge, label, kSmall, kDimText);
}

void drawDeviceChoice(const Frame& frame, Rect box) {
    drawBox(box, kControl, px(6));
    const bool usable = hasGpu(frame.snapshot);
    if (choice("CPU", frame.anchor("cpu", box.cutLeft(px(52))), !frame.settings.cuda)) frame.send(SetCuda{false});
    tooltip("Run everything on the processor.");
    if (choice("CUDA", frame.anchor("cuda", box), frame.settings.cuda, kText, usable)) frame.send(SetCuda{true});
    tooltip(usable ? "Keep the world on the GPU. A large scene gains by that."
                   : "The GPU is off: " + gpu::card().description);
}

/// Takes a note off the left of the row, if it fits.
void addNote(Rect& row, const std::string& text, ImU32 color) {
    const float width = textWidth(text, kSmall) + px(22);
    if (width <= row.width) drawText(row.cutLeft(width), text, kSmall, color);
}

}  // namespace

void drawToolbar(const Frame& frame, const Layout& layout) {
    beginPanel("toolbar", layout.toolbar, {0, 0});
    Rect row{layout.toolbar.x + px(14), layout.toolbar.y + px(10), layout.toolbar.width - 2 * px(14), px(32)};
    const bool tight = row.width < px(900);

    const float logoWidth = px(tight ? 40 : 110);
    drawLogo(row.cutLeft(layout.scenes.empty() ? logoWidth : layout.scenes.width - row.x));
    drawFileButtons(frame, row);
    row.cutLeft(px(tight ? 6 : 14));
    drawTimeScale(frame, row, tight ? 64 : 120);
    if (iconButton("help", frame.anchor("help", row.cutRight(px(32))), Icon::Help)) frame.ui.help = true;
    tooltip("Keys and mouse", "F1");
    row.cutRight(px(8));
    if (!layout.narrow) {
        drawDeviceBadge(frame, row);
        drawDeviceChoice(frame, row.cutRight(px(112)));
    }
    row.cutLeft((row.width - px(312) - px(6) - px(76)) / 2);
    drawSolverChoice(frame, row.cutLeft(px(312)));
    row.cutLeft(px(6));
    drawForkButton(frame, row.cutLeft(px(76)));
    ImGui::End();
}

void drawCaption(const Frame& frame, const Rect& area) {
    beginPanel("caption", area, {px(14), 0});
    const SceneInfo& scene = *frame.snapshot.scene;
    Rect row{area.x + px(14), area.y, area.width - 2 * px(14), area.height};
    clickable("caption", row);
    tooltip(scene.source, scene.description);
    const std::string title = frame.snapshot.unsavedEdits ? scene.name + " (edited)" : scene.name;
    drawName(row.cutLeft(std::min(textWidth(title, kTitle) + px(12), row.width)), title, kTitle, kText);
    row.cutTop(px(2));
    if (textWidth(scene.description, kSmall) > row.width) {
        // Two lines; the tooltip has any more.
        ImGui::SetCursorScreenPos({row.x, row.y + px(5)});
        ImGui::PushClipRect({row.x, row.y}, {area.right(), row.y + px(5) + 2 * px(kSmall.size)}, true);
        paragraph(scene.description, kSmall, kDimText);
        ImGui::PopClipRect();
    } else {
        drawText(row, scene.description, textWidth(scene.description, kBody) > row.width ? kSmall : kBody, kDimText);
    }
    ImGui::End();
}

void drawStatusBar(const Frame& frame, const Layout& layout, double gridSpacing, std::optional<FrameRate> frameRate) {
    const Rect& area = layout.status;
    beginPanel("status", area, {0, 0});
    Rect row{area.x + px(14), area.y, area.width - 2 * px(14), area.height};
    const Snapshot& snapshot = frame.snapshot;
    if (layout.narrow) {
        drawDeviceBadge(frame, row);
        const Rect box = row.cutRight(px(112));
        drawDeviceChoice(frame, {box.x, box.y + px(4), box.width, box.height - px(7)});
        row.cutRight(px(14));
    }
    if (frameRate) {
        const Rect box = row.cutRight(px(112));
        clickable("rate", box);
        tooltip("Frames drawn in a second: mean and standard deviation over the last 120.");
        drawText(box, fmt::format("{:.1f} ± {:.1f} fps", frameRate->mean, frameRate->deviation), kSmall, kDimText, 1);
    }
    if (snapshot.slowedTo) {
        addNote(row, fmt::format("Physics cannot keep up: time runs at {:.2g}×", *snapshot.slowedTo), kWarning);
    }
    const WorldSnapshot& world = frame.world();
    const std::size_t bodies = frame.census(world).moving, rods = rodsOf(*world.model).size();
    if (bodies > 0 || rods == 0) addNote(row, counted(bodies, "moving body", "moving bodies"), kDimText);
    if (rods > 0) addNote(row, counted(rods, "rod", "rods"), kDimText);
    addNote(row, "dt " + quantity(world.model->dt, "s", true), kDimText);
    if (frame.ui.look.grid) addNote(row, "grid " + quantity(gridSpacing, "m", true), kDimText);
    if (const std::string reason = whyGpuIsOff(snapshot); !reason.empty()) {
        addNote(row, "GPU off: " + reason, kFaintText);
    }
    addNote(row, "Ctrl-drag grabs · Shift-click throws · F1 lists all keys", kFaintText);
    ImGui::End();
}

}  // namespace jostle::app
