#include <fmt/format.h>

#include "app/viewer/ui/keys.h"
#include "app/viewer/ui/rod_panel.h"
#include "app/viewer/ui/viewport.h"

namespace jostle::app {
namespace {

constexpr double kZoomPerNotch = 0.86;
constexpr double kSectionPerNotch = 0.25;  ///< In typical bodies.

}  // namespace

void Viewport::takeMouse(const Frame& frame, const Rect& area) {
    const ImGuiIO& io = ImGui::GetIO();
    ImGui::SetCursorScreenPos({area.x, area.y});
    ImGui::InvisibleButton("scene", {std::max(area.width, 1.0F), std::max(area.height, 1.0F)},
                           ImGuiButtonFlags_MouseButtonMask_);
    if (gesture_ == Gesture::None) {
        const Rect& last = panes_.back().header;
        if (!ghosting_) activePane_ = io.MousePos.x >= last.x && io.MousePos.y >= last.y ? panes_.size() - 1 : 0;
        const bool free = ImGui::IsItemHovered() && io.KeyMods == 0;
        onGizmo_ = gizmo_.hover(frame, *frame.snapshot.worlds[activePane_].model, panes_[activePane_].poses, camera_,
                                free ? std::optional(pointer()) : std::nullopt, overlayScale_.pixel);
        handle_ = free && !onGizmo_ ? handleAtPointer(frame) : std::nullopt;
    }
    if (handle_ || onGizmo_) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
    if (ImGui::IsItemActivated()) {
        press(frame);
    } else if (gesture_ != Gesture::None) {
        if (ImGui::IsMousePosValid()) drag(frame);
        if (!ImGui::IsItemActive()) release(frame);
    } else if (ImGui::IsItemHovered() && io.MouseWheel != 0) {
        turnWheel(frame);
    }
}

void Viewport::turnWheel(const Frame& frame) {
    const ImGuiIO& io = ImGui::GetIO();
    if (const auto& section = panes_[activePane_].sight.section; section && wheelTurnedWith(ImGuiMod_Ctrl)) {
        frame.ui.overlays.section.point =
            section->point - kSectionPerNotch * io.MouseWheel * typicalSize_ * section->normal;
        return;
    }
    camera_.zoom(std::pow(kZoomPerNotch, io.MouseWheel), pointAtPointer(frame));
    framed_.clear();
}

void Viewport::press(const Frame& frame) {
    const ImGuiIO& io = ImGui::GetIO();
    if (!ImGui::IsMouseDown(ImGuiMouseButton_Left)) {
        gesture_ = Gesture::Pan;
    } else if (frame.ui.rods.drawing && frame.ui.tab == Tab::Rods) {
        gesture_ = Gesture::Draw;
        frame.ui.rods.stroke = {camera_.unproject(pointer(), camera_.distance)};
    } else if (onGizmo_) {
        gesture_ = Gesture::Gizmo;
        gizmo_.press(frame);
    } else if (handle_) {
        gesture_ = Gesture::Target;
        targetAtPress_ = frame.settings.arms[handle_->arm].target;
        pressed_ = pointer();
    } else if (io.KeyShift) {
        throwBody(frame);
    } else if (!io.KeyCtrl) {
        gesture_ = Gesture::Click;
    } else if (const auto hit = bodyAt(frame, activePane_, pointer());
               hit && frame.snapshot.worlds[activePane_].model->bodies[hit->body].moves()) {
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
    if (gesture_ == Gesture::Target) {
        ArmCommand command = frame.settings.arms[handle_->arm];
        command.target =
            render::dragTarget(camera_, targetAtPress_, handle_->part, pressed_, pointer(), overlayScale_.pixel);
        frame.edit(SetArm{handle_->arm, command});
    }
    if (gesture_ == Gesture::Gizmo) gizmo_.drag(frame, camera_, pointer(), overlayScale_.pixel);
    if (gesture_ == Gesture::Draw) frame.ui.rods.stroke.push_back(camera_.unproject(pointer(), camera_.distance));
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
    if (gesture_ == Gesture::Click) clicked_ = pointer();
    if (gesture_ == Gesture::Gizmo) gizmo_.release(frame);
    if (gesture_ == Gesture::Grab) frame.edit(Release{});
    if (gesture_ == Gesture::Draw) addDrawnRod(frame);
    gesture_ = Gesture::None;
}

void Viewport::throwBody(const Frame& frame) {
    const Projectile kind = frame.ui.projectile;
    BodySpec body = projectileFor(kind, *frame.snapshot.worlds.front().model, scene_->bodies, typicalSize_,
                                  camera_.distance, camera_.eye(), pointAtPointer(frame));
    body.name = fmt::format("thrown {} {}", kProjectileNames[static_cast<std::size_t>(kind)], ++thrown_);
    frame.edit(AddBody{std::move(body)});
}

std::optional<Viewport::Handle> Viewport::handleAtPointer(const Frame& frame) const {
    for (int arm = 0; arm < std::ssize(frame.settings.arms); ++arm) {
        const ArmCommand& command = frame.settings.arms[arm];
        if (command.mode != ArmMode::Target) continue;
        if (const auto part = render::pickHandle(camera_, command.target, pointer(), overlayScale_.pixel))
            return Handle{arm, *part};
    }
    return std::nullopt;
}

render::Pixel Viewport::pointer() const {
    const ImGuiIO& io = ImGui::GetIO();
    const Rect& area = panes_[activePane_].area;
    return {io.DisplayFramebufferScale.x * (io.MousePos.x - area.x),
            io.DisplayFramebufferScale.y * (io.MousePos.y - area.y)};
}

Vec3 Viewport::pointAtPointer(const Frame& frame) const {
    const auto hit = bodyAt(frame, activePane_, pointer());
    if (hit && hit->distance < 2 * camera_.distance) return camera_.rayThrough(pointer()).at(hit->distance);
    return camera_.unproject(pointer(), camera_.distance);
}

}  // namespace jostle::app
