#include <fmt/format.h>
#include <implot.h>

#include <limits>
#include <numeric>

#include "app/viewer/ui/format.h"
#include "app/viewer/ui/panels.h"

namespace jostle::app {
namespace {

constexpr double kReadoutSeconds = 0.5;  ///< The figures are means over this long, so that they can be read.
constexpr double kShortestSpan = 2;      ///< Of the time axis [s].
constexpr std::string_view kStagesLabel = "Time in each stage";

struct Curve {
    std::vector<double> times, values;  ///< A value that is not a number breaks the line.
};

/// One point for each `bucket` seconds. Buckets are fixed in time, so the line does not flicker as it scrolls.
Curve curveOf(const History& history, std::size_t series, double from, double bucket) {
    std::vector<Sample> merged;
    for (const Sample& sample : history.samples()) {
        if (sample.time < from) continue;
        if (merged.empty() || sample.afterGap ||
            std::floor(sample.time / bucket) > std::floor(merged.back().time / bucket)) {
            merged.push_back(sample);
        } else {
            merged.back().merge(sample);
        }
    }
    Curve curve;
    for (const Sample& sample : merged) {
        if (sample.afterGap) {
            curve.times.push_back(sample.time);
            curve.values.push_back(std::numeric_limits<double>::quiet_NaN());
        }
        curve.times.push_back(sample.time);
        const double size = std::abs(sample.values[series]);
        curve.values.push_back(std::isnan(size) ? size : std::max(size, seriesTable()[series].floor));
    }
    return curve;
}

/// The smallest of 1, 2 or 5 times a power of ten that is at least `least`.
double roundStep(double least) {
    const double decade = std::pow(10.0, std::floor(std::log10(least)));
    for (const double factor : {1.0, 2.0, 5.0}) {
        if (factor * decade >= least) return factor * decade;
    }
    return 10 * decade;
}

void setTicks(ImAxis axis, const std::vector<double>& ticks, const std::function<std::string(double)>& label) {
    std::vector<std::string> texts(ticks.size());
    std::vector<const char*> labels(ticks.size());
    std::ranges::transform(ticks, texts.begin(), label);
    std::ranges::transform(texts, labels.begin(), &std::string::c_str);
    ImPlot::SetupAxisTicks(axis, ticks.data(), static_cast<int>(ticks.size()), labels.data());
}

std::vector<double> multiples(double step, double low, double high) {
    std::vector<double> ticks;
    for (auto i = static_cast<std::int64_t>(std::ceil(low / step)); static_cast<double>(i) * step <= high; ++i) {
        ticks.push_back(static_cast<double>(i) * step);
    }
    return ticks;
}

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
    if (series.floor == 0) {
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

/// The values under the pointer.
void drawCursor(const Snapshot& snapshot, std::size_t series) {
    const double time = ImPlot::GetPlotMousePos().x;
    drawBox({ImGui::GetMousePos().x, ImPlot::GetPlotPos().y, 1, ImPlot::GetPlotSize().y}, kFaintText, 0);
    if (!ImGui::BeginTooltip()) return;
    ImGui::PushTextWrapPos(px(300));
    drawText(reserve(px(160), px(16)), fmt::format("At {:.2f} s", time), kSmall, kDimText);
    for (const SolverKind solver : kSolvers) {
        const auto& samples = snapshot.history(solver).samples();
        const auto sample = std::ranges::lower_bound(samples, time, {}, &Sample::time);
        if (sample == samples.end() || sample->afterGap) continue;
        const Rect row = reserve(px(160), px(16));
        drawText(row, capitalized(name(solver)), kBody, solverColor(solver));
        drawText(row, quantity(sample->values[series], seriesTable()[series].unit), kBody, kText, 1);
    }
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
}

void drawCurves(const Snapshot& snapshot, std::size_t series, const Rect& area) {
    const double end = std::max(snapshot.time, kShortestSpan), start = std::max(end - History::kWindow, 0.0);
    const double bucket = std::exp2(std::ceil(std::log2((end - start) / area.width)));
    std::array<Curve, kSolvers.size()> curves;
    std::ranges::transform(kSolvers, curves.begin(),
                           [&](SolverKind solver) { return curveOf(snapshot.history(solver), series, start, bucket); });

    const ScopedFont font({12, false});
    ImGui::SetCursorScreenPos({area.x, area.y});
    if (!ImPlot::BeginPlot("##plot", {area.width, area.height}, ImPlotFlags_CanvasOnly | ImPlotFlags_NoFrame)) return;
    ImPlot::SetupAxes(nullptr, nullptr, ImPlotAxisFlags_NoHighlight | ImPlotAxisFlags_NoGridLines,
                      ImPlotAxisFlags_NoHighlight);
    ImPlot::SetupAxisLimits(ImAxis_X1, start, end, ImPlotCond_Always);
    const double inset = (end - start) * px(14) / area.width;
    setTicks(ImAxis_X1, multiples(roundStep((end - start) * px(48) / area.width), start, end - inset),
             [](double tick) { return fmt::format("{:g} s", tick); });
    setValueAxis(seriesTable()[series], curves, std::clamp<double>(std::floor(area.height / px(32)), 2, 6));
    for (std::size_t i = 0; i < curves.size(); ++i) {
        // The baseline's line is wider and lies beneath, so that both show where they agree.
        const float weight = (kSolvers[i] == SolverKind::Baseline ? 2.3F : 1.7F) * ImGui::GetStyle().FontScaleMain;
        ImPlot::SetNextLineStyle(ImGui::ColorConvertU32ToFloat4(solverColor(kSolvers[i])), weight);
        ImPlot::PlotLine(std::string(name(kSolvers[i])).c_str(), curves[i].times.data(), curves[i].values.data(),
                         static_cast<int>(curves[i].times.size()));
    }
    if (ImPlot::IsPlotHovered()) drawCursor(snapshot, series);
    ImPlot::EndPlot();
}

void drawReadouts(const Snapshot& snapshot, std::size_t series, Rect row) {
    for (const WorldSnapshot& world : snapshot.worlds) {
        const Sample recent = snapshot.history(world.solver).recent(kReadoutSeconds);
        const std::string text = quantity(recent.values[series], seriesTable()[series].unit);
        drawText(row.cutLeft(px(98)), text, kStrong, solverColor(world.solver));
    }
}

/// A row for each stage, with a bar and a figure for each running solver.
void drawStages(const Snapshot& snapshot, Rect area) {
    std::vector<Sample> recent;
    float longest = 1e-6F;
    for (const WorldSnapshot& world : snapshot.worlds) {
        recent.push_back(snapshot.history(world.solver).recent(kReadoutSeconds));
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

std::string_view labelOf(std::size_t plot) { return plot < kSeriesCount ? seriesTable()[plot].label : kStagesLabel; }

/// The title, which opens a menu of what else the plot can show.
void drawChooser(std::size_t& plot, Rect row) {
    row.width = std::min(row.width, textWidth(labelOf(plot), kStrong) + row.height);
    if (clickable("title", row)) ImGui::OpenPopup("choose");
    tooltip(
        plot < kSeriesCount ? seriesTable()[plot].help : "Wall time of each part of a step, over the last half second.",
        "Click to plot something else");
    drawIcon(Icon::Chevron, row.cutRight(row.height), ImGui::IsItemHovered() ? kText : kFaintText);
    drawText(row, labelOf(plot), kStrong, kText);
    if (!ImGui::BeginPopup("choose")) return;
    for (std::size_t i = 0; i <= kSeriesCount; ++i) {
        if (ImGui::Selectable(std::string(labelOf(i)).c_str(), i == plot)) plot = i;
    }
    ImGui::EndPopup();
}

}  // namespace

void drawPlots(const Frame& frame, const Rect& area) {
    beginPanel("plots", area, {0, 0});
    const int slots = std::clamp(static_cast<int>(area.width / px(236)), 1, static_cast<int>(frame.ui.plots.size()));
    Rect rest = area;
    for (int slot = 0; slot < slots; ++slot) {
        Rect card = rest.cutLeft(rest.width / static_cast<float>(slots - slot));
        if (slot > 0) drawBox({card.x, card.y, 1, card.height}, kRule, 0);
        card = {card.x + px(14), card.y + px(8), card.width - 2 * px(14), card.height - px(11)};
        std::size_t& plot = frame.ui.plots[slot];
        ImGui::PushID(slot);
        drawChooser(plot, frame.anchor(fmt::format("plot {}", slot), card.cutTop(px(20))));
        if (plot < kSeriesCount) {
            drawReadouts(frame.snapshot, plot, card.cutTop(px(20)));
            drawCurves(frame.snapshot, plot, card);
        } else {
            drawStages(frame.snapshot, card);
        }
        ImGui::PopID();
    }
    ImGui::End();
}

}  // namespace jostle::app
