#include "app/viewer/ui/fork_panel.h"

#include <fmt/format.h>

#include "app/viewer/ui/branches.h"
#include "app/viewer/ui/format.h"
#include "app/viewer/ui/message.h"
#include "app/viewer/ui/plot_parts.h"
#include "app/viewer/ui/setting.h"

namespace jostle::app {
namespace {

constexpr Font kCell{14, false};
constexpr double kAlike = 1.05;  ///< A ratio nearer to 1 than this is neither better nor worse.

Reach only(std::size_t branch) { return branch == 0 ? Reach::A : Reach::B; }

std::string bodyName(const Divergence& divergence, const Snapshot& snapshot) {
    const std::vector<BodyInfo>& info = snapshot.worlds.front().model->info;
    return divergence.body >= 0 && divergence.body < std::ssize(info) ? info[divergence.body].name : "a body";
}

void drawInvitation(const Frame& frame) {
    heading("Fork");
    drawMessage(
        "Runs two branches from the present frame, under one camera and in the same plots. A goes on as before, and B "
        "takes the changes that you make.",
        kCell, kDimText);
    reserve(0, px(2));
    if (button("Fork here", frame.anchor("fork here", reserve(0, px(28))))) forkHere(frame);
    tooltip("B begins as a copy of A.", "B");
    const SolverKind other = otherSolver(frame.world().solver);
    if (button(fmt::format("Fork, with the {} as B", name(other)), frame.anchor("fork solver", reserve(0, px(28))))) {
        frame.send(Fork{.inputs = {UseSolver{other}}});
    }
    if (frame.world().solver != SolverKind::Exact &&
        button("Fork, with the exact solver as B", frame.anchor("fork exact", reserve(0, px(28))))) {
        frame.send(Fork{.inputs = {UseSolver{SolverKind::Exact}}});
    }
    reserve(0, px(2));
    drawMessage("To prevent something, first go back on the timeline to before it began.", kSmall, kFaintText);
}

void drawOrigin(const Frame& frame, const ForkInfo& fork) {
    Rect row = reserve(0, px(32));
    row.cutTop(px(8));
    if (button("Fork here", frame.anchor("fork here", row.cutRight(px(84))))) forkHere(frame);
    tooltip("Replaces B by a copy of A at the present frame.", "B");
    if (clickable("origin", frame.anchor("fork point", row))) frame.send(Seek{fork.step});
    tooltip("Frame " + count(fork.step), "Click to go there");
    drawText(row, "Forked at " + timeText(fork.time, frame.snapshot), kTitle, kText);
}

void drawBranch(const Frame& frame, std::size_t branch) {
    const std::string_view letter = branchLetter(branch);
    ImGui::PushID(static_cast<int>(branch));
    Rect row = reserve(0, px(24));
    drawBranchBadge(frame.snapshot, branch, row.cutLeft(px(20)));
    row.cutLeft(px(8));
    if (button(fmt::format("Keep {}", letter), frame.anchor(fmt::format("keep {}", letter), row.cutRight(px(60))))) {
        frame.send(KeepBranch{static_cast<int>(branch)});
    }
    tooltip(fmt::format("Ends the fork, and drops {}.", branchLetter(1 - branch)));
    row.cutRight(px(6));
    constexpr std::array kOptions{Option{"Baseline", "From the present frame on."},
                                  Option{"Optimizer", "From the present frame on."},
                                  Option{"Exact", "From the present frame on."}};
    if (const auto solver =
            drawChoices(frame, letter, row, kOptions, static_cast<std::size_t>(frame.snapshot.worlds[branch].solver))) {
        const Reach reach = frame.settings.reach;
        frame.send(SetReach{only(branch)});
        frame.send(SetBranchSolver{kSolvers[*solver]});
        frame.send(SetReach{reach});
    }
    ImGui::PopID();
}

void drawDifferences(const Frame& frame, const ForkInfo& fork) {
    if (button("Change…", frame.anchor("change settings", heading("What differs", kDimText, px(70)))))
        frame.ui.tab = Tab::Solver;
    tooltip("The Solver, World, Robot, Joints and Edit tabs set the branches that changes reach.");
    if (fork.differences.empty()) drawMessage("No setting. Change one, and run.", kCell, kFaintText);
    for (const std::string& difference : fork.differences) drawMessage(capitalized(difference), kCell, kText);
}

void drawDivergence(const Frame& frame, const char* label, const char* help,
                    const std::optional<Divergence>& divergence) {
    Rect row = frame.anchor(label, reserve(0, px(18)));
    if (clickable(label, row) && divergence) goToDivergence(frame, *divergence);
    tooltip(help, divergence ? divergenceText(*divergence, frame.snapshot) + "\nClick to go there" : "");
    if (divergence && ImGui::IsItemHovered()) drawBox(row, kHovered, px(3));
    drawText(row.cutLeft(px(100)), label, kCell, kDimText);
    if (!divergence) {
        drawText(row, "not so far", kCell, kFaintText);
        return;
    }
    drawIcon(Icon::Right, row.cutRight(px(14)), kDimText);
    drawText(row.cutLeft(px(68)), timeText(divergence->time, frame.snapshot), kCell, kText);
    drawName(row, bodyName(*divergence, frame.snapshot), kCell, kText);
}

std::string ratioText(double ratio) {
    if (ratio == 0) return "0×";
    if (ratio >= 1e5 || ratio <= 1e-5) return ratio > 1 ? "> 10⁵×" : "< 10⁻⁵×";
    if (ratio >= 100) return count(std::llround(ratio)) + "×";
    return ratio >= 0.1 ? quantity(ratio, "×", false, 2) : "1/" + count(std::llround(1 / ratio));
}

/// Less is better in all of them.
void drawFigure(const Snapshot& snapshot, std::string_view label, std::string_view unit,
                const std::function<double(const WorldSnapshot&)>& read) {
    Rect row = reserve(0, px(17));
    std::array<double, 2> values{};
    std::ranges::transform(snapshot.worlds, values.begin(),
                           [&](const WorldSnapshot& world) { return world.measuredSteps > 0 ? read(world) : NAN; });
    const double ratio = values[0] == values[1] ? 1 : std::abs(values[1] / values[0]);
    const ImU32 verdict = ratio > 1 ? kError : kGood;
    const bool alike = std::isnan(ratio) || (ratio < kAlike && ratio > 1 / kAlike);
    drawText(row.cutRight(px(58)), std::isnan(ratio) ? "–" : ratioText(ratio), kSmall, alike ? kDimText : verdict, 1);
    for (const double value : {values[1], values[0]})
        drawText(row.cutRight(px(72)), quantity(value, unit), kSmall, kText, 1);
    drawText(row, label, kCell, kDimText);
}

void drawCostAndError(const Frame& frame) {
    const Snapshot& snapshot = frame.snapshot;
    Rect row = heading("Cost", kDimText, px(58) + px(72) + px(26));
    clickable("cost", row);
    tooltip("From the fork, or a later switch of solver, to the present frame.",
            "Times are of the last 600 steps at most. On a busy machine, trust the median.");
    drawText(row.cutRight(px(58)), "B ÷ A", kHeading, kDimText, 1);
    drawBranchBadge(snapshot, 1, row.cutRight(px(72)).cutRight(px(16)));
    drawBranchBadge(snapshot, 0, row.cutRight(px(16)));
    using World = const WorldSnapshot&;
    drawFigure(snapshot, "Median step", "s", [](World w) { return w.stepTimes.median / 1000; });
    drawFigure(snapshot, "Mean step", "s", [](World w) { return w.stepTimes.mean / 1000; });
    drawFigure(snapshot, "Slowest 1 %", "s", [](World w) { return w.stepTimes.p99 / 1000; });
    heading("Error");
    drawFigure(snapshot, "Penetration", "m", [](World w) { return w.run.penetrationMean; });
    drawFigure(snapshot, "Deepest", "m", [](World w) { return w.run.penetrationMax; });
    if (!frame.world().model->joints.empty())
        drawFigure(snapshot, "Joint error", "m", [](World w) { return w.run.jointErrorMax; });
    drawFigure(snapshot, "Energy drift", "%/s", [](World w) { return 100 * w.run.energyDrift; });
    drawFigure(snapshot, "Violation", "%", [](World w) { return 100 * w.run.violation; });
    drawFigure(snapshot, "Jitter", "m/s", [](World w) { return shownJitter(w.run.jitter); });
}

}  // namespace

void drawForkPanel(const Frame& frame) {
    if (!frame.snapshot.fork || frame.snapshot.worlds.size() < 2) {
        drawInvitation(frame);
        return;
    }
    const ForkInfo& fork = *frame.snapshot.fork;
    drawOrigin(frame, fork);
    drawBranch(frame, 0);
    drawBranch(frame, 1);
    constexpr std::array kViews{Option{"Side by side", "A pane for each. Shift+V switches."},
                                Option{"Ghost", "One pane, with B as a ghost over A. Shift+V switches."}};
    if (const auto view = drawChoices(frame, "view", reserve(0, px(24)), kViews, frame.ui.ghost ? 1 : 0))
        frame.ui.ghost = *view == 1;

    ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, px(2));
    drawDifferences(frame, fork);
    drawCostAndError(frame);
    heading("Divergence");
    drawDivergence(frame, "First difference", "The first frame whose state differs by as much as a bit.", fork.first);
    drawDivergence(frame, "1 mm apart", "The first frame in which a point of some body is 1 mm from its twin.",
                   fork.visible);
    const float height = std::clamp(ImGui::GetContentRegionAvail().y - px(4), px(90), px(170));
    const Rect plot = reserve(0, height);
    drawSeparation(frame, plot);
    ImGui::PopStyleVar();
}

void drawReachChoice(const Frame& frame, Rect row) {
    const Reach reach = frame.settings.reach;
    Rect box = row.cutRight(px(168));
    drawText(row, "Changes reach", reach == Reach::Both ? kBody : kStrong, kText);
    drawBox(box, kControl, px(6));
    for (const std::size_t branch : {0, 1}) {
        const std::string_view letter = branchLetter(branch);
        if (choice(letter, frame.anchor(fmt::format("reach {}", letter), box.cutLeft(px(52))), reach == only(branch),
                   branchColor(frame.snapshot, branch))) {
            frame.send(SetReach{only(branch)});
        }
        tooltip(fmt::format("The panels show and set {} alone.", letter),
                "Grabs, throws, the time step and added or moved bodies always reach both.");
    }
    if (choice("Both", frame.anchor("reach both", box), reach == Reach::Both)) frame.send(SetReach{Reach::Both});
    tooltip("The panels show A's values, and set both branches.");
}

void forkHere(const Frame& frame) {
    frame.send(Fork{});
    frame.ui.tab = Tab::Fork;
}

void goToDivergence(const Frame& frame, const Divergence& divergence) {
    frame.send(Seek{divergence.step});
    frame.ui.selection = divergence.body;
}

std::string divergenceText(const Divergence& divergence, const Snapshot& snapshot) {
    const std::string when =
        fmt::format("At {}, frame {}", timeText(divergence.time, snapshot), count(divergence.step));
    if (divergence.distance == 0) return when + ", though no body has moved apart yet";
    return fmt::format("{}: {}, by {}", when, bodyName(divergence, snapshot), quantity(divergence.distance, "m"));
}

}  // namespace jostle::app
