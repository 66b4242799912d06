#include "app/viewer/ui/branches.h"
#include "app/viewer/ui/format.h"
#include "app/viewer/ui/plot_parts.h"

namespace jostle::app {
namespace {

struct Term {
    Plot plot;
    std::string_view label;
    ImU32 color;
};

/// The last is drawn on top.
constexpr std::array kTerms{Term{Plot::KineticEnergy, "kinetic", hexColor(0xF2D55C)},
                            Term{Plot::PotentialEnergy, "potential", hexColor(0x8FA2FF)},
                            Term{Plot::MotorWork, "motors", hexColor(0xD77FE0)},
                            Term{Plot::UserWork, "you", hexColor(0xE8EBF0)},
                            Term{Plot::FrictionLoss, "friction", hexColor(0x5FD3A0)},
                            Term{Plot::ImpactLoss, "impacts", hexColor(0xB59A78)},
                            Term{Plot::Unexplained, "unexplained", kError}};

/// Cuts the rows that it needs from the top of `area`.
void drawLegend(Rect& area) {
    Rect row = area.cutTop(px(14));
    for (const Term& term : kTerms) {
        const float width = textWidth(term.label, kAxisFont);
        if (width > row.width) row = area.cutTop(px(14));
        drawText(row.cutLeft(width + px(7)), term.label, kAxisFont, term.color);
    }
}

void drawTerms(const Frame& frame, std::size_t branch, Rect area) {
    const std::vector<const Sample*> samples = shownSamples(frame, branch, area.width);
    std::vector<Curve> curves;
    for (const Term& term : kTerms) {
        const auto isZero = [&](const Sample* sample) {
            return sample->extremesOf(term.plot).low == 0 && sample->extremesOf(term.plot).high == 0;
        };
        if (term.plot != Plot::Unexplained && std::ranges::all_of(samples, isZero)) continue;
        CurveBuilder builder(shownSpan(frame), area.width, term.plot == Plot::Unexplained ? 1.9F : 1.3F);
        for (const Sample* sample : samples) builder.add(sample->time, sample->extremesOf(term.plot), term.color);
        builder.finish(curves);
    }
    const Scale scale{"J", isLogarithmic(frame.ui, Plot::Ledger), seriesOf(Plot::Unexplained).floor};
    drawTimePlot(frame, area, std::move(curves), scale, [&](double time) {
        const Sample* sample = frame.snapshot.worlds[branch].history.at(time);
        if (sample == nullptr) return;
        for (const Term& term : kTerms)
            drawValueRow(seriesOf(term.plot).label, term.color, quantity((*sample)[term.plot], "J"));
    });
    if (frame.snapshot.worlds.size() > 1)
        drawBranchBadge(frame.snapshot, branch, area.cutBottom(px(22)).cutLeft(px(15)));
}

}  // namespace

void drawLedger(const Frame& frame, Rect area) {
    drawLegend(area);
    forEachBranchPlot(frame, area, [&](std::size_t branch, Rect part) { drawTerms(frame, branch, part); });
}

}  // namespace jostle::app
