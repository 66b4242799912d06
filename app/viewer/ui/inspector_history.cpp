#include "app/viewer/ui/branches.h"
#include "app/viewer/ui/format.h"
#include "app/viewer/ui/inspector.h"
#include "app/viewer/ui/plot_parts.h"

namespace jostle::app {
namespace {

constexpr float kPlotHeight = 92;
constexpr unsigned kFaintAlpha = 110;

/// Returns the one that is chosen. The window remembers it for each kind of thing.
const HistoryChart& chooseChart(const Frame& frame, std::span<const HistoryChart> charts) {
    int& chosen = *ImGui::GetStateStorage()->GetIntRef(ImGui::GetID("chart"));
    chosen = std::min(chosen, static_cast<int>(charts.size()) - 1);
    const auto widthOf = [](const HistoryChart& chart) { return std::round(textWidth(chart.name, kAxisFont)) + px(9); };
    float width = 0;
    for (const HistoryChart& chart : charts) width += widthOf(chart);
    Rect row = heading("History", kDimText, width);
    for (int i = 0; i < std::ssize(charts); ++i) {
        const Rect box = frame.anchor("chart " + std::string(charts[i].name), row.cutLeft(widthOf(charts[i])));
        if (clickable(charts[i].name, box)) chosen = i;
        const bool lit = i == chosen || ImGui::IsItemHovered();
        if (lit) drawBox(box, i == chosen ? kChosen : kControl, px(4));
        drawText(box, charts[i].name, kAxisFont, lit ? kText : kDimText, 0.5F);
    }
    return charts[chosen];
}

void drawKey(const HistoryChart& chart) {
    Rect row = reserve(0, px(15));
    const auto entry = [&](const HistoryChart::Line& line, ImU32 color) {
        const Rect dash = row.cutLeft(px(16));
        drawBox({dash.x, dash.y + dash.height / 2, px(12), px(2)}, color, 0);
        drawText(row.cutLeft(textWidth(line.label, kAxisFont) + px(10)), line.label, kAxisFont, kFaintText);
    };
    entry(chart.line, kText);
    if (chart.faint) entry(*chart.faint, withAlpha(kText, kFaintAlpha));
}

/// Alone, a contact's line has the colour of its state.
ImU32 colorOf(const Frame& frame, std::size_t branch, const Followed& followed, const FollowedSample& sample) {
    const float state = figureOf(sample, ContactFigure::State);
    if (frame.snapshot.worlds.size() > 1 || !std::holds_alternative<ContactKey>(followed))
        return branchColor(frame.snapshot, branch);
    return stateColor(std::isnan(state) ? ContactState::Open : static_cast<ContactState>(static_cast<int>(state)));
}

std::vector<Curve> curvesOf(const Frame& frame, const Followed& followed, const HistoryChart& chart, float width) {
    const TimeSpan span = shownSpan(frame);
    std::vector<Curve> faintCurves, curves;
    for (std::size_t branch = 0; branch < frame.snapshot.worlds.size(); ++branch) {
        const auto& trace = frame.snapshot.worlds[branch].trace;
        const ImU32 faintColor =
            withAlpha(frame.snapshot.worlds.size() > 1 ? branchColor(frame.snapshot, branch) : kText, kFaintAlpha);
        CurveBuilder line(span, width, 1.6F), faint(span, width, 1.2F);
        const double dt = frame.settings.dt;
        for (std::size_t i = trace.countWhile([&](const FollowedSample& s) { return s.time < span.from - dt; });
             i < trace.size() && trace[i].time <= span.to + dt; ++i) {
            const FollowedSample& sample = trace[i];
            const auto valueOf = [&](const HistoryChart::Line& of) {
                return Extremes{sample.values[of.figure], sample.values[of.figure]};
            };
            line.add(sample.time, valueOf(chart.line), colorOf(frame, branch, followed, sample));
            if (chart.faint) faint.add(sample.time, valueOf(*chart.faint), faintColor);
        }
        line.finish(curves);
        faint.finish(faintCurves);
    }
    std::ranges::move(curves, std::back_inserter(faintCurves));
    return faintCurves;
}

void listValues(const Frame& frame, const HistoryChart& chart, double time) {
    for (std::size_t branch = 0; branch < frame.snapshot.worlds.size(); ++branch) {
        const auto& trace = frame.snapshot.worlds[branch].trace;
        const std::size_t place = trace.countWhile([&](const FollowedSample& sample) { return sample.time < time; });
        if (place == trace.size()) continue;
        const auto row = [&](const HistoryChart::Line& line) {
            drawValueRow(line.label, branchColor(frame.snapshot, branch),
                         quantity(trace[place].values[line.figure], chart.unit));
        };
        row(chart.line);
        if (chart.faint) row(*chart.faint);
    }
}

/// A trace begins some seconds before its subject was chosen, which in a long run is a sliver of the timeline. So the
/// plot leaves out the time before it, and after it. It stands still while the pointer scrubs.
TimeZoom zoomOnTrace(const Frame& frame) {
    ImGuiStorage& kept = *ImGui::GetStateStorage();
    const ImGuiID start = ImGui::GetID("start"), length = ImGui::GetID("length");
    const auto& trace = frame.world().trace;
    if (!frame.ui.scrubbing) {
        TimeSpan span = shownSpan(frame);
        constexpr double kLeastLength = 2;  // [s]
        if (!trace.empty() && span.length() > kLeastLength) {
            span.from = std::clamp(trace[0].time, span.from, span.to - kLeastLength);
            span.to =
                std::clamp(trace.back().time, span.from + kLeastLength, std::max(span.to, span.from + kLeastLength));
        }
        kept.SetFloat(start, static_cast<float>(span.from));
        kept.SetFloat(length, static_cast<float>(span.length()));
    }
    return {kept.GetFloat(start), kept.GetFloat(length)};
}

}  // namespace

void drawHistory(const Frame& frame, const Followed& followed, std::span<const HistoryChart> charts) {
    ImGui::PushID("history");
    ImGui::PushID(static_cast<int>(followed.index()));
    const HistoryChart& chart = chooseChart(frame, charts);
    drawKey(chart);
    const Rect area = frame.anchor("history", reserve(0, px(kPlotHeight)));

    const TimeZoom own = zoomOnTrace(frame), shared = std::exchange(frame.ui.zoom, own);
    const bool arrived = frame.snapshot.settings.followed == followed;  // Or else the trace is of the last subject.
    const auto plotArea = frame.anchors.extract("plot area");
    drawTimePlot(frame, area, arrived ? curvesOf(frame, followed, chart, area.width) : std::vector<Curve>(),
                 {chart.unit, chart.logarithmic, chart.floor}, [&](double time) {
                     if (arrived) listValues(frame, chart, time);
                 });
    if (plotArea) frame.anchors["plot area"] = plotArea.mapped();
    const bool userZoomed = frame.ui.zoom.start != own.start || frame.ui.zoom.length != own.length;
    if (!userZoomed) frame.ui.zoom = shared;

    ImGui::SetCursorScreenPos({area.x, area.bottom()});
    reserve(0, 0);
    ImGui::PopID();
    ImGui::PopID();
}

}  // namespace jostle::app
