#include <fmt/format.h>

#include "app/viewer/ui/branches.h"
#include "app/viewer/ui/format.h"
#include "app/viewer/ui/joint_panel.h"
#include "app/viewer/ui/plot_parts.h"
#include "app/viewer/ui/robot_panel.h"

namespace jostle::app {
namespace {

/// A joint whose motor has a limit.
struct Line {
    int joint = 0;
    std::size_t effort = 0;  ///< Its place in Sample::efforts.
    std::string name;
    ImU32 color = 0;

    /// [%]
    [[nodiscard]] double in(const Sample& sample) const {
        return effort < sample.efforts.size() ? 100 * sample.efforts[effort] : std::nan("");
    }
};

std::vector<Line> linesOf(const Frame& frame) {
    const Model& model = *frame.snapshot.scene->model;
    const Robot& robot = *model.robots[frame.ui.robot];
    std::size_t first = 0;
    for (const auto& earlier : std::span(model.robots).first(frame.ui.robot)) first += earlier->joints.size();
    const std::vector<std::string> names = shortJointNames(model, robot);
    std::vector<Line> lines;
    for (std::size_t place = 0; place < names.size(); ++place) {
        const int joint = robot.joints[place];
        if (std::isfinite(frame.driveOf(joint).motor.maxEffort) && !followsAnother(model.joints[joint])) {
            lines.push_back({joint, first + place, names[place], jointColor(place)});
        }
    }
    return lines;
}

/// Where the names do not fit, the Robot tab and the tooltip tell the colours.
void drawLegend(std::span<const Line> lines, Rect row) {
    const auto labelOf = [](const Line& line) {
        const std::size_t number = line.name.find_last_not_of("0123456789") + 1;
        return line.name.starts_with("joint") && number < line.name.size() ? line.name.substr(number) : line.name;
    };
    float width = 0;
    for (const Line& line : lines) width += textWidth(labelOf(line), kSmall) + px(20);
    if (width > row.width) return;
    row.cutLeft(row.width - width);
    for (const Line& line : lines) {
        Rect cell = row.cutLeft(textWidth(labelOf(line), kSmall) + px(20));
        drawBox({cell.x + px(8), cell.y + px(9), px(9), px(3)}, line.color, 1);
        drawText(cell, labelOf(line), kSmall, kDimText, 1);
    }
}

void drawHighest(const Sample& recent, std::span<const Line> lines, ImU32 color, Rect row) {
    const auto size = [&](const Line& line) { return std::fmax(std::abs(line.in(recent)), -1.0); };
    const Line& highest = *std::ranges::max_element(lines, {}, size);
    const std::string text = size(highest) < 0 ? "–" : fmt::format("{:.0f} %", size(highest));
    drawText(row.cutLeft(textWidth(text, kStrong) + px(6)), text, kStrong, color);
    if (size(highest) >= 0) drawName(row, "at " + highest.name, kSmall, kDimText);
}

void drawValues(const Frame& frame, std::size_t branch, const Sample& sample, std::span<const Line> lines) {
    const Model& model = *frame.snapshot.worlds[branch].model;
    for (const Line& line : lines) {
        const double limit = model.joints[line.joint].drive.motor.maxEffort;
        const std::string_view unit = unitsOf(model.joints[line.joint].type).effort;
        Rect row = reserve(px(290), px(14));
        drawText(row.cutRight(px(84)), "of " + quantity(limit, unit, true), kSmall, kDimText, 1);
        drawText(row.cutRight(px(80)),
                 std::isnan(line.in(sample)) ? "–" : fmt::format("{:.2f} {}", line.in(sample) / 100 * limit, unit),
                 kSmall, kText, 1);
        drawName(row, line.name, kSmall, line.color);
    }
}

void drawLines(const Frame& frame, std::size_t branch, std::span<const Line> lines, const Rect& area) {
    const TimeSpan span = shownSpan(frame);
    const bool logarithmic = isLogarithmic(frame.ui, Plot::Torques);
    std::vector<Curve> curves;
    for (const double limit : {-100, 100})
        curves.push_back(
            {{span.from - span.length(), span.to + span.length()}, {limit, limit}, withAlpha(kError, 200), 1.2F});
    const std::vector<const Sample*> samples = shownSamples(frame, branch, area.width);
    for (const Line& line : lines) {
        CurveBuilder builder(span, area.width, 1.3F);
        for (const Sample* sample : samples) {
            const auto share = static_cast<float>(line.in(*sample));
            builder.add(sample->time, {share, share}, line.color);
        }
        builder.finish(curves);
    }
    drawTimePlot(frame, area, std::move(curves), {"%", logarithmic, 0.1, 100}, [&](double time) {
        if (const Sample* sample = frame.snapshot.worlds[branch].history.at(time))
            drawValues(frame, branch, *sample, lines);
    });
}

}  // namespace

void drawTorquePlots(const Frame& frame, Rect legend, Rect area) {
    const std::vector<Line> lines = linesOf(frame);
    if (lines.empty()) {
        drawText(area, "No motor of this robot has a limit.", kSmall, kFaintText, 0.5F);
        return;
    }
    drawLegend(lines, legend);
    forEachBranchPlot(frame, area, [&](std::size_t branch, Rect part) {
        drawHighest(presentSample(frame, branch), lines, branchColor(frame.snapshot, branch), part.cutTop(px(20)));
        drawLines(frame, branch, lines, part);
    });
}

}  // namespace jostle::app
