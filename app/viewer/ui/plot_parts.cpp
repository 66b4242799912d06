#include "app/viewer/ui/plot_parts.h"

#include <fmt/format.h>
#include <implot.h>

#include "app/viewer/ui/format.h"

namespace jostle::app {
namespace {

constexpr double kReadoutSeconds = 0.5;
constexpr float kLeastPairWidth = 330;  ///< For a plot of each branch, in design units.

void setTicks(int axis, const std::vector<double>& ticks, const std::function<std::string(double)>& label) {
    std::vector<std::string> texts(ticks.size());
    std::vector<const char*> labels(ticks.size());
    std::ranges::transform(ticks, texts.begin(), label);
    std::ranges::transform(texts, labels.begin(), &std::string::c_str);
    if (ticks.empty()) ImPlot::SetupAxisFormat(axis, "");
    if (!ticks.empty()) ImPlot::SetupAxisTicks(axis, ticks.data(), static_cast<int>(ticks.size()), labels.data());
}

/// Returns the ticks.
std::vector<double> setLinearAxis(double low, double high, const Scale& scale, double mostTicks) {
    low = scale.reach ? -*scale.reach : std::min(low, 0.0);
    high = scale.reach.value_or(std::max(high, 0.0));
    if (high - low < scale.floor) high = low + scale.floor;
    const double step = std::max(roundStep((high - low) / mostTicks), scale.unit.empty() ? 1 : 0.0);
    // A curve that dips a little below zero does not get a whole step for that.
    const double bottom = low > -0.25 * step ? low : step * std::floor(low / step), top = step * std::ceil(high / step);
    const double margin = 0.04 * (top - bottom);
    ImPlot::SetupAxisLimits(ImAxis_Y1, bottom - margin, top + margin, ImPlotCond_Always);
    return multiples(step, bottom, top);
}

std::vector<double> setLogarithmicAxis(double low, double high, const Scale& scale, double mostTicks) {
    if (low > high) std::tie(low, high) = std::pair{scale.floor, 1e6 * scale.floor};
    const double first = std::floor(std::log10(low) + 1e-6), last = std::max(std::ceil(std::log10(high)), first + 2);
    const double margin = 0.04 * (last - first);
    double step = std::ceil((last - first) / mostTicks);
    if (step == 2 && last - first >= 6) step = 3;  // On the SI prefixes.
    std::vector<double> ticks = multiples(step, first, last);
    for (double& tick : ticks) tick = std::pow(10.0, tick);
    ImPlot::SetupAxisScale(ImAxis_Y1, ImPlotScale_Log10);
    ImPlot::SetupAxisLimits(ImAxis_Y1, std::pow(10.0, first - margin), std::pow(10.0, last + margin),
                            ImPlotCond_Always);
    return ticks;
}

/// Fits the value axis to the curves, which on a logarithmic one become magnitudes.
void setValueAxis(std::span<Curve> curves, const Scale& scale, float height) {
    double low = HUGE_VAL, high = -HUGE_VAL;
    for (Curve& curve : curves) {
        for (double& value : curve.values) {
            if (!std::isfinite(value)) {
                value = NAN;
                continue;
            }
            if (scale.logarithmic) value = std::max(std::abs(value), scale.floor);
            low = std::min(low, value);
            high = std::max(high, value);
        }
    }
    const double most = std::clamp<double>(std::floor(height / px(32)), 2, 6);
    setTicks(ImAxis_Y1, (scale.logarithmic ? setLogarithmicAxis : setLinearAxis)(low, high, scale, most),
             [&](double tick) { return quantity(tick, scale.unit, true); });
}

std::vector<ChangeMark> settingsChangedIn(const Snapshot& snapshot, const TimeSpan& span) {
    std::vector<ChangeMark> marks = changesIn(snapshot, span);
    std::erase_if(marks, [](const ChangeMark& mark) { return !mark.change->setting; });
    return marks;
}

/// A flag at each change of setting, a veil over what lies after the present frame, and a line at that.
void drawMarks(const Frame& frame, const TimeSpan& span, const Rect& box) {
    float last = -1;
    for (const ChangeMark& mark : settingsChangedIn(frame.snapshot, span)) {
        const float x = std::round(span.xOf(mark.change->time, box));
        if (std::exchange(last, x) == x) continue;
        drawBox({x, box.y, 1, box.height}, withAlpha(kDimText, 70), 0);
        drawBox({x - px(2), box.y - px(4), 2 * px(2) + 1, 2 * px(2) + 1}, kDimText, 0);
    }
    const double now = frame.snapshot.time;
    const float x = std::clamp(std::round(span.xOf(now, box)), box.x, box.right());
    if (now < frame.snapshot.timeline.lastTime)
        drawBox({x, box.y, box.right() - x, box.height}, withAlpha(kPanel, 120), 0);
    if (span.holds(now)) drawBox({x, box.y, 1, box.height}, withAlpha(kText, 190), 0);
}

}  // namespace

CurveBuilder::CurveBuilder(const TimeSpan& span, float width, float weight)
    : grain_(std::exp2(std::ceil(std::log2(span.length() / std::max(width, 1.0F))))), weight_(weight) {}

void CurveBuilder::add(double time, Extremes values, ImU32 color) {
    const bool otherColor = curves_.empty() || curves_.back().color != color;
    if (pixel_ && (otherColor || std::floor(time / grain_) != std::floor(pixel_->first.time / grain_))) closePixel();
    if (otherColor) {
        Curve next{.times = {}, .values = {}, .color = color, .weight = weight_};
        if (!curves_.empty()) {
            next.times = {curves_.back().times.back()};
            next.values = {curves_.back().values.back()};
        }
        curves_.push_back(std::move(next));
    }
    const Point low{time, values.low}, high{time, values.high};
    if (!pixel_ || std::isnan(pixel_->first.value)) pixel_ = {low, high};
    if (low.value < pixel_->first.value) pixel_->first = low;
    if (high.value > pixel_->second.value) pixel_->second = high;
}

void CurveBuilder::closePixel() {
    if (!pixel_) return;
    auto [first, second] = *pixel_;
    pixel_.reset();
    Curve& curve = curves_.back();
    // Both may come from one merged sample, which does not know their order. The nearer goes first.
    const bool falling = !curve.values.empty() && 2 * curve.values.back() > first.value + second.value;
    if (second.time < first.time || (second.time == first.time && falling)) std::swap(first, second);
    curve.times.push_back(first.time);
    curve.values.push_back(first.value);
    if (first.value == second.value || std::isnan(first.value)) return;
    curve.times.push_back(second.time);
    curve.values.push_back(second.value);
}

void CurveBuilder::finish(std::vector<Curve>& curves) {
    closePixel();
    std::ranges::move(curves_, std::back_inserter(curves));
    curves_.clear();
}

bool isLogarithmic(const UiState& ui, Plot plot) {
    const bool usually = plot < Plot::Torques ? seriesOf(plot).logarithmic : plot == Plot::Separation;
    return usually != ui.otherScale[static_cast<std::size_t>(plot)];
}

std::vector<const Sample*> shownSamples(const Frame& frame, std::size_t branch, float width) {
    const TimeSpan span = shownSpan(frame);
    return frame.snapshot.worlds[branch].history.outline(span.from - frame.settings.dt, span.to,
                                                         2 * span.length() / width);
}

Sample presentSample(const Frame& frame, std::size_t branch) {
    const WorldSnapshot& world = frame.snapshot.worlds[branch];
    const Sample* present = frame.settings.paused ? world.history.at(world.time) : nullptr;
    return present != nullptr ? *present : world.history.between(world.time - kReadoutSeconds, world.time);
}

void drawTimePlot(const Frame& frame, const Rect& area, std::vector<Curve> curves, const Scale& scale,
                  const std::function<void(double time)>& rows) {
    const ScopedFont font(kAxisFont);
    const TimeSpan span = shownSpan(frame);
    ImGui::SetCursorScreenPos({area.x, area.y});
    if (!ImPlot::BeginPlot("##plot", {area.width, area.height},
                           ImPlotFlags_CanvasOnly | ImPlotFlags_NoFrame | ImPlotFlags_NoInputs))
        return;
    ImPlot::SetupAxes(nullptr, nullptr, ImPlotAxisFlags_NoHighlight | ImPlotAxisFlags_NoGridLines,
                      ImPlotAxisFlags_NoHighlight);
    ImPlot::SetupAxisLimits(ImAxis_X1, span.from, span.to, ImPlotCond_Always);
    const float length = std::max(area.width - px(44), 1.0F);  // About; the value axis takes the rest.
    std::vector<double> ticks = timeTicks(span, length, kAxisFont);
    std::erase_if(ticks, [&](double tick) {
        return 2 * length * (span.to - tick) / span.length() < textWidth(tickLabel(tick), kAxisFont);
    });
    setTicks(ImAxis_X1, ticks, tickLabel);
    setValueAxis(curves, scale, area.height);
    const bool stepsShow = length * frame.settings.dt / span.length() > px(7);
    for (const Curve& curve : curves) {
        const ImVec4 color = ImGui::ColorConvertU32ToFloat4(curve.color);
        ImPlot::SetNextLineStyle(color, curve.weight * ImGui::GetStyle().FontScaleMain);
        if (stepsShow) ImPlot::SetNextMarkerStyle(ImPlotMarker_Circle, px(curve.weight), color, 0);
        ImPlot::PlotLine("##curve", curve.times.data(), curve.values.data(), static_cast<int>(curve.times.size()));
    }
    const Rect box{ImPlot::GetPlotPos().x, ImPlot::GetPlotPos().y, ImPlot::GetPlotSize().x, ImPlot::GetPlotSize().y};
    ImPlot::EndPlot();

    drawMarks(frame, span, frame.anchor("plot area", box));
    const auto time = takeTimeMouse(frame, box);
    if (!time) return;
    drawBox({ImGui::GetMousePos().x, box.y, 1, box.height}, kFaintText, 0);
    if (!ImGui::BeginTooltip()) return;
    drawText(reserve(px(160), px(16)), "At " + timeText(*time, frame.snapshot), kSmall, kDimText);
    rows(*time - frame.settings.dt / 2);  // A step's figures are drawn at its end.
    const double near = px(4) * span.length() / box.width;
    listChanges(frame.snapshot, settingsChangedIn(frame.snapshot, {*time - near, *time + near}));
    ImGui::EndTooltip();
}

void drawValueRow(std::string_view label, ImU32 color, const std::string& value) {
    const Rect row = reserve(px(200), px(16));
    drawText(row, label, kBody, color);
    drawText(row, value, kBody, kText, 1);
}

void forEachBranchPlot(const Frame& frame, Rect area, const std::function<void(std::size_t, Rect)>& draw) {
    if (frame.snapshot.worlds.size() == 1 || area.width < px(kLeastPairWidth)) {
        draw(frame.focus(), area);
        return;
    }
    const float width = (area.width - px(12)) / 2;
    for (const std::size_t branch : {0, 1}) {
        ImGui::PushID(static_cast<int>(branch));
        draw(branch, branch == 0 ? area.cutLeft(width) : area.cutRight(width));
        ImGui::PopID();
    }
}

}  // namespace jostle::app
