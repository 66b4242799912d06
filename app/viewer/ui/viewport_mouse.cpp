#include <fmt/format.h>

#include <limits>

#include "app/viewer/ui/viewport.h"

namespace jostle::app {
namespace {

constexpr double kZoomPerNotch = 0.86;
constexpr double kPickRadius = 9;  ///< In design units.

/// A ball that matters to the scene and can be seen: dense, and about as wide as a typical body.
BodySpec ballFor(const Model& model, std::size_t sceneBodies, double typicalSize, double viewDistance) {
    double mass = 0, moving = 0;
    int material = 0;
    for (const Body& body : std::span(model.bodies).first(sceneBodies)) {
        if (!body.moves()) continue;
        mass += body.mass;
        ++moving;
        material = body.material;
    }
    BodySpec ball;
    const double width = std::max(0.8 * typicalSize, 0.025 * viewDistance);
    ball.shape = Shape::sphere(width / 2);
    ball.mass = (moving > 0 ? 12 * mass / moving : 1) * std::pow(width / typicalSize, 3);
    ball.material = material;
    ball.color = colorFromHex(0xF4F6FA);
    return ball;
}

}  // namespace

void Viewport::takeMouse(const Frame& frame, const Rect& area) {
    const ImGuiIO& io = ImGui::GetIO();
    ImGui::SetCursorScreenPos({area.x, area.y});
    ImGui::InvisibleButton("scene", {std::max(area.width, 1.0F), std::max(area.height, 1.0F)},
                           ImGuiButtonFlags_MouseButtonMask_);
    if (gesture_ == Gesture::None) {
        const Rect& last = panes_.back().header;
        activePane_ = io.MousePos.x >= last.x && io.MousePos.y >= last.y ? panes_.size() - 1 : 0;
    }
    if (ImGui::IsItemActivated()) {
        press(frame);
    } else if (gesture_ != Gesture::None) {
        if (ImGui::IsMousePosValid()) drag(frame);
        if (!ImGui::IsItemActive()) release(frame);
    } else if (ImGui::IsItemHovered() && io.MouseWheel != 0) {
        camera_.zoom(std::pow(kZoomPerNotch, io.MouseWheel), pointAtPointer(frame));
        framed_.clear();
    }
}

void Viewport::press(const Frame& frame) {
    const ImGuiIO& io = ImGui::GetIO();
    if (!ImGui::IsMouseDown(ImGuiMouseButton_Left)) {
        gesture_ = Gesture::Pan;
    } else if (io.KeyShift) {
        throwBall(frame);
    } else if (!io.KeyCtrl) {
        gesture_ = Gesture::Click;
    } else if (const auto hit = bodyAtPointer(frame);
               hit && frame.snapshot.worlds.front().model->bodies[hit->body].moves()) {
        const Vec3 hold = camera_.rayThrough(pointer()).at(hit->distance);
        gesture_ = Gesture::Grab;
        grab_ = {hit->body, toBody(panes_[activePane_].poses[hit->body], hold), hold};
        grabDepth_ = camera_.depthOf(hold);
        frame.edit(grab_);
    }
}

void Viewport::drag(const Frame& frame) {
    const ImGuiIO& io = ImGui::GetIO();
    ImVec2 moved = io.MouseDelta;
    if (gesture_ == Gesture::Click) {
        moved = {io.MousePos.x - io.MouseClickedPos[0].x, io.MousePos.y - io.MouseClickedPos[0].y};
        if (std::hypot(moved.x, moved.y) < px(4)) return;
        gesture_ = Gesture::Orbit;
    }
    if (moved.x == 0 && moved.y == 0) return;
    framed_.clear();
    if (gesture_ == Gesture::Orbit) camera_.orbit(moved.x, moved.y);
    if (gesture_ == Gesture::Pan) {
        camera_.pan(io.DisplayFramebufferScale.x * moved.x, io.DisplayFramebufferScale.y * moved.y);
    }
    if (gesture_ == Gesture::Grab) {
        grab_.target_W = camera_.unproject(pointer(), grabDepth_);
        frame.edit(grab_);
    }
}

void Viewport::release(const Frame& frame) {
    if (gesture_ == Gesture::Click) pick(frame);
    if (gesture_ == Gesture::Grab) frame.edit(Release{});
    gesture_ = Gesture::None;
}

void Viewport::pick(const Frame& frame) const {
    const auto hit = bodyAtPointer(frame);
    if (frame.ui.overlays.any()) {
        const double clearDepth =
            hit ? camera_.depthOf(camera_.rayThrough(pointer()).at(hit->distance)) + kOverlayReach * typicalSize_
                : std::numeric_limits<double>::max();
        if (const ContactRecord* contact = render::pickContact(camera_, pointer(), panes_[activePane_].contacts,
                                                               kPickRadius * overlayScale_.pixel, clearDepth)) {
            frame.ui.select(keyOf(*contact));
            return;
        }
    }
    // The ground is everywhere, so a click on it counts as one on nothing.
    const bool onBody = hit && frame.snapshot.worlds.front().model->bodies[hit->body].shape.type != ShapeType::Plane;
    frame.ui.select(onBody ? Selection{hit->body} : Selection{});
}

void Viewport::throwBall(const Frame& frame) {
    const Model& model = *frame.snapshot.worlds.front().model;
    BodySpec ball = ballFor(model, scene_->bodies, typicalSize_, camera_.distance);
    const Vec3 aim = pointAtPointer(frame), eye = camera_.eye();
    ball.name = fmt::format("thrown ball {}", ++ballsThrown_);
    ball.pose.position = eye + 0.25 * (aim - eye);

    // In this time it falls about a tenth of its range at any scale, which it is aimed to make up.
    const Vec3 flight = aim - ball.pose.position;
    const double time = std::sqrt(0.2 * norm(flight) / std::max(norm(model.gravity), 1.0));
    ball.velocity.linear = flight / time - 0.5 * time * model.gravity;
    frame.edit(AddBody{std::move(ball)});
}

render::Pixel Viewport::pointer() const {
    const ImGuiIO& io = ImGui::GetIO();
    const Rect& area = panes_[activePane_].area;
    return {io.DisplayFramebufferScale.x * (io.MousePos.x - area.x),
            io.DisplayFramebufferScale.y * (io.MousePos.y - area.y)};
}

std::optional<render::BodyHit> Viewport::bodyAtPointer(const Frame& frame) const {
    return render::pickBody(camera_.rayThrough(pointer()), *frame.snapshot.worlds[activePane_].model,
                            panes_[activePane_].poses, frame.ui.look.glassWalls);
}

Vec3 Viewport::pointAtPointer(const Frame& frame) const {
    const auto hit = bodyAtPointer(frame);
    if (hit && hit->distance < 2 * camera_.distance) return camera_.rayThrough(pointer()).at(hit->distance);
    return camera_.unproject(pointer(), camera_.distance);
}

}  // namespace jostle::app
