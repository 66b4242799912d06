#include <fmt/format.h>

#include "app/viewer/physics/plot_csv.h"
#include "app/viewer/ui/branches.h"
#include "app/viewer/ui/format.h"
#include "app/viewer/ui/panels.h"
#include "app/viewer/ui/plot_parts.h"
#include "app/viewer/ui/robot_panel.h"
#include "app/viewer/ui/setting.h"

namespace jostle::app {
namespace {

constexpr float kLeastCardWidth = 212;
constexpr double kLeastSeparation = 1e-12;  ///< On a logarithmic axis [m].

void drawReadouts(const Frame& frame, Plot plot, Rect row) {
    const float width = std::min(px(98), row.width / 2);
    for (std::size_t branch = 0; branch < frame.snapshot.worlds.size(); ++branch) {
        drawText(row.cutLeft(width), quantity(presentSample(frame, branch)[plot], seriesOf(plot).unit), kStrong,
                 branchColor(frame.snapshot, branch));
    }
}

/// A row for each stage, with a bar and a figure for each branch.
void drawStages(const Frame& frame, Rect area) {
    const Snapshot& snapshot = frame.snapshot;
    std::vector<Sample> recent;
    float longest = 1e-6F;
    for (std::size_t branch = 0; branch < snapshot.worlds.size(); ++branch) {
        recent.push_back(presentSample(frame, branch));
        longest = std::max(longest, std::ranges::max(recent.back().stageMs));
    }
    area.cutTop(px(2));
    const float rowHeight = std::floor(area.height / kStageNames.size());
    const Font font{rowHeight < px(16) || area.width < px(210) ? 12.0F : 13.0F, false};
    for (std::size_t stage = 0; stage < kStageNames.size(); ++stage) {
        Rect row = area.cutTop(rowHeight);
        drawText(row.cutLeft(textWidth("Narrow phase", font) + px(2)), capitalized(kStageNames[stage]), font, kDimText);
        const float width = std::floor(row.width / static_cast<float>(recent.size()));
        for (std::size_t i = 0; i < recent.size(); ++i) {
            Rect cell = row.cutLeft(width);
            cell = {cell.x + px(4), cell.y + 1, cell.width - px(4), cell.height - 2};
            const float ms = recent[i].stageMs[stage];
            const ImU32 color = branchColor(snapshot, i);
            drawBox(cell, withAlpha(color, 14), px(2));
            drawBox({cell.x, cell.y, std::round(cell.width * ms / longest), cell.height}, withAlpha(color, 120), px(2));
            cell.cutRight(px(4));
            drawText(cell, ms > 0 ? quantity(ms / 1000, "s") : "–", font, ms > 0 ? kText : kFaintText, 1);
        }
    }
}

Option describe(Plot plot) {
    switch (plot) {
        case Plot::Stages: return {"Time in each stage", "Wall time of each part of a step."};
        case Plot::Torques:
            return {"Torques against limits",
                    "Each motor's torque or force, as a share of its limit. The red lines are the limits, and the "
                    "figure is "
                    "the highest share."};
        case Plot::Ledger:
            return {
                "Energy ledger",
                "Kinetic and potential energy come to the work of the motors and yours, less the losses to friction "
                "and impacts, plus what is unexplained: the solver's error. The energy at the start is taken off the "
                "potential."};
        case Plot::Separation: return {"Separation", "The largest distance between a point of a body in A and in B."};
        default: return {seriesOf(plot).label, seriesOf(plot).help};
    }
}

bool hasSomethingToShow(Plot plot, const Snapshot& snapshot) {
    const Model& model = *snapshot.scene->model;
    if (plot == Plot::Torques)
        return std::ranges::any_of(model.robots, [](const auto& robot) { return !robot->joints.empty(); });
    if (plot == Plot::Separation) return snapshot.fork.has_value();
    if (plot == Plot::Compliance) return !model.joints.empty();
    return plot < Plot::Flow || plot > Plot::PersonContacts || model.crowd;
}

Subject subjectOf(const Model& model) {
    if (model.crowd) return Subject::Crowd;
    const auto servo = [&](int joint) {
        const Motor& motor = model.joints[joint].drive.motor;
        return isServo(motor) && std::isfinite(motor.maxEffort);
    };
    const bool driven =
        std::ranges::any_of(model.robots, [&](const auto& robot) { return std::ranges::any_of(robot->joints, servo); });
    return driven ? Subject::Motors : Subject::Contacts;
}

/// The menu's columns.
constexpr std::array<std::string_view, 4> kGroups{"Error", "Energy", "Cost", "Robot and crowd"};

std::size_t groupOf(Plot plot) {
    using enum Plot;
    if (plot == EnergyDrift || plot == KineticEnergy || plot == Ledger ||
        (plot >= PotentialEnergy && plot <= Unexplained))
        return 1;
    if (plot == StepTime || plot == Sweeps || plot == Contacts || plot == Stages) return 2;
    if (plot >= GuessError && plot <= SweepsSaved) return 2;
    return plot >= Flow && plot <= Torques ? 3 : 0;
}

void drawMenu(const Frame& frame, Plot& plot) {
    for (std::size_t group = 0; group < kGroups.size(); ++group) {
        std::vector<Plot> listed;
        for (std::size_t i = 0; i < kPlotCount; ++i) {
            const auto other = static_cast<Plot>(i);
            if (groupOf(other) == group && hasSomethingToShow(other, frame.snapshot)) listed.push_back(other);
        }
        if (listed.empty()) continue;
        if (group > 0) ImGui::SameLine();
        ImGui::BeginGroup();
        drawText(reserve(px(152), px(18)), inCapitals(kGroups[group]), kHeading, kFaintText);
        for (const Plot other : listed) {
            const auto [label, help] = describe(other);
            if (ImGui::Selectable(std::string(label).c_str(), other == plot, 0, {px(152), 0})) plot = other;
            const ImVec2 corner = ImGui::GetItemRectMin(), size = ImGui::GetItemRectSize();
            std::ignore = frame.anchor(fmt::format("choose {}", label), {corner.x, corner.y, size.x, size.y});
            tooltip(help);
        }
        ImGui::EndGroup();
    }
    reserve(1, px(2));
    if (button("Export all plots as CSV…", frame.anchor("export plots", reserve(px(190), px(24))))) {
        frame.ui.exportAsked = Export::Plots;
        ImGui::CloseCurrentPopup();
    }
}

/// The title, cut from the left of `row`. It opens a menu of what else the plot can show.
void drawChooser(const Frame& frame, Plot& plot, Rect& row) {
    const auto [label, help] = describe(plot);
    Rect title = row.cutLeft(std::min(row.width, textWidth(label, kStrong) + px(16)));
    if (clickable("title", frame.anchor(fmt::format("plot {}", label), title))) ImGui::OpenPopup("choose");
    tooltip(help, "Click to plot something else, or to export");
    drawIcon(Icon::Chevron, title.cutRight(px(16)), ImGui::IsItemHovered() ? kText : kFaintText);
    drawText(title, label, kStrong, kText);
    if (!ImGui::BeginPopup("choose")) return;
    drawMenu(frame, plot);
    ImGui::EndPopup();
}

void drawLogSwitch(const Frame& frame, Plot plot, Rect box) {
    box = frame.anchor(fmt::format("log {}", describe(plot).label), {box.x, box.y + px(2), box.width, px(17)});
    if (clickable("log", box)) frame.ui.otherScale.flip(static_cast<std::size_t>(plot));
    const bool on = isLogarithmic(frame.ui, plot);
    tooltip(on ? "Switch to a linear axis" : "Switch to a logarithmic axis, which shows magnitudes");
    if (on || ImGui::IsItemHovered()) drawBox(box, ImGui::IsItemHovered() ? kChosen : kHovered, px(4));
    drawText(box, "log", kAxisFont, on ? kText : kFaintText, 0.5F);
}

void drawCard(const Frame& frame, Plot& plot, Rect card) {
    Rect title = card.cutTop(px(20));
    if (plot != Plot::Stages) drawLogSwitch(frame, plot, title.cutRight(px(26)));
    drawChooser(frame, plot, title);
    if (!hasSomethingToShow(plot, frame.snapshot)) {
        drawText(card, plot == Plot::Separation ? "There is no fork." : "Not in this scene.", kSmall, kFaintText, 0.5F);
    } else if (plot == Plot::Torques) {
        title.cutRight(px(8));
        drawTorquePlots(frame, title, card);
    } else if (plot == Plot::Stages) {
        drawStages(frame, card);
    } else if (plot == Plot::Ledger) {
        drawLedger(frame, card);
    } else if (plot == Plot::Separation) {
        drawText(card.cutTop(px(20)), quantity(separationAt(frame.snapshot, frame.snapshot.time).distance, "m"),
                 kStrong, kText);
        drawSeparation(frame, card);
    } else {
        drawReadouts(frame, plot, card.cutTop(px(20)));
        drawCurves(frame, plot, card);
    }
}

}  // namespace

void drawCurves(const Frame& frame, Plot plot, const Rect& area) {
    const Snapshot& snapshot = frame.snapshot;
    const Series& series = seriesOf(plot);
    std::vector<Curve> curves;
    for (std::size_t branch = 0; branch < snapshot.worlds.size(); ++branch) {
        // A's line is wider and lies beneath, so that both show where they agree.
        CurveBuilder builder(shownSpan(frame), area.width, branch + 1 < snapshot.worlds.size() ? 2.3F : 1.6F);
        const double since = branch > 0 && snapshot.fork ? snapshot.fork->time : 0;
        for (const Sample* sample : shownSamples(frame, branch, area.width)) {
            if (sample->time >= since)
                builder.add(sample->time, sample->extremesOf(plot), branchColor(snapshot, branch, *sample));
        }
        builder.finish(curves);
    }
    drawTimePlot(
        frame, area, std::move(curves), {series.unit, isLogarithmic(frame.ui, plot), series.floor}, [&](double time) {
            for (std::size_t branch = 0; branch < snapshot.worlds.size(); ++branch) {
                const Sample* sample = snapshot.worlds[branch].history.at(time);
                if (sample == nullptr) continue;
                std::string label = capitalized(name(sample->solver));
                if (snapshot.worlds.size() > 1) label = fmt::format("{} · {}", branchLetter(branch), label);
                drawValueRow(label, branchColor(snapshot, branch, *sample), quantity((*sample)[plot], series.unit));
            }
        });
}

void drawSeparation(const Frame& frame, const Rect& area) {
    if (!frame.snapshot.fork) return;
    const TimeSpan span = shownSpan(frame);
    const SharedLog<Separation>& log = frame.snapshot.fork->separation;
    const double dt = frame.settings.dt;
    CurveBuilder builder(span, area.width, 1.6F);
    for (std::size_t i = log.countWhile([&](const Separation& item) { return item.time < span.from - dt; });
         i < log.size() && log[i].time <= span.to + dt; ++i) {
        builder.add(log[i].time, {log[i].distance, log[i].distance}, kDimText);
    }
    std::vector<Curve> curves;
    builder.finish(curves);
    drawTimePlot(frame, area, std::move(curves), {"m", isLogarithmic(frame.ui, Plot::Separation), kLeastSeparation},
                 [&](double time) {
                     drawValueRow("Separation", kDimText,
                                  quantity(separationAt(frame.snapshot, time + dt).distance, "m"));
                 });
}

void drawPlots(const Frame& frame, const Rect& area) {
    beginPanel("plots", area, {0, 0});
    auto& plots = frame.ui.plots[static_cast<std::size_t>(subjectOf(*frame.snapshot.scene->model))];
    int slots = std::clamp(static_cast<int>(area.width / px(kLeastCardWidth)), 1, static_cast<int>(plots.size()));
    Rect rest = area;
    for (int i = 0; slots > 0; ++i) {
        const bool wide = plots[i] == Plot::Torques || (plots[i] == Plot::Ledger && frame.snapshot.worlds.size() > 1);
        const int taken = wide ? std::min(slots, 2) : 1;
        const Rect card = rest.cutLeft(rest.width * static_cast<float>(taken) / static_cast<float>(slots));
        slots -= taken;
        if (i > 0) drawBox({card.x, card.y, 1, card.height}, kRule, 0);
        ImGui::PushID(i);
        drawCard(frame, plots[i],
                 {card.x + px(14), card.y + px(8), card.width - px(14) - px(10), card.height - px(11)});
        ImGui::PopID();
    }
    ImGui::End();
}

}  // namespace jostle::app
