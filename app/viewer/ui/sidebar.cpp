#include <fmt/format.h>

#include "app/viewer/ui/checks_panel.h"
#include "app/viewer/ui/crowd_panel.h"
#include "app/viewer/ui/joint_panel.h"
#include "app/viewer/ui/panels.h"
#include "app/viewer/ui/robot_panel.h"
#include "app/viewer/ui/setting.h"

namespace jostle::app {
namespace {

constexpr std::array<std::string_view, 12> kTabNames{"Scenes", "Solver", "World",   "View",   "Crowd", "Robot",
                                                     "Joints", "Checks", "Inspect", "Events", "Edit",  "Fork"};

constexpr std::size_t kMostTabsInRow = 7;

/// Sleeping is a property of the world more than of either solver, and so is in the World tab.
bool isAboutSleep(const ParamInfo& param) { return param.key.starts_with("sleep"); }

void drawParamGroup(const Frame& frame, ParamGroup group, std::string_view title, ImU32 accent, bool sleep = false) {
    heading(title, accent);
    for (const ParamInfo& param : paramTable()) {
        if (param.group != group || isAboutSleep(param) != sleep) continue;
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
    // The rows close up before the tab has to scroll.
    const auto rows = static_cast<float>(std::ranges::count_if(paramTable(), std::not_fn(isAboutSleep)));
    const float spare = ImGui::GetContentRegionAvail().y - rows * px(kSettingHeight) - 3 * px(kHeadingHeight);
    ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing,
                         std::clamp(std::floor(spare / (rows + 2)), 1.0F, std::max(px(4), 1.0F)));
    drawParamGroup(frame, ParamGroup::Both, "Both solvers", kDimText);
    drawParamGroup(frame, ParamGroup::Baseline, "Baseline", solverColor(SolverKind::Baseline));
    drawParamGroup(frame, ParamGroup::Optimizer, "Optimizer", solverColor(SolverKind::Optimizer));
    ImGui::PopStyleVar();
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

    drawParamGroup(frame, ParamGroup::Both, "Sleeping", kDimText, true);

    const Model& model = *frame.snapshot.worlds.front().model;
    std::vector<bool> used(model.materials.size());
    for (const Body& body : model.bodies) used[body.material] = true;
    for (int i = 0; i < std::ssize(used); ++i) {
        if (used[i]) drawMaterial(frame, i);
    }
}

/// Those that have something to show for this scene, in this layout.
std::vector<Tab> tabsFor(const Snapshot& snapshot, const Layout& layout) {
    std::vector<Tab> tabs{Tab::Solver, Tab::World, Tab::View};
    if (layout.scenes.empty()) tabs.insert(tabs.begin(), Tab::Scenes);
    if (snapshot.scene->model->crowd) tabs.push_back(Tab::Crowd);
    if (!snapshot.scene->robots.empty()) tabs.push_back(Tab::Robot);
    if (!snapshot.scene->model->joints.empty()) tabs.push_back(Tab::Joints);
    if (!snapshot.worlds.front().record.checks.results().empty()) tabs.push_back(Tab::Checks);
    tabs.insert(tabs.end(), {Tab::Edit, Tab::Inspect, Tab::Events, Tab::Fork});
    return tabs;
}

std::string_view nameOf(Tab tab) { return kTabNames[static_cast<std::size_t>(tab)]; }

void drawTabs(const Frame& frame, const Rect& area, std::span<const Tab> tabs) {
    Rect row{area.x + px(6), area.y, area.width - 2 * px(6), area.height};
    const float size = std::min(kBody.size, 20.0F - static_cast<float>(tabs.size()) - (tabs.size() > 6 ? 0.5F : 0));
    float spare = row.width;
    for (const Tab tab : tabs) spare -= textWidth(nameOf(tab), {size, true});
    for (const Tab tab : tabs) {
        const float width = textWidth(nameOf(tab), {size, true}) + std::floor(spare / static_cast<float>(tabs.size()));
        Rect box = frame.anchor("tab " + std::string(nameOf(tab)), row.cutLeft(width));
        if (clickable(nameOf(tab), box)) frame.ui.tab = tab;
        const bool chosen = frame.ui.tab == tab;
        drawText(box, nameOf(tab), {size, chosen}, chosen || ImGui::IsItemHovered() ? kText : kDimText, 0.5F);
        drawBox(box.cutBottom(chosen ? px(2) : 1), chosen ? kText : kRule, 0);
    }
}

}  // namespace

void drawSidebar(const Frame& frame, const Layout& layout) {
    const std::vector<Tab> tabs = tabsFor(frame.snapshot, layout);
    if (std::ranges::find(tabs, frame.ui.tab) == tabs.end()) frame.ui.tab = Tab::Solver;
    Rect area = layout.sidebar;
    const std::size_t above = tabs.size() > kMostTabsInRow ? tabs.size() / 2 : 0;
    Rect strip = area.cutTop(above > 0 ? 2 * px(28) : layout.caption.height);
    beginPanel("tabs", strip, {0, 0});
    if (above > 0) drawTabs(frame, strip.cutTop(px(28)), std::span(tabs).first(above));
    drawTabs(frame, strip, std::span(tabs).subspan(above));
    ImGui::End();

    const Tab tab = frame.ui.tab;
    if (tab == Tab::Scenes) {
        drawSceneBrowser(frame, area);
        return;
    }
    beginPanel(std::string(nameOf(tab)).c_str(), area, {px(14), px(4)}, true);
    if (tab == Tab::Solver) drawSolverTab(frame);
    if (tab == Tab::World) drawWorldTab(frame);
    if (tab == Tab::View) drawViewTab(frame);
    if (tab == Tab::Crowd) drawCrowdPanel(frame);
    if (tab == Tab::Robot) drawRobotPanel(frame);
    if (tab == Tab::Joints) drawJointPanel(frame);
    if (tab == Tab::Checks) drawChecksPanel(frame);
    if (tab == Tab::Inspect) drawInspector(frame);
    if (tab == Tab::Events) drawEventsPanel(frame);
    if (tab == Tab::Edit) drawEditPanel(frame);
    ImGui::End();
}

}  // namespace jostle::app
