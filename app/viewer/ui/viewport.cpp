#include "app/viewer/ui/viewport.h"

#include <imgui_impl_opengl3.h>

#include "app/viewer/ui/hud.h"
#include "app/viewer/ui/robot_panel.h"
#include "render/contact_overlay.h"

namespace jostle::app {
namespace {

constexpr std::chrono::milliseconds kSettlingTime{350};  ///< Stillness after which a picture is worth refining.
constexpr std::size_t kMostBodiesRefined = 500;  ///< Refining more would stall a software renderer for a second.
constexpr std::size_t kMostContactsBest = 20000, kMostContactsFast = 4000;

/// Pixels of the framebuffer to one of the window's coordinates.
float density() { return ImGui::GetIO().DisplayFramebufferScale.x; }

std::vector<BodyIndex> selectedBodies(const Selection& selection) {
    if (const auto* body = std::get_if<BodyIndex>(&selection)) return {*body};
    if (const auto* contact = std::get_if<ContactKey>(&selection)) return {contact->a, contact->b};
    return {};
}

void addTrails(render::Picture& picture, const Record& record, float pixel) {
    for (const auto& [body, trail] : record.trails) {
        const Vec3 origin = picture.model->bodies[body].originPose(picture.poses[body]).position;
        render::addTrail(picture, trail, record.checks.finished() ? nullptr : &origin, (*picture.colors)[body], pixel);
    }
}

}  // namespace

void Viewport::build(const Frame& frame, const Rect& area, Clock::time_point now) {
    placePanes(frame, area, now);
    followScene(frame);
    followRobot(frame);

    beginPanel("view", area, {0, 0});
    area_ = area;
    labels_ = ImGui::GetWindowDrawList();
    // What floats over the view comes first, and so has the first claim on the mouse.
    for (std::size_t i = 0; i < panes_.size(); ++i) {
        drawPaneHeader(frame.snapshot, i, panes_[i].header);
        drawPaneFlags(frame, frame.snapshot.worlds[i], panes_[i].area);
    }
    if (!capture_) drawViewControls(frame, area);
    takeMouse(frame, area);
    camera_.frame(framed_);
    scaleOverlays(frame);

    const render::Quality quality = chooseQuality(frame, now);
    contactsLeftOut_ = 0;
    pictures_.clear();
    for (std::size_t i = 0; i < panes_.size(); ++i) pictures_.push_back(makePicture(frame, i, quality));
    const auto forcePixels = static_cast<float>(overlayScale_.forceLength() / camera_.metresPerPixel()) / density();
    const bool spheres = frame.ui.joints && !frame.snapshot.worlds.front().record.spheres.empty();
    drawLegend(frame, area, {overlayScale_.referenceForce, forcePixels, contactsLeftOut_, spheres});
    ImGui::End();
}

void Viewport::draw(GLuint framebuffer) {
    const float height = ImGui::GetIO().DisplaySize.y;
    for (std::size_t i = 0; i < pictures_.size(); ++i) {
        const Rect& area = panes_[i].area;
        views_[i].update(renderer_, std::move(pictures_[i]));
        views_[i].target().copyTo(framebuffer, static_cast<int>(density() * area.x),
                                  static_cast<int>(density() * (height - area.bottom())));
    }
    for (std::size_t i = panes_.size(); i < views_.size(); ++i) views_[i].forget();
    pictures_.clear();
}

render::Image Viewport::image() const {
    const auto pixels = [](float length) { return static_cast<int>(density() * length); };
    const int width = std::max(pixels(area_.width), 1), height = std::max(pixels(area_.height), 1);
    render::Target target;
    target.bind(width, height, 0);
    const ImVec4 panel = ImGui::ColorConvertU32ToFloat4(kPanel);
    glClearColor(panel.x, panel.y, panel.z, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    for (std::size_t i = 0; i < panes_.size(); ++i) {
        const Rect& area = panes_[i].area;
        views_[i].target().copyTo(target.framebuffer(), pixels(area.x - area_.x),
                                  pixels(area_.bottom() - area.bottom()));
    }
    ImDrawData labels;
    labels.AddDrawList(labels_);
    labels.DisplayPos = {area_.x, area_.y};
    labels.DisplaySize = {area_.width, area_.height};
    labels.FramebufferScale = ImGui::GetIO().DisplayFramebufferScale;
    ImGui_ImplOpenGL3_RenderDrawData(&labels);
    return render::readPixels(target.framebuffer(), width, height);
}

void Viewport::frameSubject(const Frame& frame) {
    const std::vector<BodyIndex> selected = selectedBodies(frame.ui.selection);
    framed_.clear();
    for (const WorldSnapshot& world : frame.snapshot.worlds) {
        for (const BodyIndex index : selected) {
            const Body& body = world.model->bodies[index];
            // A contact's static body is mostly the ground.
            if (body.shape.type == ShapeType::Plane || (body.isStatic() && selected.size() > 1)) continue;
            const render::Ball ball = render::drawnBall(*world.model, index, world.poses[index]);
            framed_.push_back({ball.centre, (body.isStatic() ? 1 : 1.5) * ball.radius});
        }
    }
    if (!framed_.empty()) return;
    for (const WorldSnapshot& world : frame.snapshot.worlds) {
        const auto subject =
            render::subjectOf(*world.model, std::span(world.poses).first(frame.snapshot.scene->bodies));
        framed_.insert(framed_.end(), subject.begin(), subject.end());
    }
}

ImVec2 Viewport::toWindow(const Pane& pane, const render::Pixel& pixel) {
    return {pane.area.x + static_cast<float>(pixel.x) / density(),
            pane.area.y + static_cast<float>(pixel.y) / density()};
}

void Viewport::placePanes(const Frame& frame, const Rect& area, Clock::time_point now) {
    const auto& worlds = frame.snapshot.worlds;
    const double phase = capture_ ? 1 : frame.snapshot.playhead.at(now);
    Rect first = area, second = area;
    if (worlds.size() > 1 && area.width >= 0.9F * area.height) {
        first.width = second.width = std::floor(area.width / 2 - 1);
        second.x = area.right() - second.width;
    } else if (worlds.size() > 1) {
        first.height = second.height = std::floor(area.height / 2 - 1);
        second.y = area.bottom() - second.height;
    }
    panes_.clear();
    for (const WorldSnapshot& world : worlds) {
        Rect& part = panes_.empty() ? first : second;
        const Rect header = part.cutTop(px(kHeaderHeight));
        Pane& pane = panes_.emplace_back(Pane{header, part, interpolatedPoses(world, phase), {}, {}, phase});
        pane.contacts = render::drawnContacts(world.contacts, *world.model, world.before, pane.poses);
        for (std::size_t i = 0; frame.ui.joints && i < world.joints.size(); ++i) {
            pane.joints.push_back(readJoint(world.model->joints[i], world.joints[i], pane.poses, world.velocities));
        }
    }
    activePane_ = std::min(activePane_, panes_.size() - 1);
    camera_.width = std::max(1.0F, std::round(density() * first.width));
    camera_.height = std::max(1.0F, std::round(density() * first.height));
}

void Viewport::followScene(const Frame& frame) {
    const SceneInfo& scene = *frame.snapshot.scene;
    const Model& model = *frame.snapshot.worlds.front().model;
    const bool newRun = scene_ != frame.snapshot.scene, newScene = !scene_ || scene_->source != scene.source;
    if (newRun || colors_->size() != model.bodies.size()) {
        colors_ = std::make_shared<const std::vector<Vec3f>>(render::bodyColors(model, scene.bodies));
    }
    if (!newRun) return;
    const auto was = std::exchange(scene_, frame.snapshot.scene);
    typicalSize_ = render::typicalSize(model);
    gesture_ = Gesture::None;
    thrown_ = 0;

    std::vector<Pose> start(scene.bodies);
    std::ranges::transform(std::span(model.info).first(scene.bodies), start.begin(), &BodyInfo::initialPose);
    std::vector<render::Ball> subject = render::subjectOf(model, start);
    const auto lowest =
        std::ranges::min(subject, {}, [](const render::Ball& ball) { return ball.centre.z - ball.radius; });
    gridPoint_ = {0, 0, lowest.centre.z - lowest.radius - typicalSize_};

    // A crowd that is laid out afresh has other people.
    const auto gone = [&](BodyIndex body) { return body >= std::ssize(model.bodies) || was->bodies != scene.bodies; };
    if (newScene || std::ranges::any_of(selectedBodies(frame.ui.selection), gone)) frame.ui.select({});
    aimAtRun(was.get(), scene, std::move(subject));
}

void Viewport::scaleOverlays(const Frame& frame) {
    overlayScale_.pixel = density() * ImGui::GetStyle().FontScaleMain;
    double size = typicalSize_;
    for (const SphereRecord& pair : frame.snapshot.worlds.front().record.spheres) {
        size = std::max(size, scene_->model->joints[pair.joint].length);
    }
    overlayScale_.axisLength = std::min(0.42 * size, 36 * overlayScale_.pixel * camera_.metresPerPixel());
    std::vector<double> forces;
    for (const WorldSnapshot& world : frame.snapshot.worlds) {
        for (const SphereRecord& pair : world.record.spheres) forces.push_back(pair.usualForce);
    }
    for (const Pane& pane : panes_) {
        for (const ContactRecord& contact : pane.contacts) forces.push_back(norm(contact.force));
    }
    overlayScale_.referenceForce = render::referenceForce(std::move(forces), overlayScale_.referenceForce);
}

render::Quality Viewport::chooseQuality(const Frame& frame, Clock::time_point now) {
    if (std::exchange(lastCamera_, camera_) != camera_ || !frame.settings.paused) lastMotion_ = now;
    if (capture_) return *capture_;
    if (!frame.ui.autoQuality) return frame.ui.look.quality;
    const bool refine = now - lastMotion_ >= kSettlingTime && panes_.front().poses.size() <= kMostBodiesRefined;
    return !software_ || refine ? render::Quality::Best : render::Quality::Fast;
}

render::Picture Viewport::makePicture(const Frame& frame, std::size_t pane, render::Quality quality) {
    const UiState& ui = frame.ui;
    const WorldSnapshot& world = frame.snapshot.worlds[pane];
    const std::vector<ContactRecord>& contacts = panes_[pane].contacts;
    render::Picture picture{camera_,
                            ui.look,
                            world.model,
                            colors_,
                            panes_[pane].poses,
                            world.asleep,
                            selectedBodies(ui.selection),
                            gridPoint_,
                            {},
                            kOverlayReach * typicalSize_,
                            {},
                            {}};
    picture.gaits = world.record.gaits.at(panes_[pane].phase);
    picture.look.quality = quality;
    picture.look.muted = ui.overlays.any();

    if (ui.trails && ui.tab == Tab::Checks) addTrails(picture, world.record, overlayScale_.pixel);
    const bool jointInPanel = ui.panels && ui.tab == Tab::Joints;
    render::addJointStrokes(picture, panes_[pane].joints, overlayScale_,
                            jointInPanel ? std::optional(ui.joint) : std::nullopt);
    for (const SphereRecord& pair : world.record.spheres) {
        if (ui.joints)
            render::addSpheres(picture, world.model->joints[pair.joint], pair.trace, pair.report.forceOnB,
                               overlayScale_);
    }
    if (const auto* body = std::get_if<BodyIndex>(&ui.selection)) render::markFrames(picture, *body, overlayScale_);
    if (ui.overlays.any()) {
        const std::size_t most = quality == render::Quality::Best ? kMostContactsBest : kMostContactsFast;
        contactsLeftOut_ += render::addContactStrokes(picture, contacts, ui.overlays, overlayScale_, most);
    }
    if (const auto* key = std::get_if<ContactKey>(&ui.selection)) {
        if (const ContactRecord* contact = findContact(contacts, *key)) markContact(picture, *contact, overlayScale_);
    }
    if (gesture_ == Gesture::Grab) {
        const Vec3 hold = toWorld(picture.poses[grab_.body], grab_.anchor_B);
        picture.highlighted.push_back(grab_.body);
        picture.marks.push_back({hold, grab_.target_W, render::kNormalColor, 2 * overlayScale_.pixel, 0});
        picture.marks.push_back({hold, hold, render::kNormalColor, 9 * overlayScale_.pixel, 0});
    }
    markTargets(frame, world, picture);
    return picture;
}

void Viewport::markTargets(const Frame& frame, const WorldSnapshot& world, render::Picture& picture) const {
    for (int arm = 0; arm < std::ssize(world.arms); ++arm) {
        const ArmCommand& command = frame.settings.arms[arm];
        if (command.mode != ArmMode::Target) continue;
        render::markTarget(
            picture, command.target, toolPose(*world.model, arm, picture.poses).position, world.arms[arm].targetInReach,
            handle_ && handle_->arm == arm ? std::optional(handle_->part) : std::nullopt, overlayScale_.pixel);
    }
}

}  // namespace jostle::app
