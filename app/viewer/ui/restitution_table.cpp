#include "app/viewer/ui/restitution_table.h"

#include <fmt/format.h>
#include <implot.h>

#include <numeric>
#include <set>

#include "app/viewer/ui/format.h"
#include "app/viewer/ui/plot_parts.h"
#include "app/viewer/ui/setting.h"
#include "app/viewer/ui/table.h"
#include "engine/learn/bounces.h"
#include "engine/learn/trained_model.h"

namespace jostle::app {
namespace {

constexpr ImU32 kAccent = kGood;
constexpr std::array kColumnSpeeds{0.3, 1.0, 3.0};
constexpr double kSlowestShown = 0.03, kFastestShown = 10;
constexpr double kGravity = 9.81;

/// A law as the run has it now, for a ball of the first preset on a floor of the second.
struct Shown {
    int index;
    const PairLaw& pair;
    BounceMemory memory;

    [[nodiscard]] double trained(double speed) const { return pair.law.at(speed, RestitutionLaw::kOnFloor); }
    [[nodiscard]] double learned(double speed) const { return std::clamp(trained(speed) + memory.shift, 0.0, 1.0); }
};

Shown shownPair(const Frame& frame, int index) {
    const std::vector<BounceMemory>& bounces = frame.world().bounces;
    const auto memory = std::ranges::find(bounces, index, &BounceMemory::pair);
    return {index, frame.world().model->trained->restitution.pairs[index],
            memory != bounces.end() ? *memory : BounceMemory{index}};
}

/// Those that the scene's materials can form; with `all`, the rest after them.
std::vector<int> listedPairs(const Model& model, const BodyCensus& census, bool all) {
    std::set<int> inUse;
    for (int a = 0; a < std::ssize(census.shown); ++a) {
        for (int b = 0; census.shown[a] > 0 && b < std::ssize(census.shown); ++b) {
            if (census.shown[b] < (a == b ? 2U : 1U)) continue;
            if (const auto law = lawBetween(model, a, b)) inUse.insert(law->pair);
        }
    }
    std::vector<int> pairs(model.trained->restitution.pairs.size());
    std::iota(pairs.begin(), pairs.end(), 0);
    const auto rest = std::ranges::stable_partition(pairs, [&](int pair) { return inUse.contains(pair); });
    if (!all) pairs.erase(rest.begin(), rest.end());
    return pairs;
}

void plotCurve(const std::function<double(double)>& restitutionAt, ImU32 color, float weight) {
    constexpr int kPoints = 48;
    std::array<double, kPoints> speeds{}, values{};
    for (int i = 0; i < kPoints; ++i) {
        speeds[i] = kSlowestShown * std::pow(kFastestShown / kSlowestShown, i / (kPoints - 1.0));
        values[i] = restitutionAt(speeds[i]);
    }
    ImPlot::SetNextLineStyle(ImGui::ColorConvertU32ToFloat4(color), weight * ImGui::GetStyle().FontScaleMain);
    ImPlot::PlotLine("##curve", speeds.data(), values.data(), kPoints);
}

void drawCurves(const Frame& frame, std::span<const int> pairs, const Shown& chosen) {
    const ScopedFont font(kAxisFont);
    if (!ImPlot::BeginPlot("##restitution", {-1, px(140)},
                           ImPlotFlags_CanvasOnly | ImPlotFlags_NoFrame | ImPlotFlags_NoInputs)) {
        return;
    }
    constexpr std::array kSpeeds{0.1, 0.3, 1.0, 3.0};
    constexpr std::array kSpeedLabels{"0.1", "0.3", "1", "3 m/s"};
    ImPlot::SetupAxes(nullptr, nullptr, ImPlotAxisFlags_NoHighlight, ImPlotAxisFlags_NoHighlight);
    ImPlot::SetupAxisScale(ImAxis_X1, ImPlotScale_Log10);
    ImPlot::SetupAxesLimits(kSlowestShown, kFastestShown, -0.05, 1.05, ImPlotCond_Always);
    ImPlot::SetupAxisTicks(ImAxis_X1, kSpeeds.data(), kSpeeds.size(), kSpeedLabels.data());
    ImPlot::SetupAxisTicks(ImAxis_Y1, 0, 1, 5);
    for (const int index : pairs) {
        const Shown other = shownPair(frame, index);
        plotCurve([&](double speed) { return other.learned(speed); }, withAlpha(kFaintText, 70), 1);
    }
    plotCurve([&](double speed) { return chosen.trained(speed); }, kText, 1);
    plotCurve([&](double speed) { return chosen.learned(speed); }, kAccent, 2);
    if (chosen.memory.lastClosing > 0) {
        const double last = chosen.memory.lastParting / chosen.memory.lastClosing;
        ImPlot::SetNextMarkerStyle(ImPlotMarker_Circle, px(3), ImGui::ColorConvertU32ToFloat4(kWarning), 0);
        ImPlot::PlotScatter("##last", &chosen.memory.lastClosing, &last, 1);
    }
    ImPlot::EndPlot();
    tooltip("Restitution against closing speed",
            "White is as trained, green as learned since, and the dot the last bounce.");
}

void drawRow(Rect row, std::string_view label, ImU32 color, const std::function<std::string(double)>& cell) {
    row.cutLeft(px(4));
    row.cutRight(px(4));
    for (auto speed = kColumnSpeeds.rbegin(); speed != kColumnSpeeds.rend(); ++speed) {
        drawText(row.cutRight(px(38)), cell(*speed), kCell, color, 1);
    }
    drawText(row, label, kCell, color);
}

/// Returns whether it was clicked.
bool drawPairRow(const Frame& frame, const Shown& shown, bool chosen) {
    const std::string label = fmt::format("{} on {}", shown.pair.a, shown.pair.b);
    const Rect row = frame.anchor("pair " + label, reserve(0, px(kRowHeight)));
    const bool clicked = clickable(label, row);
    if (chosen || ImGui::IsItemHovered()) drawBox(row, chosen ? kControl : kHovered, px(3));
    tooltip(capitalized(label),
            fmt::format("Fitted to {} {}, within {:.3f}.", count(shown.pair.samples),
                        shown.pair.measured ? "drop tests" : "finite-element impacts", shown.pair.error));
    drawRow(row, label, chosen ? kAccent : kText,
            [&](double speed) { return fmt::format("{:.2f}", shown.learned(speed)); });
    return clicked;
}

void drawTeaching(const Frame& frame, const Shown& chosen) {
    paragraph(
        fmt::format("{} on {}: {} simulated and {} taught, which moved it by {:+.3f}.", capitalized(chosen.pair.a),
                    chosen.pair.b, counted(chosen.memory.simulated, "bounce", "bounces"), chosen.memory.taught,
                    chosen.memory.shift),
        kSmall, kDimText);
    double &drop = frame.ui.learning.drop, &bounce = frame.ui.learning.bounce;
    editSetting(frame, {"taught drop", "Real drop", "m", "How far a real ball fell.", Range{0.01, 5, true}}, drop, drop,
                kDimText);
    editSetting(frame, {"taught bounce", "Real bounce", "m", "How far it rose again.", Range{0.001, 5, true}}, bounce,
                bounce, kDimText);
    const bool possible = bounce <= drop;
    if (button("Teach this bounce", frame.anchor("teach bounce", reserve(0, px(kSettingHeight))), possible)) {
        frame.edit(TeachBounce{chosen.index, std::sqrt(2 * kGravity * drop), std::sqrt(2 * kGravity * bounce)});
    }
    tooltip(possible ? "While learning is on, the pair's curve moves to fit all that it was taught"
                     : "A ball cannot rise farther than it fell");
}

}  // namespace

void drawRestitutionTable(const Frame& frame) {
    const Model& model = *frame.world().model;
    if (!model.trained) return;
    heading("Restitution");
    LearningState& state = frame.ui.learning;
    drawSwitch(frame, "All pairs", "Also list those that this scene does not use.", state.allPairs, false);
    const std::vector<int> pairs = listedPairs(model, frame.census(frame.world()), state.allPairs);
    if (pairs.empty()) {
        paragraph(
            "No body here follows a learned law. Give one a preset in the Edit tab, or open the scene \"materials\".",
            kSmall, kDimText);
        return;
    }
    const Shown chosen = shownPair(frame, std::ranges::count(pairs, state.pair) > 0 ? state.pair : pairs.front());
    drawCurves(frame, pairs, chosen);
    drawTeaching(frame, chosen);
    reserve(0, px(3));
    drawRow(reserve(0, px(kRowHeight)), "At a speed in m/s of", kFaintText,
            [](double speed) { return fmt::to_string(speed); });
    for (const int index : pairs) {
        if (drawPairRow(frame, shownPair(frame, index), index == chosen.index)) state.pair = index;
    }
}

}  // namespace jostle::app
