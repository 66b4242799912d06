#include <fmt/format.h>
#include <implot.h>

#include "app/viewer/ui/branches.h"
#include "app/viewer/ui/format.h"
#include "app/viewer/ui/panels.h"
#include "app/viewer/ui/param_group.h"
#include "app/viewer/ui/plot_parts.h"
#include "app/viewer/ui/restitution_table.h"
#include "app/viewer/ui/setting.h"
#include "app/viewer/ui/table.h"
#include "engine/crowd/noise.h"
#include "engine/learn/bounces.h"
#include "engine/learn/online_prior.h"
#include "engine/learn/trained_model.h"

namespace jostle::app {
namespace {

constexpr ImU32 kAccent = solverColor(SolverKind::Optimizer);
constexpr int kGuessesShown = 400;

/// Corrupting adds up to this to each weight, either way. That is a standard deviation of 2.
constexpr double kCorruption = 3.5;

void corrupt(const Frame& frame) {
    SetPrior corrupted{frame.world().prior};
    const int seed = frame.ui.learning.corruptions++;
    for (int i = 0; i < kPriorFeatures; ++i) corrupted.weights[i] += kCorruption * crowd::draw(seed, i);
    frame.edit(corrupted);
}

void drawButtons(const Frame& frame) {
    Rect row = reserve(0, px(24));
    const float width = std::floor((row.width - 3 * px(4)) / 4);
    const auto pressed = [&](std::string_view label, std::string_view help) {
        const bool clicked = button(label, frame.anchor(fmt::format("learning {}", label), row.cutLeft(width)));
        tooltip(help);
        row.cutLeft(std::min(row.width, px(4)));
        return clicked;
    };
    if (pressed("Corrupt", "Add noise to the prior's weights, and watch them recover")) corrupt(frame);
    if (pressed("Reset", "Forget what this run has learned, and go back to the trained model"))
        frame.edit(ResetLearning{});
    if (pressed("Save…", "Save what has been learned as a trained model")) frame.ui.exportAsked = Export::Learned;
    if (pressed("Load…", "Go on with another trained model")) frame.ui.choosingFile = frame.ui.choosingModel = true;
}

/// Adds the present frame's, or starts again with them after a jump.
void gatherGuesses(const Frame& frame) {
    LearningState& state = frame.ui.learning;
    const std::tuple now{frame.snapshot.scene->run, frame.focus(), frame.world().step};
    const auto [run, branch, step] = std::exchange(state.seen, now);
    if (std::tuple(run, branch, step) == now) return;
    const std::int64_t steps = frame.world().step - step;
    const bool jumped = steps < 0 || (frame.settings.paused && steps > 1);
    if (run != frame.snapshot.scene->run || branch != frame.focus() || jumped) state.guesses.clear();
    const std::vector<GuessRecord>& guesses = frame.world().solve.guesses;
    state.guesses.insert(state.guesses.end(), guesses.begin(), guesses.end());
    if (std::ssize(state.guesses) > kGuessesShown)
        state.guesses.erase(state.guesses.begin(), state.guesses.end() - kGuessesShown);
}

/// Both axes span three decades below the largest impulse. Smaller ones, 0 among them, lie on the edge.
void drawScatter(const Frame& frame) {
    const std::vector<GuessRecord>& guesses = frame.ui.learning.guesses;
    const Rect area = frame.anchor("guesses", reserve(0, px(132)));
    double most = 0;
    for (const GuessRecord& guess : guesses) most = std::fmax(most, guess.solved);
    if (!(most > 0) || !std::isfinite(most)) {
        const bool guessing =
            frame.world().solver == SolverKind::Optimizer && frame.world().params.prior != PriorMode::Off;
        drawBox(area, kControl, px(6));
        drawText(area, guessing ? "No new contact among others yet." : "This solver makes no guesses.", kSmall,
                 kFaintText, 0.5F);
        return;
    }
    most = std::pow(10, std::ceil(std::log10(most)));
    const double least = most / 1000;
    const ScopedFont font(kAxisFont);
    ImGui::SetCursorScreenPos({area.x, area.y});
    if (!ImPlot::BeginPlot("##guesses", {area.width, area.height},
                           ImPlotFlags_CanvasOnly | ImPlotFlags_NoFrame | ImPlotFlags_NoInputs)) {
        return;
    }
    const std::array ticks{least, 10 * least, 100 * least, most};
    std::array<std::string, ticks.size()> texts;
    std::array<const char*, ticks.size()> labels{};
    for (std::size_t i = 0; i < ticks.size(); ++i) labels[i] = (texts[i] = fmt::format("{:g}", ticks[i])).c_str();
    ImPlot::SetupAxes(nullptr, nullptr, ImPlotAxisFlags_NoHighlight, ImPlotAxisFlags_NoHighlight);
    for (const ImAxis axis : {ImAxis_X1, ImAxis_Y1}) {
        ImPlot::SetupAxisScale(axis, ImPlotScale_Log10);
        ImPlot::SetupAxisLimits(axis, least / 1.5, most * 1.7, ImPlotCond_Always);
        ImPlot::SetupAxisTicks(axis, ticks.data(), ticks.size(), labels.data());
    }
    ImPlot::SetNextLineStyle(ImGui::ColorConvertU32ToFloat4(kFaintText));
    ImPlot::PlotLine("##equal", ticks.data(), ticks.data(), ticks.size());
    for (const bool kept : {false, true}) {
        std::vector<double> solved, predicted;
        for (const GuessRecord& guess : guesses) {
            if (guess.kept != kept) continue;
            solved.push_back(std::clamp<double>(guess.solved, least, most));
            predicted.push_back(std::clamp<double>(guess.predicted, least, most));
        }
        const ImVec4 color = ImGui::ColorConvertU32ToFloat4(withAlpha(kept ? kAccent : kError, 190));
        ImPlot::SetNextMarkerStyle(kept ? ImPlotMarker_Circle : ImPlotMarker_Cross, px(kept ? 2 : 3), color,
                                   kept ? 0 : 1, color);
        ImPlot::PlotScatter("##guess", solved.data(), predicted.data(), static_cast<int>(solved.size()));
    }
    ImPlot::EndPlot();
    tooltip("The guess, upwards, against the solved impulse, for the latest new contacts",
            "On the line they agree. A cross is a guess that the guard refused. Smaller impulses lie on the edges.");
}

void drawFigures(const Frame& frame) {
    for (const Plot plot : {Plot::GuessesKept, Plot::SweepsSaved, Plot::GuessError}) {
        const Series& series = seriesOf(plot);
        Rect row = reserve(0, px(kRowHeight));
        clickable(series.key, row);
        tooltip(series.help);
        for (std::size_t branch = frame.snapshot.worlds.size(); branch-- > 0;) {
            const bool counted = plot != Plot::SweepsSaved || frame.snapshot.worlds[branch].params.priorAudit;
            drawText(row.cutRight(px(66)), quantity(counted ? presentSample(frame, branch)[plot] : NAN, series.unit),
                     kCell, branchColor(frame.snapshot, branch), 1);
        }
        drawText(row, series.label, kCell, kDimText);
    }
    const Rect plot = reserve(0, px(92));
    drawCurves(frame, Plot::GuessError, plot);
    ImGui::SetCursorScreenPos({plot.x, plot.bottom()});  // The plot leaves it above its time axis.
}

/// A bar for each, in two columns, with a tick where training left it.
void drawWeights(const Frame& frame) {
    const PriorWeights &weights = frame.world().prior, &trained = trainedPriorOf(*frame.world().model);
    double reach = 1;
    for (int i = 0; i < kPriorFeatures; ++i) reach = std::max({reach, std::abs(weights[i]), std::abs(trained[i])});
    Rect row;
    for (int i = 0; i < kPriorFeatures; ++i) {
        if (i % 2 == 0) row = reserve(0, px(15));
        Rect cell = i % 2 == 0 ? row.cutLeft(row.width / 2 - px(5)) : row.cutRight(row.width - px(10));
        std::string name(kPriorFeatureNames[i]);
        std::ranges::replace(name, '_', ' ');
        clickable(name, cell);
        tooltip(fmt::format("{}: {:.3f}", capitalized(name), weights[i]),
                fmt::format("As trained: {:.3f}", trained[i]));
        drawText(cell.cutLeft(px(80)), name, kSmall, kDimText);
        const auto at = [&](double weight) { return cell.x + cell.width * static_cast<float>(1 + weight / reach) / 2; };
        const float top = cell.y + px(3), height = cell.height - 2 * px(3);
        drawBox({cell.x, top, cell.width, height}, kControl, px(2));
        drawBox({at(std::min(weights[i], 0.0)), top, std::abs(at(weights[i]) - at(0)), height}, kAccent, 0);
        drawBox({std::round(at(trained[i])), cell.y + 1, 1, cell.height - 2}, kText, 0);
    }
}

void drawPrior(const Frame& frame) {
    gatherGuesses(frame);
    drawText(heading("Guessed against solved", kDimText, px(30)), "N·s", kSmall, kFaintText, 1);
    drawScatter(frame);
    drawFigures(frame);
    heading("Weights");
    drawWeights(frame);
}

}  // namespace

void drawLearningPanel(const Frame& frame) {
    ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, px(2));
    reserve(0, px(2));
    drawParams(frame, ParamGroup::Learning, kAccent);
    drawButtons(frame);
    // What the scene has most to show of comes first.
    const bool presets = usesPresets(*frame.snapshot.scene->model);
    if (presets) drawRestitutionTable(frame);
    drawPrior(frame);
    if (!presets) drawRestitutionTable(frame);
    ImGui::PopStyleVar();
}

}  // namespace jostle::app
