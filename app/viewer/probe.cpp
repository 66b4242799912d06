#include "app/viewer/probe.h"

#include <fstream>
#include <nlohmann/json.hpp>
#include <ranges>

#include "app/viewer/ui/checks_panel.h"
#include "app/viewer/ui/overlay_table.h"
#include "app/viewer/ui/plot_parts.h"
#include "app/viewer/ui/robot_panel.h"
#include "engine/crowd/crowd.h"

namespace jostle::app {
namespace {

using Json = nlohmann::json;

constexpr std::size_t kMostListed = 64;

Json toJson(const Vec3& v) { return {v.x, v.y, v.z}; }

Json toJson(const ContactKey& key) { return {key.a, key.b, key.point}; }

Json onScreen(const Viewport& viewport, const Pane& pane, const Vec3& point) {
    const auto pixel = viewport.camera().project(point);
    if (!pixel) return nullptr;
    const ImVec2 place = Viewport::toWindow(pane, *pixel);
    return {place.x, place.y};
}

Json describeJoints(const WorldSnapshot& world, const Viewport& viewport, const Pane& pane) {
    Json joints = Json::array();
    for (std::size_t i = 0; i < std::min(pane.joints.size(), kMostListed); ++i) {
        const Joint& joint = world.model->joints[i];
        const JointReading& reading = pane.joints[i];
        joints.push_back({{"position", reading.position.x},
                          {"speed", reading.speed.x},
                          {"apart", norm(reading.frameB.position - reading.frameA.position)},
                          {"limits", {joint.drive.limits.low, joint.drive.limits.high}},
                          {"radii", {joint.radiusA, joint.radiusB}},
                          {"anchor_b", toJson(joint.anchorB)},
                          {"rolling", joint.rolling},
                          {"pixel", onScreen(viewport, pane, render::jointHandle(joint, reading))}});
    }
    return joints;
}

Json describeArms(const WorldSnapshot& world, const Viewport& viewport, const Pane& pane) {
    Json arms = Json::array();
    for (int i = 0; i < std::ssize(world.arms); ++i) {
        const ArmCommand& command = world.arms[i].command;
        const Vec3& target = command.target.position;
        Json axes = Json::array();
        for (const Vec3& axis : kIdentity.column) {
            const double pixel = viewport.camera().depthOf(target) / viewport.camera().focalLength();
            axes.push_back(onScreen(viewport, pane, target + 68 * pixel * axis));
        }
        arms.push_back({{"mode", command.mode},
                        {"target", toJson(target)},
                        {"turn", toJson(toRotationVector(command.target.orientation))},
                        {"tool", toJson(toolPose(*world.model, i, world.poses).position)},
                        {"in_reach", world.arms[i].targetInReach},
                        {"gripping", command.gripping},
                        {"pixel", onScreen(viewport, pane, target)},
                        {"arrows", axes}});
    }
    return arms;
}

Json describeCrowd(const Model& model) {
    if (!model.crowd) return nullptr;
    const CrowdSettings& settings = model.crowd->settings;
    return {{"people", model.crowd->people.size()},
            {"layout", settings.layout},
            {"speed", settings.speed},
            {"first", model.crowd->people.front().body}};
}

Json describeBody(const WorldSnapshot& world, const Viewport& viewport, const Pane& pane, std::size_t i) {
    const Model& model = *world.model;
    return {{"index", i},
            {"name", model.info[i].name},
            {"mass", model.bodies[i].mass},
            {"material", model.materials[model.bodies[i].material].name},
            {"position", toJson(world.poses[i].position)},
            {"turn", toJson(toRotationVector(world.poses[i].orientation))},
            {"pixel", onScreen(viewport, pane, (i < pane.poses.size() ? pane.poses[i] : world.poses[i]).position)}};
}

Json describeAnnals(const WorldSnapshot& world) {
    Json events = Json::array(), changes = Json::array();
    for (const Event& event : world.eventLog.items() | std::views::take(kMostListed)) {
        events.push_back({{"kind", kEventKeys[static_cast<std::size_t>(event.kind)]},
                          {"step", event.step},
                          {"body", event.body},
                          {"cause", event.cause}});
    }
    for (const Change& change : world.changes.items() | std::views::take(kMostListed)) {
        changes.push_back({{"step", change.step}, {"text", change.text}, {"setting", change.setting}});
    }
    return {{"events", events},
            {"changes", changes},
            {"samples", world.history.samples().size()},
            {"traced", world.trace.size()}};
}

Json describeWorld(const WorldSnapshot& world, const Interface& interface, const Pane& pane) {
    const Viewport& viewport = interface.viewport();
    Json bodies = Json::object(), contacts = Json::array(), params, selected;
    for (std::size_t i = 0; i < std::min(world.poses.size(), kMostListed); ++i) {
        if (!world.model->info[i].removed) bodies[world.model->info[i].name] = describeBody(world, viewport, pane, i);
    }
    if (const auto* body = std::get_if<BodyIndex>(&interface.state().selection);
        body != nullptr && *body < std::ssize(world.poses)) {
        selected = describeBody(world, viewport, pane, *body);
    }
    for (const ParamInfo& param : paramTable()) params[param.key] = param.get(world.params);
    for (const ContactRecord& contact : pane.contacts | std::views::take(kMostListed)) {
        contacts.push_back({{"key", toJson(keyOf(contact))},
                            {"force", toJson(contact.force)},
                            {"pixel", onScreen(viewport, pane, contact.position)}});
    }
    Json all = {{"solver", name(world.solver)},
                {"step", world.step},
                {"hash", world.hash},
                {"params", params},
                {"prior", world.prior},
                {"selected", selected},
                {"shown", std::ranges::count_if(world.model->info, &BodyInfo::shown)},
                {"bodies", bodies},
                {"contacts", contacts},
                {"joints", describeJoints(world, viewport, pane)},
                {"arms", describeArms(world, viewport, pane)},
                {"crowd", describeCrowd(*world.model)},
                {"passed", world.record.checks.count(Verdict::Passed)},
                {"failed", world.record.checks.count(Verdict::Failed)},
                {"sweeps", world.report.solve.sweeps},
                {"gravity", toJson(world.model->gravity)},
                {"width", pane.area.width}};
    all.update(describeAnnals(world));
    return all;
}

Json describeTimeline(const Snapshot& snapshot, const UiState& state) {
    constexpr std::array kKeeping{"whole", "thinned", "off"};
    const TimelineInfo& timeline = snapshot.timeline;
    const TimeSpan span = zoomed(wholeSpan(snapshot), state.zoom);
    return {{"last", timeline.lastStep},
            {"keeping", kKeeping[static_cast<std::size_t>(timeline.keeping)]},
            {"bytes", timeline.bytes},
            {"budget", snapshot.settings.historyBudget},
            {"seeking", timeline.seeking.has_value()},
            {"playback", timeline.playback},
            {"span", {span.from, span.to}}};
}

Json describeFork(const Snapshot& snapshot) {
    if (!snapshot.fork) return nullptr;
    constexpr std::array kReaches{"both", "A", "B"};
    const auto describe = [](const std::optional<Divergence>& divergence) {
        return divergence ? Json{{"step", divergence->step}, {"body", divergence->body}} : Json();
    };
    return {{"step", snapshot.fork->step},
            {"reach", kReaches[static_cast<std::size_t>(snapshot.settings.reach)]},
            {"first", describe(snapshot.fork->first)},
            {"visible", describe(snapshot.fork->visible)},
            {"differences", snapshot.fork->differences}};
}

Json describeCheck(const Snapshot& snapshot) {
    if (!snapshot.check) return nullptr;
    Json largest = Json::array();
    for (const exact::StepCheck& branch : snapshot.check->branches) largest.push_back(branch.largest());
    return {{"running", snapshot.check->running()}, {"step", snapshot.check->step}, {"largest", largest}};
}

Json describeProblem(const ProblemDialog* dialog) {
    if (dialog == nullptr) return nullptr;
    const ProblemStudy study = dialog->study();
    Json errors = Json::array();
    for (const exact::Solution& solution : study.solutions) errors.push_back(solution.error);
    return {{"errors", errors}, {"failure", study.failure}};
}

Json describeInterface(const Interface& interface) {
    const UiState& state = interface.state();
    const render::Camera& camera = interface.viewport().camera();
    Json anchors = Json::object(), overlaysOn = Json::array(), logarithmic = Json::array();
    for (std::size_t i = 0; i < kSeriesCount; ++i) {
        if (isLogarithmic(state, static_cast<Plot>(i))) logarithmic.push_back(seriesTable()[i].label);
    }
    for (const OverlayInfo& overlay : overlayTable()) {
        if (overlay.isOn(state)) overlaysOn.push_back(overlay.key);
    }
    for (const auto& [key, box] : interface.anchors()) anchors[key] = {box.x, box.y, box.width, box.height};
    const Json selection =
        std::visit(Overloaded{[](std::monostate) { return Json(); }, [](BodyIndex body) { return Json(body); },
                              [](const ContactKey& key) { return toJson(key); }},
                   state.selection);
    return {{"anchors", anchors},
            {"selection", selection},
            {"tab", state.tab},
            {"ghost", state.ghost},
            {"overlays_on", overlaysOn},
            {"logarithmic", logarithmic},
            {"event", state.event ? Json{state.event->branch, state.event->step, state.event->place} : Json()},
            {"joint", state.joint},
            {"dialog", state.choosingFile ? Json(interface.fileDialog().folder().string()) : Json()},
            {"collision", state.look.collisionShapes},
            {"help", state.help},
            {"typing", ImGui::GetIO().WantTextInput},
            {"overlays", {state.overlays.contacts, state.overlays.forces, state.overlays.clusters}},
            {"camera", {{"target", toJson(camera.target)}, {"distance", camera.distance}, {"yaw", camera.yaw}}}};
}

}  // namespace

void writeProbe(const std::filesystem::path& path, const Snapshot& snapshot, const Interface& interface,
                std::optional<FrameRate> frameRate) {
    Json probe = describeInterface(interface);
    probe.update({{"scene", snapshot.scene->source},
                  {"run", snapshot.scene->run},
                  {"steps", snapshot.steps},
                  {"time", snapshot.time},
                  {"timeline", describeTimeline(snapshot, interface.state())},
                  {"fork", describeFork(snapshot)},
                  {"check", describeCheck(snapshot)},
                  {"problem", describeProblem(interface.problem())},
                  {"at_rest", interface.atRest()},
                  {"saving", snapshot.saving.has_value()},
                  {"unsaved", snapshot.unsavedEdits},
                  {"undo", snapshot.worlds.front().undo.undoLabel()},
                  {"notice_title", snapshot.notice ? snapshot.notice->title : ""},
                  {"paused", snapshot.settings.paused},
                  {"time_scale", snapshot.settings.timeScale},
                  {"slowed_to", snapshot.slowedTo.value_or(0)},
                  {"fps", {frameRate.value_or(FrameRate{}).mean, frameRate.value_or(FrameRate{}).deviation}},
                  {"doubt", doubtAboutChecks(snapshot)},
                  {"notice", snapshot.notice ? snapshot.notice->text : ""}});
    for (const ParamInfo& param : paramTable()) probe["params"][param.key] = param.get(snapshot.settings.params);
    const std::span<const Pane> panes = interface.viewport().panes();
    for (std::size_t i = 0; i < snapshot.worlds.size(); ++i) {
        probe["worlds"].push_back(describeWorld(snapshot.worlds[i], interface, panes[std::min(i, panes.size() - 1)]));
    }
    const std::filesystem::path partial = path.string() + ".partial";
    std::ofstream(partial) << probe.dump(-1, ' ', false, Json::error_handler_t::replace);
    std::filesystem::rename(partial, path);
}

}  // namespace jostle::app
