#include "app/viewer/ui/rod_panel.h"

#include <fmt/format.h>

#include "app/viewer/ui/format.h"
#include "app/viewer/ui/panels.h"
#include "app/viewer/ui/param_group.h"
#include "app/viewer/ui/setting.h"
#include "app/viewer/ui/table.h"
#include "engine/base/parallel.h"
#include "engine/rod/held_shape.h"
#include "engine/rod/statics.h"
#include "engine/rod/world/rod_set.h"
#include "render/scenery.h"

namespace jostle::app {
namespace {

constexpr double kShakeSpin = 8;  ///< [rad/s]
constexpr double kDrawnDensity = 1200, kDrawnDamping = 0.02;
constexpr double kSafety = 1.25;  ///< Over the stiffness that only just holds a shape.
constexpr double kNudge = 1e-3;   ///< Of an unstable rod's first knot, so that it shows [rad].

std::shared_ptr<RodSet> copyOfRods(const Frame& frame) {
    const auto& rods = frame.world().model->rods;
    return rods ? std::make_shared<RodSet>(*rods) : std::make_shared<RodSet>();
}

/// Sliders that scale the scene's own rods.
void drawScales(const Frame& frame) {
    const std::span<const Rod> initial = rodsOf(*frame.snapshot.scene->model), now = rodsOf(*frame.world().model);
    const auto scale = [&](const Setting& setting, const auto& measure, const auto& apply) {
        const auto found = std::ranges::find_if(initial, [&](const Rod& rod) { return measure(rod.filament) > 0; });
        if (found == initial.end()) return;
        const double present = measure(now[found - initial.begin()].filament) / measure(found->filament);
        const auto factor = drawSetting(frame, setting, std::abs(present - 1) < 1e-9 ? 1 : present, 1);
        if (!factor) return;
        const auto rods = copyOfRods(frame);
        for (std::size_t i = 0; i < initial.size(); ++i) apply(initial[i].filament, *factor, rods->all[i].filament);
        frame.edit(SetRods{rods});
    };
    using Filament = rod::Filament;
    scale(
        {"rod stiffness", "Stiffness", "×", "Young's modulus of the scene's rods, over that with which they began.",
         Range{0.1, 10, true}},
        [](const Filament& of) { return of.young; },
        [](const Filament& was, double factor, Filament& is) { is.young = factor * was.young; });
    scale(
        {"rod curl", "Curl", "×", "Their natural curvature, over that with which they began.", Range{0, 2}},
        [](const Filament& of) { return norm(of.natural[0]); },
        [](const Filament& was, double factor, Filament& is) {
            for (std::size_t k = 0; k < is.natural.size(); ++k) is.natural[k] = factor * was.natural[k];
        });
    scale(
        {"rod damping", "Damping", "×", "Their relaxation time, over that with which they began.", Range{0, 5}},
        [](const Filament& of) { return of.damping; },
        [](const Filament& was, double factor, Filament& is) { is.damping = factor * was.damping; });
}

void drawHair(const Frame& frame) {
    const Model& model = *frame.world().model;
    const std::span<const Rod> rods = rodsOf(model);
    const auto guide = std::ranges::find_if(rods, [](const Rod& rod) { return rod.fibres > 0; });
    if (guide == rods.end()) return;
    drawSwitch(frame, "Fibres", "Draw the hairs between the guides. Off shows the guides, as thick as they touch.",
               frame.ui.rods.fibres, true);
    const BodyIndex head = guide->clampBody;
    if (head == kWorld || !model.bodies[head].moves()) return;
    if (button("Shake the " + model.info[head].name, frame.anchor("shake", reserve(0, px(24))))) {
        const double way = frame.world().velocities[head].angular.z > 0 ? -1 : 1;
        frame.edit(SetVelocity{head, {{}, way * kShakeSpin * Vec3{0, 0.3, 1}}});
    }
    tooltip("Gives it a spin.", "Or hold Ctrl and drag it.");
}

void stiffen(const Frame& frame) {
    RodPanelState& state = frame.ui.rods;
    const Model& model = *frame.world().model;
    const auto rods = copyOfRods(frame);
    Rod& rod = rods->all[state.unstableRod];
    rod.filament.young = state.young = state.holdingYoung;
    rod.filament.natural = rod::naturalCurvaturesFor(rod.filament, rod.clamp.orientation, model.gravity, rod.initial);
    frame.edit(SetRods{rods});
    state.verdict = fmt::format("With {} the drawn shape is stable. If it has fallen far, it may rest in another.",
                                quantity(state.young, "Pa"));
    state.unstableRod = -1;
}

void drawDrawing(const Frame& frame) {
    RodPanelState& state = frame.ui.rods;
    const RodPanelState usual;
    heading("Inverse statics");
    const Rect box = frame.anchor("draw rod", reserve(0, px(24)));
    if (state.drawing ? choice("Drag in the view", box, true) : button("Draw a rod", box))
        state.drawing = !state.drawing;
    tooltip("The rod is clamped where you begin, and gets the natural curvature with which it holds your curve.");
    editSetting(frame, {"rod young", "Young's modulus", "Pa", "Of the rod to be drawn.", Range{1e6, 1e12, true}},
                state.young, usual.young, kDimText);
    editSetting(frame,
                {"rod slenderness", "Slenderness", "", "Its length over its diameter.", Range{20, 2000, true, true}},
                state.slenderness, usual.slenderness, kDimText);
    const Setting elements{"rod elements", "Elements", "", "More follow a curve more closely.",
                           Range{2, 60, true, true}};
    if (const auto count = drawSetting(frame, elements, state.elements, usual.elements))
        state.elements = static_cast<int>(*count);
    if (state.run != frame.snapshot.scene->run || state.verdict.empty()) return;
    const bool unstable = state.unstableRod >= 0 && state.unstableRod < sizeOf(rodsOf(*frame.world().model));
    paragraph(state.verdict, kSmall, unstable ? kWarning : kDimText);
    if (unstable && button("Make it stiff enough", frame.anchor("stiffen rod", reserve(0, px(24))))) stiffen(frame);
}

void drawReadings(const Frame& frame) {
    reserve(0, px(6));
    const Table table(frame.snapshot);
    table.header("NOW");
    table.row("Rods", [](WorldRef w) { return count(rodsOf(*w.model).size()); });
    table.row("Contact points", [](WorldRef w) { return count(w.report.rods.contacts); });
    table.row("Substeps", [](WorldRef w) { return count(w.report.rods.substeps); });
    table.row("Sweeps, Newton steps",
              [](WorldRef w) { return fmt::format("{}, {}", w.report.rods.sweeps, w.report.rods.newtonSteps); });
    table.number("Residual", "m/s", [](WorldRef w) { return w.report.rods.residual; });
}

}  // namespace

void addDrawnRod(const Frame& frame) {
    RodPanelState& state = frame.ui.rods;
    const Model& model = *frame.world().model;
    const std::vector<Vec3> stroke = std::exchange(state.stroke, {});
    state.drawing = false;
    state.run = frame.snapshot.scene->run;
    state.unstableRod = -1;
    const auto rods = copyOfRods(frame);
    Rod rod;
    for (std::size_t number = 1;
         rod.name.empty() || std::ranges::count(model.info, rod.name + ".tip", &BodyInfo::name) > 0;) {
        rod.name = fmt::format("drawn{}", number++);
    }
    double length = 0;
    for (std::size_t i = 1; i < stroke.size(); ++i) length += norm(stroke[i] - stroke[i - 1]);
    const double radius = rod.contactRadius = length / state.slenderness / 2;
    rod.filament = {
        length,         radius, radius, kDrawnDensity, state.young, 0.35, kDrawnDamping, rod::Element::Clothoid,
        state.elements, false,  {}};
    try {
        const rod::HeldShape held = rod::holdCurve(rod.filament, stroke, model.gravity);
        rod.clamp = held.clamp;
        rod.initial = held.curvatures;
        state.verdict = fmt::format("{} long, and within {} of your curve. ", quantity(held.length, "m"),
                                    quantity(held.error, "m"));
        if (held.stiffnessNeeded < 1) {
            state.verdict += "The shape is stable.";
        } else {
            state.unstableRod = sizeOf(rods->all);
            state.holdingYoung = kSafety * held.stiffnessNeeded * state.young;
            state.verdict += fmt::format("The shape is unstable. It needs a modulus of over {}.",
                                         quantity(held.stiffnessNeeded * state.young, "Pa"));
            rod.filament.natural[0] += kNudge / rod.filament.elementLength() * Vec3{1, 1, 1};
        }
    } catch (const std::invalid_argument& refusal) {
        state.verdict = fmt::format("No rod was made: {}.", refusal.what());
        return;
    }
    rod.color = render::paletteColor(sizeOf(model.bodies));
    rods->all.push_back(std::move(rod));
    frame.edit(SetRods{rods});
}

void drawRodPanel(const Frame& frame) {
    ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, px(3));
    drawStudyPlot(frame);
    heading("Rods");
    drawParams(frame, ParamGroup::Rods, kDimText);
    drawScales(frame);
    drawHair(frame);
    drawDrawing(frame);
    drawReadings(frame);
    ImGui::PopStyleVar();
}

}  // namespace jostle::app
