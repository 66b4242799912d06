#include "app/viewer/ui/viewport.h"

#include <imgui_impl_opengl3.h>

#include "app/viewer/ui/hud.h"
#include "render/contact_overlay.h"

namespace jostle::app {
namespace {

constexpr std::chrono::milliseconds kSettlingTime{350};  ///< Stillness after which a picture is worth refining.
constexpr std::size_t kMostBodiesRefined = 500;  ///< Refining more would stall a software renderer for a second.

/// Pixels of the framebuffer to one of the window's coordinates.
float density() { return ImGui::GetIO().DisplayFramebufferScale.x; }

std::vector<BodyIndex> selectedBodies(const Selection& selection) {
    if (const auto* body = std::get_if<BodyIndex>(&selection)) return {*body};
    if (const auto* contact = std::get_if<ContactKey>(&selection)) return {contact->a, contact->b};
    return {};
}

/// Those that the model has. A seek or an edit may have taken the rest away.
std::vector<BodyIndex> presentIn(const Model& model, std::vector<BodyIndex> bodies) {
    std::erase_if(
        bodies, [&](BodyIndex body) { return body < 0 || body >= std::ssize(model.info) || model.info[body].removed; });
    return bodies;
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
    drawHeaders(frame);
    if (!capture_) drawViewControls(frame, area);
    chooseSights(frame);
    takeMouse(frame, area);
    if (framing_ != camera_) camera_.frame(framed_);
    framing_ = camera_;
    frame.ui.camera = {camera_.eye(), camera_.target};

    overlayScale_.pixel = density() * ImGui::GetStyle().FontScaleMain;
    legend_ = {};
    chooseSights(frame);  // A section may go with the camera.
    scaleOverlays(frame);
    makePictures(frame, chooseQuality(frame, now));
    if (const auto pixel = std::exchange(clicked_, std::nullopt)) selectAt(frame, *pixel);
    legend_.forceLength = static_cast<float>(overlayScale_.forceLength() / camera_.metresPerPixel()) / density();
    drawLegend(frame, area, legend_);
    ImGui::End();
}

void Viewport::draw(GLuint framebuffer) {
    const float height = ImGui::GetIO().DisplaySize.y;
    for (std::size_t i = 0; i < views_.size(); ++i) {
        std::optional<render::Picture> picture = std::exchange(pictures_[i], std::nullopt);
        if (!picture) {
            views_[i].forget();
            continue;
        }
        const Rect& area = panes_[i].area;
        views_[i].update(renderer_, std::move(*picture));
        views_[i].target().copyTo(framebuffer, static_cast<int>(density() * area.x),
                                  static_cast<int>(density() * (height - area.bottom())));
    }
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
        if (isGhost(i)) continue;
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
    framing_.reset();
    for (const WorldSnapshot& world : frame.snapshot.worlds) {
        for (const BodyIndex index : presentIn(*world.model, selected)) {
            const Body& body = world.model->bodies[index];
            // A contact's static body is mostly the ground.
            if (body.shape.type == ShapeType::Plane || (body.isStatic() && selected.size() > 1)) continue;
            const render::Ball ball = render::drawnBall(*world.model, index, world.poses[index]);
            framed_.push_back({ball.centre, (body.isStatic() ? 1 : 1.5) * ball.radius});
        }
    }
    if (!framed_.empty()) return;
    for (const WorldSnapshot& world : frame.snapshot.worlds) {
        const auto subject = render::subjectOf(*world.model, world.poses);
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
    ghosting_ = frame.ui.ghost && worlds.size() > 1;
    if (!ghosting_) solid_ = 0;
    Rect first = area, second = area;
    if (worlds.size() > 1 && (ghosting_ || area.width >= 0.9F * area.height)) {
        first.width = second.width = std::floor(area.width / 2 - 1);
        second.x = area.right() - second.width;
    } else if (worlds.size() > 1) {
        first.height = second.height = std::floor(area.height / 2 - 1);
        second.y = area.bottom() - second.height;
    }
    panes_.resize(worlds.size());
    for (std::size_t i = 0; i < panes_.size(); ++i) {
        Rect part = i == 0 ? first : second;
        panes_[i].header = part.cutTop(px(kHeaderHeight));
        panes_[i].area = ghosting_ ? Rect{area.x, part.y, area.width, part.height} : part;
        fillPane(frame, i, phase);
    }
    activePane_ = ghosting_ ? solid_ : std::min(activePane_, panes_.size() - 1);
    camera_.width = std::max(1.0F, std::round(density() * panes_.front().area.width));
    camera_.height = std::max(1.0F, std::round(density() * panes_.front().area.height));
}

void Viewport::fillPane(const Frame& frame, std::size_t index, double phase) {
    const WorldSnapshot& world = frame.snapshot.worlds[index];
    Pane& pane = panes_[index];
    const bool moved = pane.serial != world.serial || pane.phase != phase;
    if (moved) {
        pane.serial = world.serial;
        pane.phase = phase;
        std::swap(pane.poses, pane.sparePoses);
        interpolatePoses(world, phase, pane.poses.rewrite(world.poses.size()));
        pane.curvatures = world.curvatures;
        for (std::size_t k = 0; phase < 1 && k < pane.curvatures.size(); ++k) {
            pane.curvatures[k] += (1 - phase) * (world.curvaturesBefore[k] - world.curvatures[k]);
        }
    }
    // A selected body alone needs none. A selected contact's arrow, or a sphere joint's, is scaled by them all.
    const render::Overlays& overlays = frame.ui.overlays;
    const bool wanted = overlays.marksContacts() || overlays.chains || overlays.selectedOnly ||
                        std::holds_alternative<ContactKey>(frame.ui.selection) || !world.record.spheres.empty();
    if (std::exchange(pane.hasContacts, wanted) != wanted || moved) {
        pane.contacts = wanted ? render::drawnContacts(world.contacts, *world.model, world.before, pane.poses)
                               : std::vector<ContactRecord>();
        contactChoice_.reset();
    }
    pane.selected = presentIn(*world.model, selectedBodies(frame.ui.selection));
    pane.joints.clear();
    for (std::size_t i = 0; (frame.ui.joints || overlays.jointFrames) && i < world.joints.size(); ++i) {
        pane.joints.push_back(readJoint(world.model->joints[i], world.joints[i], pane.poses, world.velocities));
    }
}

void Viewport::drawHeaders(const Frame& frame) {
    for (std::size_t i = 0; i < panes_.size(); ++i) {
        drawPaneHeader(frame.snapshot, i, panes_[i].header);
        if (!isGhost(i)) drawPaneFlags(frame, frame.snapshot.worlds[i], panes_[i].area);
    }
    if (!ghosting_) return;
    if (clickable("ghost", frame.anchor("ghost header", panes_[1 - solid_].header))) activePane_ = solid_ = 1 - solid_;
    tooltip("This branch is the ghost. Click to make it the solid one, which has the overlays.");
}

void Viewport::followScene(const Frame& frame) {
    const SceneInfo& scene = *frame.snapshot.scene;
    if (scene_ == frame.snapshot.scene) return;
    const Model& model = *scene.model;
    const bool newScene = !scene_ || scene_->source != scene.source;
    const auto was = std::exchange(scene_, frame.snapshot.scene);
    typicalSize_ = render::typicalSize(model);
    if (gesture_ == Gesture::Gizmo) gizmo_.release(frame);
    gesture_ = Gesture::None;
    if (newScene) frame.ui.overlays.section.point.reset();
    thrown_ = 0;

    std::vector<Pose> start(model.info.size());
    std::ranges::transform(model.info, start.begin(), &BodyInfo::initialPose);
    std::vector<render::Ball> subject = render::subjectOf(model, start);
    const auto lowest =
        std::ranges::min(subject, {}, [](const render::Ball& ball) { return ball.centre.z - ball.radius; });
    gridPoint_ = {0, 0, lowest.centre.z - lowest.radius - typicalSize_};

    // A crowd that is laid out afresh has other people.
    const auto gone = [&](BodyIndex body) { return body >= std::ssize(model.bodies) || was->bodies != scene.bodies; };
    if (newScene || std::ranges::any_of(selectedBodies(frame.ui.selection), gone)) frame.ui.select({});
    aimAtRun(was.get(), scene, std::move(subject));
}

render::Quality Viewport::chooseQuality(const Frame& frame, Clock::time_point now) {
    if (std::exchange(lastCamera_, camera_) != camera_ || !frame.settings.paused) lastMotion_ = now;
    if (capture_) return *capture_;
    if (!frame.ui.autoQuality) return frame.ui.look.quality;
    const bool refine = now - lastMotion_ >= kSettlingTime && panes_.front().poses.size() <= kMostBodiesRefined;
    return !software_ || refine ? render::Quality::Best : render::Quality::Fast;
}

}  // namespace jostle::app
