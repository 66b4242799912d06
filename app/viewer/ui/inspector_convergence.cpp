#include <fmt/format.h>
#include <implot.h>

#include "app/viewer/ui/branches.h"
#include "app/viewer/ui/format.h"
#include "app/viewer/ui/inspector.h"
#include "app/viewer/ui/plot_parts.h"

namespace jostle::app {
namespace {

constexpr float kPlotHeight = 92;

/// Smaller residuals, and exact zeros, are drawn at this share of the tolerance.
constexpr double kLeastShare = 1e-5;

/// One branch's solve.
struct Descent {
    IslandReport island;
    std::vector<double> residuals;  ///< After each sweep, and then after each Newton step [m/s].
    int sweeps = 0;
    ImU32 color = 0;
};

std::optional<Descent> descentOf(const Frame& frame, std::size_t branch, int island) {
    const SolveDetails& solve = frame.snapshot.worlds[branch].solve;
    if (island < 0 || island >= std::ssize(solve.islands)) return std::nullopt;
    Descent descent{solve.islands[island], {}, 0, branchColor(frame.snapshot, branch)};
    if (descent.island.curve < 0 || descent.island.curve >= std::ssize(solve.curves)) return descent;
    const Convergence& curve = solve.curves[descent.island.curve];
    descent.sweeps = static_cast<int>(curve.sweeps.size());
    descent.residuals.assign(curve.sweeps.begin(), curve.sweeps.end());
    descent.residuals.insert(descent.residuals.end(), curve.newton.begin(), curve.newton.end());
    return descent;
}

void drawOutcome(const Descent& descent) {
    const IslandReport& island = descent.island;
    const auto newtonSteps = std::ssize(descent.residuals) - descent.sweeps;
    std::string work = counted(descent.sweeps, "sweep", "sweeps");
    if (newtonSteps > 0) work += fmt::format(" + {} Newton", newtonSteps);
    std::string_view outcome = island.residual > island.tolerance ? "Unsolved" : "Solved";
    if (island.capped) outcome = island.starved ? "Over budget" : "At the cap";
    const std::string text = fmt::format("{}: {}", outcome, quantity(island.residual, "m/s"));
    Rect row = reserve(0, px(kRowHeight));
    std::string detail = "Small islands are swept together, and share that part of the plot.";
    if (island.substeps > 1) {
        detail += fmt::format(" It shows the worst of {} substeps, which took {} and {} in all.", island.substeps,
                              counted(island.sweeps, "sweep", "sweeps"),
                              counted(island.newtonSteps, "Newton step", "Newton steps"));
    }
    if (island.starved) detail += " This island needed Newton, and could not pay for it.";
    tooltip(fmt::format("The root mean square velocity error that is left. Under {} counts as solved.",
                        quantity(island.tolerance, "m/s", true)),
            detail);
    drawText(row.cutLeft(textWidth(text, kSmall) + px(6)), text, kSmall,
             island.residual > island.tolerance ? kError : kGood);
    drawText(row, work, kSmall, descent.color, 1);
}

void setAxes(std::span<const Descent> descents, double floor) {
    double low = HUGE_VAL, high = 0, longest = 4;
    for (const Descent& descent : descents) {
        longest = std::max(longest, static_cast<double>(descent.residuals.size()));
        low = std::min<double>(low, descent.island.tolerance);
        high = std::max<double>(high, descent.island.tolerance);
        for (const double residual : descent.residuals) {
            if (!std::isfinite(residual)) continue;
            low = std::min(low, residual);
            high = std::max(high, residual);
        }
    }
    // The ticks are on the SI prefixes, or on every decade of a short axis.
    const double first = std::floor(std::log10(std::max(low, floor)) - 0.1);
    const double last = std::max(std::log10(std::max(high, floor)) + 1, first + 2);
    std::vector<double> decades = multiples(last - first > 4 ? 3 : 1, first, last - 0.2);
    for (double& tick : decades) tick = std::pow(10.0, tick);
    const std::vector<double> iterations = multiples(std::max(1.0, roundStep(longest / 6)), 1, longest);
    ImPlot::SetupAxes(nullptr, nullptr, ImPlotAxisFlags_NoHighlight | ImPlotAxisFlags_NoGridLines,
                      ImPlotAxisFlags_NoHighlight);
    ImPlot::SetupAxisScale(ImAxis_Y1, ImPlotScale_Log10);
    ImPlot::SetupAxesLimits(1 - 0.03 * longest, 1.04 * longest, std::pow(10.0, first - 0.2), std::pow(10.0, last),
                            ImPlotCond_Always);
    ImPlot::SetupAxisFormat(ImAxis_Y1, [](double tick, char* text, int size, void* /*data*/) {
        const char* end = fmt::format_to_n(text, size - 1, "{}", quantity(tick, "m/s", true)).out;
        text[end - text] = '\0';
        return static_cast<int>(end - text);
    });
    ImPlot::SetupAxisTicks(ImAxis_X1, iterations.data(), static_cast<int>(iterations.size()));
    ImPlot::SetupAxisTicks(ImAxis_Y1, decades.data(), static_cast<int>(decades.size()));
}

void drawTolerance(double tolerance) {
    const ImVec2 corner = ImPlot::GetPlotPos(), size = ImPlot::GetPlotSize();
    const float y = std::round(ImPlot::PlotToPixels(1, tolerance).y), dash = px(4);
    for (int i = 0; static_cast<float>(2 * i + 1) * dash < size.x; ++i) {
        drawBox({corner.x + static_cast<float>(2 * i) * dash, y, dash, 1}, withAlpha(kGood, 170), 0);
    }
}

void plotDescent(const Descent& descent, double floor) {
    std::vector<double> shown = descent.residuals;
    for (double& residual : shown) residual = std::isfinite(residual) ? std::max(residual, floor) : NAN;
    const ImVec4 color = ImGui::ColorConvertU32ToFloat4(descent.color), hollow = ImGui::ColorConvertU32ToFloat4(kPanel);
    const int total = static_cast<int>(shown.size());
    ImPlot::SetNextLineStyle(color, px(1.4F));
    ImPlot::PlotLine("##descent", shown.data(), total, 1, 1);
    if (total <= 60) {
        ImPlot::SetNextMarkerStyle(ImPlotMarker_Circle, px(2), color, 0, color);
        ImPlot::PlotScatter("##sweeps", shown.data(), descent.sweeps, 1, 1);
    }
    ImPlot::SetNextMarkerStyle(ImPlotMarker_Diamond, px(3.4F), hollow, 1, ImGui::ColorConvertU32ToFloat4(kText));
    ImPlot::PlotScatter("##newton", shown.data() + descent.sweeps, total - descent.sweeps, 1, descent.sweeps + 1);
}

void drawKey() {
    Rect row = reserve(0, px(15));
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const auto entry = [&](std::string_view label) {
        const Rect sign = row.cutLeft(px(13));
        drawText(row.cutLeft(textWidth(label, kAxisFont) + px(10)), label, kAxisFont, kFaintText);
        return ImVec2{sign.x + px(5), sign.y + sign.height / 2 + 1};
    };
    list.AddCircleFilled(entry("Sweep"), px(2.4F), kText);
    list.AddNgon(entry("Newton step"), px(4), kText, 4);
    const ImVec2 dash = entry("Counts as solved");
    drawBox({dash.x - px(5), dash.y, px(4), 1}, kGood, 0);
    drawBox({dash.x + px(1), dash.y, px(4), 1}, kGood, 0);
}

void listResiduals(std::span<const Descent> descents, int iteration) {
    const auto has = [&](const Descent& descent) {
        return iteration >= 1 && iteration <= std::ssize(descent.residuals);
    };
    if (std::ranges::none_of(descents, has) || !ImGui::BeginTooltip()) return;
    for (const Descent& descent : descents) {
        if (!has(descent)) continue;
        drawValueRow(iteration <= descent.sweeps ? fmt::format("Sweep {}", iteration)
                                                 : fmt::format("Newton step {}", iteration - descent.sweeps),
                     descent.color, quantity(descent.residuals[iteration - 1], "m/s"));
    }
    ImGui::EndTooltip();
}

}  // namespace

void drawConvergence(const Frame& frame, const std::function<int(WorldRef)>& islandIn) {
    // It always takes the same room, so that what follows does not jump as islands come and go.
    std::vector<Descent> descents;
    for (std::size_t branch = 0; branch < frame.snapshot.worlds.size(); ++branch) {
        if (auto descent = descentOf(frame, branch, islandIn(frame.snapshot.worlds[branch]))) {
            drawOutcome(descents.emplace_back(std::move(*descent)));
        } else {
            const Rect row = reserve(0, px(kRowHeight));
            drawText(row, "Nothing to solve", kSmall, kFaintText);
            drawText(row, "0 sweeps", kSmall, branchColor(frame.snapshot, branch), 1);
        }
    }
    const Rect area = frame.anchor("convergence", reserve(0, px(kPlotHeight)));
    if (descents.empty()) {
        reserve(0, px(15));
        return;
    }
    const ScopedFont font(kAxisFont);
    ImGui::SetCursorScreenPos({area.x, area.y});
    if (ImPlot::BeginPlot("##convergence", {area.width, area.height},
                          ImPlotFlags_CanvasOnly | ImPlotFlags_NoFrame | ImPlotFlags_NoInputs)) {
        const double floor = std::max(kLeastShare * descents.front().island.tolerance, 1e-12);
        setAxes(descents, floor);
        for (const Descent& descent : descents) drawTolerance(descent.island.tolerance);
        for (const Descent& descent : descents) plotDescent(descent, floor);
        const double pointed = ImPlot::PixelsToPlot(ImGui::GetMousePos()).x;
        ImPlot::EndPlot();
        if (ImGui::IsWindowHovered() && ImGui::IsMouseHoveringRect({area.x, area.y}, {area.right(), area.bottom()})) {
            listResiduals(descents, static_cast<int>(std::lround(pointed)));
        }
    }
    ImGui::SetCursorScreenPos({area.x, area.bottom()});
    drawKey();
}

}  // namespace jostle::app
