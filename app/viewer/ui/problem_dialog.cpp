#include "app/viewer/ui/problem_dialog.h"

#include <fmt/format.h>
#include <implot.h>

#include "app/viewer/ui/exporter_dialog.h"
#include "app/viewer/ui/format.h"
#include "app/viewer/ui/plot_parts.h"
#include "app/viewer/ui/setting.h"
#include "app/viewer/ui/table.h"
#include "engine/io/fclib/fclib.h"

namespace jostle::app {
namespace {

constexpr double kSecondsForEach = 5;  ///< Of processor time.
constexpr double kTolerance = exact::Settings::kUsualTolerance, kLeastShown = 1e-16;
constexpr float kMethodRow = 22;

/// By exact::Method. They stay apart under colour blindness.
constexpr std::array kMethodColors{hexColor(0xC9CFD9), hexColor(0xF5A032), hexColor(0x56B4F0), hexColor(0xD893C0),
                                   hexColor(0x1F9E73)};

int formatPower(double tick, char* text, int size, void* /*data*/) {
    const char* end = fmt::format_to_n(text, size - 1, "1e{}", std::lround(std::log10(tick))).out;
    text[end - text] = '\0';
    return static_cast<int>(end - text);
}

int formatAlong(double tick, char* text, int size, void* againstTime) {
    const std::string label =
        *static_cast<const bool*>(againstTime) ? quantity(tick, "s", true) : count(std::lround(tick));
    text[label.copy(text, size - 1)] = '\0';
    return static_cast<int>(std::min<std::size_t>(label.size(), size - 1));
}

/// Limits a logarithmic axis to whole decades round the values, with a tick on every so many.
void setUpAxis(ImAxis axis, double low, double high) {
    const double first = std::floor(std::log10(low)), last = std::max(std::ceil(std::log10(high)), first + 1);
    std::vector<double> ticks = multiples(last - first > 8 ? 2 : 1, first, last);
    for (double& tick : ticks) tick = std::pow(10.0, tick);
    const double margin = 0.03 * (last - first);
    ImPlot::SetupAxisScale(axis, ImPlotScale_Log10);
    ImPlot::SetupAxisLimits(axis, std::pow(10.0, first - margin), std::pow(10.0, last + margin), ImPlotCond_Always);
    ImPlot::SetupAxisTicks(axis, ticks.data(), static_cast<int>(ticks.size()));
}

void drawCurves(std::span<const exact::Solution> solutions, const Rect& area, bool againstTime) {
    std::vector<std::vector<double>> along(solutions.size()), errors(solutions.size());
    double left = againstTime ? 1e-3 : 1, right = 10 * left, low = kTolerance, high = 10 * kTolerance;
    for (std::size_t i = 0; i < solutions.size(); ++i) {
        for (const exact::CurvePoint& point : solutions[i].curve) {
            if (point.iteration == 0 || !std::isfinite(point.error)) continue;
            const double x = along[i].emplace_back(againstTime ? std::max(point.seconds, 1e-6) : point.iteration);
            const double y = errors[i].emplace_back(std::clamp(point.error, kLeastShown, 1 / kLeastShown));
            std::tie(left, right, low, high) =
                std::tuple(std::min(left, x), std::max(right, x), std::min(low, y), std::max(high, y));
        }
    }
    const ScopedFont font(kSmall);
    ImGui::SetCursorScreenPos({area.x, area.y});
    if (!ImPlot::BeginPlot("##methods", {area.width, area.height},
                           ImPlotFlags_CanvasOnly | ImPlotFlags_NoFrame | ImPlotFlags_NoInputs)) {
        return;
    }
    ImPlot::SetupAxes(nullptr, nullptr, ImPlotAxisFlags_NoHighlight, ImPlotAxisFlags_NoHighlight);
    ImPlot::SetupAxisFormat(ImAxis_X1, formatAlong, &againstTime);
    ImPlot::SetupAxisFormat(ImAxis_Y1, formatPower);
    setUpAxis(ImAxis_X1, left, right);
    setUpAxis(ImAxis_Y1, low, high);
    ImPlot::SetNextLineStyle(ImGui::ColorConvertU32ToFloat4(kFaintText), px(1.5F));
    ImPlot::PlotInfLines("##tolerance", &kTolerance, 1, ImPlotInfLinesFlags_Horizontal);
    for (std::size_t i = 0; i < solutions.size(); ++i) {
        const ImVec4 color = ImGui::ColorConvertU32ToFloat4(kMethodColors[i]);
        const auto size = static_cast<int>(along[i].size());
        if (size == 0) continue;
        // The chain begins as the interior point does, so it lies under that, and wider.
        ImPlot::SetNextLineStyle(color, px(i == 0 ? 3.6F : 1.6F));
        ImPlot::PlotLine("##curve", along[i].data(), errors[i].data(), size);
        ImPlot::SetNextMarkerStyle(ImPlotMarker_Circle, px(i == 0 ? 4.5F : 3), color, 0, color);
        ImPlot::PlotScatter("##end", &along[i].back(), &errors[i].back(), 1);
    }
    ImPlot::EndPlot();
}

void drawRow(const std::array<std::string, 5>& cells, Font font, ImU32 first, ImU32 middle, ImU32 last) {
    Rect row = reserve(0, px(kMethodRow));
    const float width = row.width / 5;
    for (std::size_t i = 0; i < cells.size(); ++i) {
        drawText(row.cutLeft(width), cells[i], font, i == 0 ? first : i == 4 ? last : middle, i == 0 ? 0.0F : 1.0F);
    }
}

void drawMethods(const ProblemStudy& study) {
    drawRow({"Method", "Iterations", "Processor time", "Least error", ""}, kSmall, kDimText, kDimText, kDimText);
    for (std::size_t i = 0; i < exact::kMethodNames.size(); ++i) {
        const std::string method(exact::kMethodNames[i]);
        if (i >= study.solutions.size()) {
            drawRow({method, "", "", "", i == study.solutions.size() ? "solving…" : "waiting"}, kCell, kMethodColors[i],
                    kText, kFaintText);
            continue;
        }
        const exact::Solution& solution = study.solutions[i];
        constexpr std::array kEndings{"converged", "gave up", "out of time"};
        drawRow({method, count(solution.iterations), quantity(solution.seconds, "s"),
                 fmt::format("{:.1e}", solution.error), kEndings[static_cast<std::size_t>(solution.ending)]},
                kCell, kMethodColors[i], kText, solution.converged() ? kGood : kWarning);
    }
}

}  // namespace

ProblemDialog::ProblemDialog(std::string path)
    : path_(std::move(path)), job_([this](const Cancelled& cancelled) { return solve(cancelled); }) {}

ProblemStudy ProblemDialog::study() const {
    const std::scoped_lock lock(mutex_);
    return study_;
}

bool ProblemDialog::solve(const Cancelled& cancelled) {
    ProblemStudy study;
    const auto publish = [&] {
        const std::scoped_lock lock(mutex_);
        study_ = study;
    };
    try {
        const fclib::File file = fclib::read(path_);
        study.summary = fmt::format("{}{}{}, {} form", file.title, file.title.empty() ? "" : " · ",
                                    counted(file.problem.contactCount(), "contact", "contacts"),
                                    file.problem.form == exact::Form::Local ? "local" : "global");
        for (std::size_t i = 0; i < exact::kMethodNames.size() && !cancelled(); ++i) {
            publish();
            exact::Solution& solution =
                study.solutions.emplace_back(exact::solve(file.problem, {.method = static_cast<exact::Method>(i),
                                                                         .seconds = kSecondsForEach,
                                                                         .keepsCurve = true,
                                                                         .cancelled = cancelled}));
            solution.impulses = solution.velocities = solution.globalVelocities = {};
        }
    } catch (const std::exception& error) {
        study.failure = error.what();
    }
    publish();
    return study.failure.empty();
}

bool ProblemDialog::draw(const Frame& frame) {
    if (!beginDialog("Exact methods", 780)) return true;
    const ProblemStudy shown = study();
    drawName(reserve(0, px(20)), std::filesystem::path(path_).filename().string(), kStrong, kText);
    if (!shown.failure.empty()) {
        paragraph(shown.failure, kBody, kError);
    } else {
        Rect row = reserve(0, px(24));
        constexpr std::array kAxes{Option{"Iterations", ""}, Option{"Time", "Processor time, setting up included."}};
        if (const auto axis = drawChoices(frame, "against", row.cutRight(px(180)), kAxes, againstTime_ ? 1 : 0))
            againstTime_ = *axis == 1;
        drawText(row, shown.summary.empty() ? "Reading…" : shown.summary, kCell, kDimText);
        const float height = std::clamp(ImGui::GetIO().DisplaySize.y - px(400), px(90), px(340));
        drawCurves(shown.solutions, frame.anchor("method curves", reserve(0, height)), againstTime_);
        ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, 0);
        drawMethods(shown);
        ImGui::PopStyleVar();
    }
    reserve(0, px(8));
    Rect row = reserve(0, px(30));
    const bool closed = button("Close", frame.anchor("close problem", row.cutRight(px(84)))) ||
                        ImGui::IsKeyPressed(ImGuiKey_Escape, false);
    if (shown.failure.empty()) {
        drawText(row,
                 fmt::format("FCLIB's error, from zero impulses. Each method has {:g} s to reach the grey line.",
                             kSecondsForEach),
                 kSmall, kFaintText);
    }
    ImGui::EndPopup();
    return !closed;
}

}  // namespace jostle::app
