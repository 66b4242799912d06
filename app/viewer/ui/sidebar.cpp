#include <fmt/format.h>

#include "app/viewer/ui/format.h"
#include "app/viewer/ui/panels.h"
#include "app/viewer/ui/slider.h"
#include "render/gl.h"

namespace jostle::app {
namespace {

constexpr std::array<std::string_view, 5> kTabNames{"Scenes", "Solver", "World", "View", "Inspect"};

struct Setting {
    std::string key;  ///< Unique in the sidebar.
    std::string_view label, unit, help;
    std::optional<Range> range;  ///< Empty for a switch, which is 0 or 1.
    std::string note = {};       ///< Follows the help.
};

/// A label, a control and a reset. Returns the new value, if it changed.
std::optional<double> drawSetting(const Frame& frame, const Setting& setting, double value, double initial,
                                  ImU32 accent = kDimText) {
    ImGui::PushID(setting.key.c_str());
    Rect row = reserve(0, px(22));
    const Rect label = row.cutLeft(px(142)), reset = frame.anchor("reset " + setting.key, row.cutRight(px(22)));
    row.cutRight(px(3));
    clickable("label", label);
    tooltip(setting.help, setting.note);
    drawText(label, setting.label, value == initial ? kBody : kStrong, value == initial ? kDimText : kText);

    std::optional<double> changed;
    const Rect control = frame.anchor(setting.key, row);
    if (setting.range) {
        changed = slider("value", control, value, *setting.range, setting.unit, accent);
    } else if (toggle("value", control, value != 0, accent)) {
        changed = 1 - value;
    }
    tooltip(setting.help, setting.note);
    if (resetButton(reset, value, initial, setting.unit)) changed = initial;
    ImGui::PopID();
    return changed;
}

void drawParamGroup(const Frame& frame, ParamGroup group, std::string_view title, ImU32 accent) {
    heading(title, accent);
    for (const ParamInfo& param : paramTable()) {
        if (param.group != group) continue;
        const double value = param.get(frame.settings.params);
        Setting setting{std::string(param.key), param.label, param.unit, param.help, {}};
        if (std::holds_alternative<bool Params::*>(param.field)) {
            setting.note = fmt::format("--set {}={}", param.key, value != 0 ? "on" : "off");
        } else {
            setting.range = {param.min, param.max, param.logarithmic,
                             std::holds_alternative<int Params::*>(param.field)};
            setting.note = fmt::format("--set {}={:g}\nRight-click to type a value", param.key, value);
        }
        if (const auto changed =
                drawSetting(frame, setting, value, param.get(frame.snapshot.scene->initial.params), accent)) {
            frame.send(SetParam{&param, *changed});
        }
    }
}

void drawSolverTab(const Frame& frame) {
    drawParamGroup(frame, ParamGroup::Both, "Both solvers", kDimText);
    drawParamGroup(frame, ParamGroup::Baseline, "Baseline", solverColor(SolverKind::Baseline));
    drawParamGroup(frame, ParamGroup::Optimizer, "Optimizer", solverColor(SolverKind::Optimizer));
}

void drawMaterial(const Frame& frame, int index) {
    const Material material = frame.settings.materials[index];
    const Material& initial = frame.snapshot.scene->initial.materials[index];
    heading("Material: " + material.name);
    const Setting friction{"friction " + material.name, "Friction", "",
                           "Coulomb coefficient. A pair of bodies uses the geometric mean of their two.",
                           Range{0, std::max(2.0, initial.friction)}};
    if (const auto value = drawSetting(frame, friction, material.friction, initial.friction)) {
        frame.edit(SetMaterial{index, *value, material.restitution});
    }
    const Setting restitution{
        "restitution " + material.name, "Restitution", "",
        "Share of the closing speed that a bounce gives back. A pair uses the larger of their two.", Range{0, 1}};
    if (const auto value = drawSetting(frame, restitution, material.restitution, initial.restitution)) {
        frame.edit(SetMaterial{index, material.friction, *value});
    }
}

void drawWorldTab(const Frame& frame) {
    const Settings& initial = frame.snapshot.scene->initial;
    heading("Time");
    const Setting step{"dt", "Time step", "s",
                       "Time between two reported states. A solver may divide it into substeps.",
                       Range{std::min(1e-4, initial.dt), std::max(0.1, initial.dt), true}};
    if (const auto dt = drawSetting(frame, step, frame.settings.dt, initial.dt)) frame.edit(SetTimeStep{*dt});

    heading("Gravity");
    const double most = std::max(30.0, 2 * norm(initial.gravity));
    for (int axis = 0; axis < 3; ++axis) {
        const std::string label = fmt::format("Along {}", "xyz"[axis]);
        const Setting setting{fmt::format("gravity {}", "xyz"[axis]), label, "m/s²",
                              "Acceleration of free fall. z is up.", Range{-most, most}};
        Vec3 gravity = frame.settings.gravity;
        if (const auto value = drawSetting(frame, setting, gravity[axis], initial.gravity[axis])) {
            gravity[axis] = *value;
            frame.edit(SetGravity{gravity});
        }
    }

    const Model& model = *frame.snapshot.worlds.front().model;
    std::vector<bool> used(model.materials.size());
    for (const Body& body : model.bodies) used[body.material] = true;
    for (int i = 0; i < std::ssize(used); ++i) {
        if (used[i]) drawMaterial(frame, i);
    }
}

void drawSwitch(const Frame& frame, std::string_view label, std::string_view help, bool& on, bool initial) {
    if (drawSetting(frame, {std::string(label), label, "", help, {}}, on ? 1 : 0, initial ? 1 : 0)) on = !on;
}

void drawQualityChoice(UiState& ui) {
    Rect row = reserve(0, px(28));
    drawBox(row, kControl, px(6));
    const float third = row.width / 3;
    if (choice("Automatic", row.cutLeft(third), ui.autoQuality)) ui.autoQuality = true;
    tooltip("Best on a graphics card. On a software renderer, fast; but a small scene is refined while paused.");
    for (const auto quality : {render::Quality::Fast, render::Quality::Best}) {
        const bool best = quality == render::Quality::Best;
        if (choice(best ? "Best" : "Fast", row.cutLeft(third), !ui.autoQuality && ui.look.quality == quality)) {
            ui.autoQuality = false;
            ui.look.quality = quality;
        }
    }
    reserve(0, px(2));
    paragraph("Drawn by " + render::rendererName(), kSmall, kFaintText);
}

void drawViewTab(const Frame& frame) {
    render::Look& look = frame.ui.look;
    heading("Show");
    drawSwitch(frame, "Shadows", "Turning them off speeds up a software renderer.", look.shadows, true);
    drawSwitch(frame, "Grid", "Its spacing follows the zoom, and is in the status bar.", look.grid, true);
    drawSwitch(frame, "Glass walls", "See and click through steep, thin static boxes.", look.glassWalls, true);
    heading("Quality");
    drawQualityChoice(frame.ui);
}

void drawTabs(const Frame& frame, const Rect& area, Tab first) {
    beginPanel("tabs", area, {0, 0});
    Rect row{area.x + px(8), area.y, area.width - 2 * px(8), area.height};
    const float width = row.width / static_cast<float>(kTabNames.size() - static_cast<std::size_t>(first));
    for (auto i = static_cast<std::size_t>(first); i < kTabNames.size(); ++i) {
        Rect box = frame.anchor("tab " + std::string(kTabNames[i]), row.cutLeft(width));
        if (clickable(kTabNames[i], box)) frame.ui.tab = static_cast<Tab>(i);
        const bool chosen = frame.ui.tab == static_cast<Tab>(i);
        drawText(box, kTabNames[i], chosen ? kStrong : kBody, chosen || ImGui::IsItemHovered() ? kText : kDimText,
                 0.5F);
        drawBox(box.cutBottom(chosen ? px(2) : 1), chosen ? kText : kRule, 0);
    }
    ImGui::End();
}

}  // namespace

void drawSidebar(const Frame& frame, const Layout& layout) {
    const Tab first = layout.scenes.empty() ? Tab::Scenes : Tab::Solver;
    frame.ui.tab = std::max(frame.ui.tab, first);
    Rect area = layout.sidebar;
    drawTabs(frame, area.cutTop(layout.caption.height), first);

    const Tab tab = frame.ui.tab;
    if (tab == Tab::Scenes) {
        drawSceneBrowser(frame, area);
        return;
    }
    beginPanel(std::string(kTabNames[static_cast<std::size_t>(tab)]).c_str(), area, {px(14), px(4)}, true);
    if (tab == Tab::Solver) drawSolverTab(frame);
    if (tab == Tab::World) drawWorldTab(frame);
    if (tab == Tab::View) drawViewTab(frame);
    if (tab == Tab::Inspect) drawInspector(frame);
    ImGui::End();
}

}  // namespace jostle::app
