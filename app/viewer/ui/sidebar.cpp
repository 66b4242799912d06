#include <fmt/format.h>

#include "app/viewer/ui/branches.h"
#include "app/viewer/ui/checks_panel.h"
#include "app/viewer/ui/crowd_panel.h"
#include "app/viewer/ui/fork_panel.h"
#include "app/viewer/ui/joint_panel.h"
#include "app/viewer/ui/panels.h"
#include "app/viewer/ui/param_group.h"
#include "app/viewer/ui/robot_panel.h"
#include "app/viewer/ui/setting.h"
#include "app/viewer/ui/surface_settings.h"

namespace jostle::app {
namespace {

constexpr std::array<std::string_view, 14> kTabNames{"Scenes", "Solver", "World",    "View",    "Crowd",
                                                     "Robot",  "Joints", "Checks",   "Inspect", "Events",
                                                     "Edit",   "Fork",   "Learning", "Rods"};

constexpr float kTabHeight = 28;

void drawParamGroup(const Frame& frame, ParamGroup group, std::string_view title, ImU32 accent, bool sleep = false) {
    heading(title, accent);
    drawParams(frame, group, accent, sleep);
}

void drawSolverTab(const Frame& frame) {
    // The rows close up before the tab has to scroll.
    const auto isHere = [](const ParamInfo& param) {
        return !isAboutSleep(param) && param.group != ParamGroup::Learning && param.group != ParamGroup::Rods;
    };
    const auto rows = static_cast<float>(std::ranges::count_if(paramTable(), isHere));
    const float spare = ImGui::GetContentRegionAvail().y - rows * px(kSettingHeight) - 4 * px(kHeadingHeight);
    ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing,
                         std::clamp(std::floor(spare / (rows + 2)), 1.0F, std::max(px(4), 1.0F)));
    drawParamGroup(frame, ParamGroup::Both, "All solvers", kDimText);
    drawParamGroup(frame, ParamGroup::Baseline, "Baseline", solverColor(SolverKind::Baseline));
    drawParamGroup(frame, ParamGroup::Optimizer, "Optimizer", solverColor(SolverKind::Optimizer));
    drawParams(frame, ParamGroup::Friction, solverColor(SolverKind::Optimizer));
    drawParamGroup(frame, ParamGroup::Exact, "Exact", solverColor(SolverKind::Exact));
    ImGui::PopStyleVar();
}

void drawMaterial(const Frame& frame, int index) {
    const Material material = frame.settings.materials[index];
    heading("Material: " + material.name);
    const auto change =
        drawSurface(frame, index, material, "friction " + material.name, "restitution " + material.name);
    if (change) frame.edit(change->edit);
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

    const std::vector<bool>& used = frame.census(frame.world()).used;
    for (int i = 0; i < std::min(std::ssize(used), std::ssize(frame.settings.materials)); ++i) {
        if (used[i]) drawMaterial(frame, i);
    }
}

/// The tabs that set the world up, of those that have something to show.
std::vector<Tab> settingTabs(const Snapshot& snapshot, const Layout& layout) {
    std::vector<Tab> tabs{Tab::Solver, Tab::World};
    if (layout.scenes.empty()) tabs.insert(tabs.begin(), Tab::Scenes);
    if (snapshot.scene->model->crowd) tabs.push_back(Tab::Crowd);
    if (snapshot.scene->model->rods) tabs.push_back(Tab::Rods);
    if (!snapshot.scene->robots.empty()) tabs.push_back(Tab::Robot);
    if (!snapshot.scene->model->joints.empty()) tabs.push_back(Tab::Joints);
    tabs.push_back(Tab::Edit);
    return tabs;
}

/// Those that look into it.
std::vector<Tab> lookingTabs(const Snapshot& snapshot) {
    std::vector<Tab> tabs{Tab::View, Tab::Inspect, Tab::Events, Tab::Fork, Tab::Learning};
    if (!snapshot.worlds.front().record.checks.results().empty()) tabs.push_back(Tab::Checks);
    return tabs;
}

std::string_view nameOf(Tab tab) { return kTabNames[static_cast<std::size_t>(tab)]; }

void drawTabs(const Frame& frame, Rect row, std::span<const Tab> tabs) {
    const float size = tabs.size() > 5 ? 20.0F - static_cast<float>(tabs.size()) : kBody.size;
    const auto count = static_cast<float>(tabs.size());
    float spare = row.width;
    for (const Tab tab : tabs) spare -= textWidth(nameOf(tab), {size, true});
    const float even = row.width / count;
    for (const Tab tab : tabs) {
        const float width = tabs.size() > 4 ? textWidth(nameOf(tab), {size, true}) + spare / count : even;
        const Rect box =
            frame.anchor("tab " + std::string(nameOf(tab)), row.cutLeft(tab == tabs.back() ? row.width : width));
        if (clickable(nameOf(tab), box)) frame.ui.tab = tab;
        const bool chosen = frame.ui.tab == tab;
        if (chosen || ImGui::IsItemHovered()) drawBox(box, chosen ? kChosen : kControl, px(6));
        drawText(box, nameOf(tab), {size, chosen}, chosen || ImGui::IsItemHovered() ? kText : kDimText, 0.5F);
    }
}

/// Above the tabs that set something, for as long as there are two branches.
void drawReachBanner(const Frame& frame, const Rect& area) {
    beginPanel("reach", area, {0, 0});
    const bool one = frame.settings.reach != Reach::Both;
    drawBox(area, withAlpha(one ? branchColor(frame.snapshot, frame.focus()) : kDimText, one ? 34 : 12), 0);
    drawReachChoice(frame, {area.x + px(14), area.y + px(5), area.width - 2 * px(14), area.height - 2 * px(5)});
    ImGui::End();
}

}  // namespace

void drawSidebar(const Frame& frame, const Layout& layout) {
    const std::vector<Tab> setting = settingTabs(frame.snapshot, layout), looking = lookingTabs(frame.snapshot);
    if (std::ranges::count(setting, frame.ui.tab) + std::ranges::count(looking, frame.ui.tab) == 0)
        frame.ui.tab = Tab::Solver;
    Rect area = layout.sidebar;
    Rect strip = area.cutTop(2 * px(kTabHeight) + px(10));
    beginPanel("tabs", strip, {0, 0});
    drawBox(strip.cutBottom(1), kRule, 0);
    strip = {strip.x + px(7), strip.y + px(4), strip.width - px(13), strip.height};
    drawTabs(frame, strip.cutTop(px(kTabHeight)), setting);
    drawTabs(frame, strip.cutTop(px(kTabHeight)), looking);
    ImGui::End();

    const Tab tab = frame.ui.tab;
    if (tab == Tab::Scenes) {
        drawSceneBrowser(frame, area);
        return;
    }
    if (frame.snapshot.worlds.size() > 1 &&
        (tab == Tab::Fork || tab == Tab::Learning || std::ranges::count(setting, tab) > 0))
        drawReachBanner(frame, area.cutTop(px(34)));
    beginPanel(std::string(nameOf(tab)).c_str(), area, {px(14), px(4)}, true);
    if (tab == Tab::Solver) drawSolverTab(frame);
    if (tab == Tab::World) drawWorldTab(frame);
    if (tab == Tab::View) drawViewTab(frame);
    if (tab == Tab::Crowd) drawCrowdPanel(frame);
    if (tab == Tab::Rods) drawRodPanel(frame);
    if (tab == Tab::Robot) drawRobotPanel(frame);
    if (tab == Tab::Joints) drawJointPanel(frame);
    if (tab == Tab::Checks) drawChecksPanel(frame);
    if (tab == Tab::Inspect) drawInspector(frame);
    if (tab == Tab::Events) drawEventsPanel(frame);
    if (tab == Tab::Edit) drawEditPanel(frame);
    if (tab == Tab::Fork) drawForkPanel(frame);
    if (tab == Tab::Learning) drawLearningPanel(frame);
    ImGui::End();
}

}  // namespace jostle::app
