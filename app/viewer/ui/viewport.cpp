#include "app/viewer/ui/viewport.h"

#include "app/viewer/ui/hud.h"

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

}  // namespace

void Viewport::build(const Frame& frame, const Rect& area, Clock::time_point now) {
    placePanes(frame, area, now);
    followScene(frame);

    beginPanel("view", area, {0, 0});
    // What floats over the view comes first, and so has the first claim on the mouse.
    for (std::size_t i = 0; i < panes_.size(); ++i) drawPaneHeader(frame.snapshot.worlds[i], panes_[i].header);
    drawViewControls(frame, area);
    takeMouse(frame, area);
    camera_.frame(framed_);
    scaleOverlays(frame);

    const render::Quality quality = chooseQuality(frame, now);
    contactsLeftOut_ = 0;
    pictures_.clear();
    for (std::size_t i = 0; i < panes_.size(); ++i) pictures_.push_back(makePicture(frame, i, quality));
    const auto forcePixels = static_cast<float>(overlayScale_.forceLength() / camera_.metresPerPixel()) / density();
    drawLegend(frame, area, {overlayScale_.referenceForce, forcePixels, contactsLeftOut_});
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
    pictures_.clear();
}

void Viewport::frameSubject(const Frame& frame) {
    const std::vector<BodyIndex> selected = selectedBodies(frame.ui.selection);
    framed_.clear();
    for (const WorldSnapshot& world : frame.snapshot.worlds) {
        for (const BodyIndex index : selected) {
            const Body& body = world.model->bodies[index];
            if (body.moves()) framed_.push_back({world.poses[index].position, 1.5 * boundingRadius(body.shape)});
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
    const double phase = frame.snapshot.playhead.at(now);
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
        Pane& pane = panes_.emplace_back(Pane{header, part, interpolatedPoses(world, phase), {}});
        pane.contacts = render::drawnContacts(world.contacts, *world.model, world.before, pane.poses);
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
    scene_ = frame.snapshot.scene;
    typicalSize_ = render::typicalSize(model);
    gesture_ = Gesture::None;
    ballsThrown_ = 0;

    std::vector<Pose> start(scene.bodies);
    std::ranges::transform(std::span(model.info).first(scene.bodies), start.begin(), &BodyInfo::initialPose);
    std::vector<render::Ball> subject = render::subjectOf(model, start);
    const auto lowest =
        std::ranges::min(subject, {}, [](const render::Ball& ball) { return ball.centre.z - ball.radius; });
    gridPoint_ = {0, 0, lowest.centre.z - lowest.radius - typicalSize_};

    const auto gone = [&](BodyIndex body) { return body >= std::ssize(model.bodies); };
    if (newScene || std::ranges::any_of(selectedBodies(frame.ui.selection), gone)) frame.ui.select({});
    if (!newScene) return;
    const render::Camera standard;
    camera_.yaw = standard.yaw;
    camera_.pitch = standard.pitch;
    framed_ = std::move(subject);
    if (scene.camera) {
        camera_.lookAt(scene.camera->eye, scene.camera->target);
        framed_.clear();
    }
}

void Viewport::scaleOverlays(const Frame& frame) {
    overlayScale_.pixel = density() * ImGui::GetStyle().FontScaleMain;
    overlayScale_.axisLength = std::min(0.42 * typicalSize_, 36 * overlayScale_.pixel * camera_.metresPerPixel());
    if (!frame.settings.wantContacts) return;
    std::vector<double> forces;
    for (const Pane& pane : panes_) {
        for (const ContactRecord& contact : pane.contacts) forces.push_back(norm(contact.force));
    }
    overlayScale_.referenceForce = render::referenceForce(std::move(forces), overlayScale_.referenceForce);
}

render::Quality Viewport::chooseQuality(const Frame& frame, Clock::time_point now) {
    if (std::exchange(lastCamera_, camera_) != camera_ || !frame.settings.paused) lastMotion_ = now;
    if (!frame.ui.autoQuality) return frame.ui.look.quality;
    const bool refine = now - lastMotion_ >= kSettlingTime && panes_.front().poses.size() <= kMostBodiesRefined;
    return !software_ || refine ? render::Quality::Best : render::Quality::Fast;
}

render::Picture Viewport::makePicture(const Frame& frame, std::size_t pane, render::Quality quality) {
    const UiState& ui = frame.ui;
    const std::vector<ContactRecord>& contacts = panes_[pane].contacts;
    render::Picture picture{camera_,
                            ui.look,
                            frame.snapshot.worlds[pane].model,
                            colors_,
                            panes_[pane].poses,
                            selectedBodies(ui.selection),
                            gridPoint_,
                            {},
                            kOverlayReach * typicalSize_,
                            {}};
    picture.look.quality = quality;
    picture.look.muted = ui.overlays.any();

    render::addJointStrokes(picture, overlayScale_);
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
    return picture;
}

}  // namespace jostle::app
