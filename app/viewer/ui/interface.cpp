#include "app/viewer/ui/interface.h"

#include <imgui_impl_opengl3.h>

#include "app/viewer/ui/event_marks.h"
#include "app/viewer/ui/hud.h"
#include "app/viewer/ui/joint_panel.h"
#include "app/viewer/ui/keys.h"
#include "app/viewer/ui/panels.h"
#include "app/viewer/ui/time_axis.h"
#include "app/viewer/ui/timeline.h"
#include "engine/io/fclib/fclib.h"

namespace jostle::app {
namespace {

/// A load that is over sooner needs no word.
constexpr std::chrono::milliseconds kQuickLoad{200};

void drawRules(const Layout& layout) {
    ImDrawList& draw = *ImGui::GetBackgroundDrawList();
    const auto rule = [&](float x, float y, float width, float height) {
        draw.AddRectFilled({x, y}, {x + width, y + height}, kRule);
    };
    rule(0, layout.toolbar.bottom() - 1, layout.toolbar.width, 1);
    rule(0, layout.plots.y, layout.plots.width, 1);
    rule(0, layout.timeline.y, layout.timeline.width, 1);
    rule(0, layout.status.y, layout.status.width, 1);
    rule(layout.sidebar.x, layout.sidebar.y, 1, layout.sidebar.height);
    rule(layout.scenes.right() - 1, layout.scenes.y, 1, layout.scenes.height);
}

Followed followedBy(const UiState& ui) {
    if (ui.tab == Tab::Joints) return JointKey{ui.joint};
    return std::visit([](const auto& selected) { return Followed(selected); }, ui.selection);
}

}  // namespace

Interface::Interface(const UiState& state, std::function<void(Command)> send) : state_(state), send_(std::move(send)) {
    if (!ImGui_ImplOpenGL3_Init("#version 330 core")) throw render::GlError("Dear ImGui cannot load OpenGL");
}

Interface::~Interface() { ImGui_ImplOpenGL3_Shutdown(); }

void Interface::build(const Snapshot& snapshot, float displayScale, std::optional<FrameRate> frameRate) {
    const ImVec2 size = ImGui::GetIO().DisplaySize;
    const float scale = interfaceScale(size.x, size.y, state_.scale > 0 ? state_.scale : displayScale);
    applyTheme(scale);
    ImGui_ImplOpenGL3_NewFrame();
    ImGui::NewFrame();

    follow(snapshot);
    chooseTab(snapshot);
    anchors_.clear();
    const Frame frame{snapshot, settings_, state_, [this](Command command) { send(std::move(command)); }, anchors_};
    if (!ImGui::IsMouseDown(ImGuiMouseButton_Left) && !ImGui::IsAnyItemActive()) state_.scrubbing.reset();
    if (std::exchange(seenTime_, snapshot.time) != snapshot.time && !state_.scrubbing) showPresent(frame);
    const Layout layout = arrange(size.x, size.y, scale, state_.panels);
    viewport_.build(frame, layout.view, Clock::now());
    if (const auto& notice = snapshot.notice; notice && std::exchange(seenNotice_, notice->id) != notice->id) {
        if (notice->body) state_.select(*notice->body);
    }
    if (const auto& stop = snapshot.stop; stop && std::exchange(seenStop_, stop->id) != stop->id)
        showEventStop(frame, *stop);
    if (state_.panels) {
        drawPanels(frame, layout, frameRate);
    } else {
        drawFloatingInspector(frame, layout.view);
    }
    drawNotice(frame, layout.view);
    drawLoading(frame, layout.view);
    drawHelp(frame);
    if (!exporter_.active() && !problem_) handleKeys(frame, viewport_);
    fileDialog_.draw(frame);
    const bool problemIsWorking = state_.problemAsked || (problem_ && problem_->working());
    drawProblem(frame);
    exporter_.build(frame, viewport_, unanswered_.empty());

    const bool wantContacts =
        exporter_.wantsContacts() || state_.overlays.any() || !std::holds_alternative<std::monostate>(state_.selection);
    if (wantContacts != settings_.wantContacts) send(SetWantContacts{wantContacts});
    const bool wantCheck = state_.overlays.paint == render::Paint::Error;
    if (wantCheck != settings_.wantCheck) send(SetWantCheck{wantCheck});
    if (const Followed followed = followedBy(state_); followed != settings_.followed) send(Follow{followed});
    atRest_ = settings_.paused && unanswered_.empty() && !ImGui::IsAnyItemActive() && !snapshot.busy &&
              !exporter_.active() && !problemIsWorking;
    ImGui::Render();
}

void Interface::draw(GLuint framebuffer) {
    // One clear is the background of every panel: far cheaper than filling them on a software renderer.
    const ImVec4 panel = ImGui::ColorConvertU32ToFloat4(kPanel);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glClearColor(panel.x, panel.y, panel.z, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    viewport_.draw(framebuffer);
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
    exporter_.afterDraw(viewport_);
}

void Interface::send(Command command) {
    if (const auto* load = std::get_if<LoadScene>(&command); load != nullptr && fclib::isProblemPath(load->source)) {
        state_.problemAsked = load->source;
        command = SetPaused{true};
    }
    applyToSettings(command, settings_);
    unanswered_.push_back(command);
    send_(std::move(command));
}

void Interface::open(const std::string& path) {
    std::error_code ignored;
    state_.help = false;
    state_.choosingFile = std::filesystem::is_directory(path, ignored);
    state_.choosingFile ? fileDialog_.startIn(readTypedPath({}, path + "/").folder) : send(LoadScene{path});
}

void Interface::follow(const Snapshot& snapshot) {
    for (; answered_ < snapshot.commandsApplied && !unanswered_.empty(); ++answered_) unanswered_.pop_front();
    settings_ = snapshot.settings;
    for (const Command& command : unanswered_) {
        if (!isStale(command, snapshot.scene->run)) applyToSettings(command, settings_);
    }
}

/// A scene opens at what it has to show, unless the sidebar is in use for choosing scenes.
void Interface::chooseTab(const Snapshot& snapshot) {
    const Model& model = *snapshot.scene->model;
    const bool newScene = seenSource_ != snapshot.scene->source;
    if (newScene || state_.joint >= std::ssize(model.joints)) state_.joint = mostTellingJoint(model);
    if (newScene || state_.robot >= std::ssize(model.robots)) state_.robot = 0;
    if (!newScene) return;
    state_.followRobot = !model.robots.empty() && !snapshot.scene->robots.front().wheels.empty();
    seenSource_ = snapshot.scene->source;
    state_.zoom = {};
    if (state_.tab == Tab::Scenes && !snapshot.scene->robotAlone()) return;
    const Record& record = snapshot.worlds.front().record;
    const bool motorized = !model.joints.empty() && model.joints[state_.joint].drive.motor.mode != MotorMode::Off;
    if (motorized) state_.tab = Tab::Joints;
    if (!record.checks.results().empty()) state_.tab = Tab::Checks;
    if (!record.spheres.empty()) state_.tab = Tab::Joints;
    if (!model.robots.empty()) state_.tab = Tab::Robot;
    if (model.rods) state_.tab = Tab::Rods;
    if (model.crowd) state_.tab = Tab::Crowd;
}

void Interface::drawProblem(const Frame& frame) {
    if (exporter_.active()) {
        problem_.reset();  // One dialog at a time, and the exporter's may be about closing the window.
    } else if (state_.problemAsked) {
        problem_ = std::make_unique<ProblemDialog>(*std::exchange(state_.problemAsked, std::nullopt));
    }
    if (problem_ && !problem_->draw(frame)) problem_.reset();
}

void Interface::drawLoading(const Frame& frame, const Rect& view) {
    const auto load = std::ranges::find_if(unanswered_, startsRun);
    if (load == unanswered_.end()) {
        loadingSince_.reset();
        return;
    }
    if (!loadingSince_) loadingSince_ = Clock::now();
    const Clock::duration waited = Clock::now() - *loadingSince_;
    if (waited >= kQuickLoad) drawLoadingCard(frame, view, *load, Seconds(waited).count());
}

void Interface::drawPanels(const Frame& frame, const Layout& layout, std::optional<FrameRate> frameRate) const {
    drawRules(layout);
    drawToolbar(frame, layout);
    drawCaption(frame, layout.caption);
    if (!layout.scenes.empty()) drawSceneBrowser(frame, layout.scenes);
    drawSidebar(frame, layout);
    drawPlots(frame, layout.plots);
    drawTimeline(frame, layout.timeline);
    drawStatusBar(frame, layout, render::gridSpacing(viewport_.camera()), frameRate);
}

}  // namespace jostle::app
