#include <implot.h>

#include "app/viewer/ui/branches.h"
#include "app/viewer/ui/plot_parts.h"
#include "app/viewer/ui/rod_panel.h"
#include "engine/base/parallel.h"
#include "engine/rod/study/master_curves.h"
#include "engine/rod/study/study.h"

namespace jostle::app {
namespace {

constexpr float kPlotHeight = 235;

struct Axis {
    const char* label;
    double low, high;
};

struct StudyLook {
    std::string_view title, legend;
    Axis x, y;
    bool logarithmic = false;
};

/// By RodStudy, after None.
constexpr std::array kLooks{
    StudyLook{"Cantilever",
              "The line is the elastica at rest, and each dot a rod.",
              {"ρAgL³ / EI", 0.05, 2000},
              {"Tip's drop / reach", 0.005, 50},
              true},
    StudyLook{"Bend and twist",
              "Between the lines a rod should leave its plane. A diamond is one that has.",
              {"Curl kL [rad]", 3, 13},
              {"(ρAgL³ / EI)^⅓ / kL", 0.15, 0.8}},
    StudyLook{"Stick and slip",
              "The line is the friction that a tip needs to stick. A diamond is one that has slipped.",
              {"Compression / length", 0, 0.33},
              {"Friction force / normal force", 0, 0.4}},
    StudyLook{"Three-point bend",
              "The line is the elastica on points without friction.",
              {"Deflection / span", 0, 0.33},
              {"Force × span² / EI", 0, 8}}};

struct Line {
    std::vector<double> x, y;

    void add(double across, double up) {
        x.push_back(across);
        y.push_back(up);
    }
    void draw(ImU32 color, float weight) const {
        ImPlot::SetNextLineStyle(ImGui::ColorConvertU32ToFloat4(color), px(weight));
        ImPlot::PlotLine("##line", x.data(), y.data(), sizeOf(x));
    }
};

Line bendTwistLine(double poisson) {
    Line line;
    for (const double curl : {5.6, 5.7, 5.9, 6.0, 6.2, 6.5, 7.0, 8.0, 9.0, 10.0, 11.0, 12.0, 13.0}) {
        const auto range = rod::bendTwistRange(curl, poisson);
        if (!range) continue;
        line.add(curl, range->high);
        line.x.insert(line.x.begin(), curl);
        line.y.insert(line.y.begin(), range->low);
    }
    return line;
}

Line computeMaster(RodStudy study, double poisson) {
    constexpr int kPoints = 24;
    if (study == RodStudy::BendTwist) return bendTwistLine(poisson);
    Line line;
    if (study != RodStudy::Cantilever) line.add(0, 0);
    for (int i = 1; i <= kPoints; ++i) {
        const double share = static_cast<double>(i) / kPoints, gamma = 0.03 * std::pow(1e5, share);
        const rod::CurveValue value = study == RodStudy::Cantilever
                                          ? rod::CurveValue{gamma, rod::cantileverAspect(gamma)}
                                      : study == RodStudy::StickSlip ? rod::stickSlipThreshold(share * kPi / 2)
                                                                     : rod::threePointBend(share);
        line.add(value.x, value.y);
    }
    return line;
}

/// Each takes a moment, and is worked out once.
const Line& masterOf(RodStudy study, double poisson) {
    static std::map<std::pair<RodStudy, double>, Line> known;
    const std::pair key{study, study == RodStudy::BendTwist ? poisson : 0};
    if (!known.contains(key)) known[key] = computeMaster(study, poisson);
    return known[key];
}

void drawResults(const Frame& frame, std::size_t branch) {
    const WorldSnapshot& world = frame.snapshot.worlds[branch];
    const std::span<const Rod> rods = rodsOf(*world.model);
    const auto colorOf = [&](int rod) {
        return frame.snapshot.worlds.size() == 1 && rods[rod].color ? toColor(*rods[rod].color)
                                                                    : branchColor(frame.snapshot, branch);
    };
    std::map<int, Line> traces;
    for (const StudyPoint& point : world.record.studyTrace.items()) traces[point.rod].add(point.x, point.y);
    for (const auto& [rod, trace] : traces) {
        if (rod < sizeOf(rods)) trace.draw(colorOf(rod), 1.5F);
    }
    for (const StudyPoint& point : world.record.study) {
        if (point.rod >= sizeOf(rods)) continue;
        const ImVec4 color = ImGui::ColorConvertU32ToFloat4(colorOf(point.rod));
        ImPlot::SetNextMarkerStyle(point.changed ? ImPlotMarker_Diamond : ImPlotMarker_Circle,
                                   px(point.changed ? 7 : 4), color, 1,
                                   point.changed ? ImGui::ColorConvertU32ToFloat4(kText) : color);
        ImPlot::PlotScatter("##point", &point.x, &point.y, 1);
    }
}

}  // namespace

void drawStudyPlot(const Frame& frame) {
    const auto& rods = frame.world().model->rods;
    if (!rods || rods->study == RodStudy::None) return;
    const StudyLook& look = kLooks[static_cast<std::size_t>(rods->study) - 1];
    heading(look.title);
    {
        const ScopedFont font(kAxisFont);
        if (!ImPlot::BeginPlot("##study", {-1, px(kPlotHeight)},
                               ImPlotFlags_CanvasOnly | ImPlotFlags_NoFrame | ImPlotFlags_NoInputs))
            return;
        ImPlot::SetupAxes(look.x.label, look.y.label, ImPlotAxisFlags_NoHighlight, ImPlotAxisFlags_NoHighlight);
        for (const ImAxis axis : {ImAxis_X1, ImAxis_Y1}) {
            if (look.logarithmic) ImPlot::SetupAxisScale(axis, ImPlotScale_Log10);
        }
        ImPlot::SetupAxesLimits(look.x.low, look.x.high, look.y.low, look.y.high, ImPlotCond_Always);
        masterOf(rods->study, rods->all[0].filament.poisson).draw(withAlpha(kDimText, 150), 3);
        for (std::size_t branch = 0; branch < frame.snapshot.worlds.size(); ++branch) drawResults(frame, branch);
        ImPlot::EndPlot();
    }
    paragraph(look.legend, kSmall, kDimText);
}

}  // namespace jostle::app
