#include "app/viewer/ui/plot_parts.h"

#include <fmt/format.h>
#include <implot.h>

namespace jostle::app {
namespace {

constexpr double kShortestSpan = 2;  ///< Of the time axis [s].

std::pair<double, double> timeSpan(const Snapshot& snapshot) {
    const double end = std::max(snapshot.time, kShortestSpan);
    return {std::max(end - 20, 0.0), end};
}

}  // namespace

std::vector<Sample> shownSamples(const Snapshot& snapshot, std::size_t branch, float width) {
    // Buckets are fixed in time, so a line does not flicker as it scrolls.
    const auto [start, end] = timeSpan(snapshot);
    std::vector<Sample> merged;
    for (const Sample* sample : snapshot.worlds[branch].history.outline(start, end, (end - start) / width))
        merged.push_back(*sample);
    return merged;
}

Curve curveOf(std::span<const Sample> samples, const std::function<double(const Sample&)>& read) {
    Curve curve;
    for (const Sample& sample : samples) {
        curve.times.push_back(sample.time);
        curve.values.push_back(read(sample));
    }
    return curve;
}

bool beginTimePlot(const Snapshot& snapshot, const Rect& area) {
    const auto [start, end] = timeSpan(snapshot);
    ImGui::SetCursorScreenPos({area.x, area.y});
    if (!ImPlot::BeginPlot("##plot", {area.width, area.height}, ImPlotFlags_CanvasOnly | ImPlotFlags_NoFrame))
        return false;
    ImPlot::SetupAxes(nullptr, nullptr, ImPlotAxisFlags_NoHighlight | ImPlotAxisFlags_NoGridLines,
                      ImPlotAxisFlags_NoHighlight);
    ImPlot::SetupAxisLimits(ImAxis_X1, start, end, ImPlotCond_Always);
    const double inset = (end - start) * px(14) / area.width;
    setTicks(ImAxis_X1, multiples(roundStep((end - start) * px(48) / area.width), start, end - inset),
             [](double tick) { return fmt::format("{:g} s", tick); });
    return true;
}

double roundStep(double least) {
    const double decade = std::pow(10.0, std::floor(std::log10(least)));
    for (const double factor : {1.0, 2.0, 5.0}) {
        if (factor * decade >= least) return factor * decade;
    }
    return 10 * decade;
}

void setTicks(int axis, const std::vector<double>& ticks, const std::function<std::string(double)>& label) {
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

void plotCurve(const Curve& curve, ImU32 color, float weight) {
    ImPlot::SetNextLineStyle(ImGui::ColorConvertU32ToFloat4(color), weight * ImGui::GetStyle().FontScaleMain);
    ImPlot::PlotLine("##curve", curve.times.data(), curve.values.data(), static_cast<int>(curve.times.size()));
}

void drawCursor(const std::function<void(double time)>& rows) {
    if (!ImPlot::IsPlotHovered()) return;
    const double time = ImPlot::GetPlotMousePos().x;
    drawBox({ImGui::GetMousePos().x, ImPlot::GetPlotPos().y, 1, ImPlot::GetPlotSize().y}, kFaintText, 0);
    if (!ImGui::BeginTooltip()) return;
    drawText(reserve(px(160), px(16)), fmt::format("At {:.2f} s", time), kSmall, kDimText);
    rows(time);
    ImGui::EndTooltip();
}

}  // namespace jostle::app
