#include <fmt/format.h>
#include <implot.h>

#include <limits>

#include "app/viewer/ui/format.h"
#include "app/viewer/ui/panels.h"
#include "app/viewer/ui/plot_parts.h"
#include "app/viewer/ui/robot_panel.h"
#include "app/viewer/ui/setting.h"

namespace jostle::app {
namespace {

void setValueAxis(const Series& series, std::span<const Curve> curves, double mostTicks) {
    const auto label = [&](double tick) { return quantity(tick, series.unit, true); };
    double low = std::numeric_limits<double>::max(), high = 0;
    for (const Curve& curve : curves) {
        for (const double value : curve.values) {
            if (!std::isfinite(value)) continue;
            low = std::min(low, value);
            high = std::max(high, value);
        }
    }
    if (!series.logarithmic) {
        const double step = roundStep(std::max(high / mostTicks, 1.0)),
                     top = step * std::max(std::ceil(high / step), 1.0);
        ImPlot::SetupAxisLimits(ImAxis_Y1, -0.04 * top, 1.04 * top, ImPlotCond_Always);
        setTicks(ImAxis_Y1, multiples(step, 0, top), label);
        return;
    }
    if (high == 0) std::tie(low, high) = std::pair{series.floor, 1e6 * series.floor};
    const double first = std::floor(std::log10(low) + 1e-6), last = std::max(std::ceil(std::log10(high)), first + 2);
    const double margin = 0.04 * (last - first);
    double step = std::ceil((last - first) / mostTicks);
    if (step == 2 && last - first >= 6) step = 3;  // On the SI prefixes.
    std::vector<double> ticks = multiples(step, first, last);
    for (double& tick : ticks) tick = std::pow(10.0, tick);
    ImPlot::SetupAxisScale(ImAxis_Y1, ImPlotScale_Log10);
    ImPlot::SetupAxisLimits(ImAxis_Y1, std::pow(10.0, first - margin), std::pow(10.0, last + margin),
                            ImPlotCond_Always);
    setTicks(ImAxis_Y1, ticks, label);
}

void drawValuesAt(const Snapshot& snapshot, Plot plot, double time) {
    for (const WorldSnapshot& world : snapshot.worlds) {
        const SolverKind solver = world.solver;
        const Sample* sample = world.history.at(time);
        if (sample == nullptr) continue;
        const Rect row = reserve(px(160), px(16));
        drawText(row, capitalized(name(solver)), kBody, solverColor(solver));
        drawText(row, quantity((*sample)[plot], seriesOf(plot).unit), kBody, kText, 1);
    }
}

void drawCurves(const Snapshot& snapshot, Plot plot, const Rect& area) {
    const auto size = [&](const Sample& sample) {
        return std::isnan(sample[plot]) ? sample[plot] : std::max<double>(std::abs(sample[plot]), seriesOf(plot).floor);
    };
    std::vector<Curve> curves;
    for (std::size_t i = 0; i < snapshot.worlds.size(); ++i)
        curves.push_back(curveOf(shownSamples(snapshot, i, area.width), size));

    const ScopedFont font(kAxisFont);
    if (!beginTimePlot(snapshot, area)) return;
    setValueAxis(seriesOf(plot), curves, std::clamp<double>(std::floor(area.height / px(32)), 2, 6));
    for (std::size_t i = 0; i < curves.size(); ++i) {
        // The baseline's line is wider and lies beneath, so that both show where they agree.
        plotCurve(curves[i], solverColor(snapshot.worlds[i].solver), i == 0 ? 2.3F : 1.7F);
    }
    drawCursor([&](double time) { drawValuesAt(snapshot, plot, time); });
    ImPlot::EndPlot();
}

void drawReadouts(const Snapshot& snapshot, Plot plot, Rect row) {
    for (const WorldSnapshot& world : snapshot.worlds) {
        const Sample recent = world.history.recent(kReadoutSeconds);
        drawText(row.cutLeft(px(98)), quantity(recent[plot], seriesOf(plot).unit), kStrong, solverColor(world.solver));
    }
}

/// A row for each stage, with a bar and a figure for each running solver.
void drawStages(const Snapshot& snapshot, Rect area) {
    std::vector<Sample> recent;
    float longest = 1e-6F;
    for (const WorldSnapshot& world : snapshot.worlds) {
        recent.push_back(world.history.recent(kReadoutSeconds));
        longest = std::max(longest, std::ranges::max(recent.back().stageMs));
    }
    area.cutTop(px(2));
    const float rowHeight = std::floor(area.height / kStageNames.size());
    const Font font{rowHeight < px(16) ? 12.0F : 13.0F, false};
    for (std::size_t stage = 0; stage < kStageNames.size(); ++stage) {
        Rect row = area.cutTop(rowHeight);
        drawText(row.cutLeft(px(84)), capitalized(kStageNames[stage]), font, kDimText);
        const float width = std::floor(row.width / static_cast<float>(recent.size()));
        for (std::size_t i = 0; i < recent.size(); ++i) {
            Rect cell = row.cutLeft(width);
            cell = {cell.x + px(4), cell.y + 1, cell.width - px(4), cell.height - 2};
            const float ms = recent[i].stageMs[stage];
            const ImU32 color = solverColor(snapshot.worlds[i].solver);
            drawBox(cell, withAlpha(color, 14), px(2));
            drawBox({cell.x, cell.y, std::round(cell.width * ms / longest), cell.height}, withAlpha(color, 120), px(2));
            cell.cutRight(px(4));
            drawText(cell, ms > 0 ? quantity(ms / 1000, "s") : "–", font, ms > 0 ? kText : kFaintText, 1);
        }
    }
}

Option describe(Plot plot) {
    if (plot == Plot::Ledger) plot = Plot::Unexplained;
    if (plot == Plot::Stages)
        return {"Time in each stage", "Wall time of each part of a step, over the last half second."};
    if (plot != Plot::Torques) return {seriesOf(plot).label, seriesOf(plot).help};
    return {"Torques against limits",
            "Each motor's torque or force, as a share of its limit. The red lines are the limits, and the figure is "
            "the highest share."};
}

bool hasSomethingToShow(Plot plot, const Snapshot& snapshot) {
    const Model& model = *snapshot.scene->model;
    if (plot == Plot::Torques)
        return std::ranges::any_of(model.robots, [](const auto& robot) { return !robot->joints.empty(); });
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

/// The title, cut from the left of `row`. It opens a menu of what else the plot can show.
void drawChooser(const Frame& frame, Plot& plot, Rect& row) {
    const auto [label, help] = describe(plot);
    Rect title = row.cutLeft(std::min(row.width, textWidth(label, kStrong) + row.height));
    if (clickable("title", frame.anchor(fmt::format("plot {}", label), title))) ImGui::OpenPopup("choose");
    tooltip(help, "Click to plot something else");
    drawIcon(Icon::Chevron, title.cutRight(title.height), ImGui::IsItemHovered() ? kText : kFaintText);
    drawText(title, label, kStrong, kText);
    if (!ImGui::BeginPopup("choose")) return;
    for (int i = 0; i <= static_cast<int>(Plot::Stages); ++i) {
        const auto other = static_cast<Plot>(i);
        if (hasSomethingToShow(other, frame.snapshot) &&
            ImGui::Selectable(std::string(describe(other).label).c_str(), other == plot))
            plot = other;
    }
    ImGui::EndPopup();
}

void drawCard(const Frame& frame, Plot& plot, Rect card) {
    if (plot == Plot::Ledger) plot = Plot::Unexplained;
    Rect title = card.cutTop(px(20));
    drawChooser(frame, plot, title);
    if (!hasSomethingToShow(plot, frame.snapshot)) {
        drawText(card, "Not in this scene.", kSmall, kFaintText, 0.5F);
    } else if (plot == Plot::Torques) {
        drawTorquePlots(frame, title, card);
    } else if (plot == Plot::Stages) {
        drawStages(frame.snapshot, card);
    } else {
        drawReadouts(frame.snapshot, plot, card.cutTop(px(20)));
        drawCurves(frame.snapshot, plot, card);
    }
}

}  // namespace

void drawPlots(const Frame& frame, const Rect& area) {
    beginPanel("plots", area, {0, 0});
    auto& plots = frame.ui.plots[static_cast<std::size_t>(subjectOf(*frame.snapshot.scene->model))];
    int slots = std::clamp(static_cast<int>(area.width / px(236)), 1, static_cast<int>(plots.size()));
    Rect rest = area;
    for (int i = 0; slots > 0; ++i) {
        const int taken = plots[i] == Plot::Torques ? std::min(slots, 2) : 1;
        const Rect card = rest.cutLeft(rest.width * static_cast<float>(taken) / static_cast<float>(slots));
        slots -= taken;
        if (i > 0) drawBox({card.x, card.y, 1, card.height}, kRule, 0);
        ImGui::PushID(i);
        drawCard(frame, plots[i], {card.x + px(14), card.y + px(8), card.width - 2 * px(14), card.height - px(11)});
        ImGui::PopID();
    }
    ImGui::End();
}

}  // namespace jostle::app
