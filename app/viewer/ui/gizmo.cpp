#include "app/viewer/ui/gizmo.h"

#include "app/viewer/ui/editing.h"
#include "engine/model/revision.h"

namespace jostle::app {
namespace {

constexpr double kSnapAngle = kPi / 12;

/// The body that has the handles, if one of these `poses` is its.
std::optional<BodyIndex> handled(const Frame& frame, std::span<const Pose> poses) {
    const auto body = frame.ui.tab == Tab::Edit && frame.ui.panels ? bodyToEdit(frame) : std::nullopt;
    const bool movable = body && *body < std::ssize(poses) && objectionToMoving(*frame.world().model, *body) == nullptr;
    return movable ? body : std::nullopt;
}

/// The change goes in whole steps, so that a body which rests on another still does.
Pose snapped(const Pose& start, const Pose& pose, double step) {
    const Vec3 shift = (pose.position - start.position) / step;
    const Vec3 turn = toRotationVector(pose.orientation * conjugate(start.orientation)) / kSnapAngle;
    const auto whole = [](const Vec3& v) { return Vec3{std::round(v.x), std::round(v.y), std::round(v.z)}; };
    return {start.position + step * whole(shift), fromRotationVector(kSnapAngle * whole(turn)) * start.orientation};
}

}  // namespace

double snapStep(double viewDistance) { return std::pow(10, std::floor(std::log10(viewDistance / 20))); }

bool Gizmo::hover(const Frame& frame, const Model& model, std::span<const Pose> poses, const render::Camera& camera,
                  std::optional<render::Pixel> pointer, float pixel) {
    lit_.reset();
    const auto body = handled(frame, poses);
    if (!body || !pointer) return false;
    body_ = *body;
    start_ = model.bodies[body_].originPose(poses[body_]);
    from_ = *pointer;
    lit_ = render::pickHandle(camera, start_, from_, pixel);
    return lit_.has_value();
}

void Gizmo::press(const Frame& frame) {
    held_ = true;
    moved_ = false;
    last_ = start_;
    wasRunning_ = !frame.settings.paused;
    if (wasRunning_) frame.send(SetPaused{true});
}

void Gizmo::drag(const Frame& frame, const render::Camera& camera, const render::Pixel& pointer, float pixel) {
    if (!held_ || bodyToEdit(frame) != body_) return;
    Pose pose = render::dragTarget(camera, start_, *lit_, from_, pointer, pixel);
    if (frame.ui.snapping) pose = snapped(start_, pose, snapStep(camera.distance));
    if (pose.position == last_.position && pose.orientation.v == last_.orientation.v) return;
    last_ = pose;
    moveBody(frame, body_, pose, std::exchange(moved_, true) ? EditRole::Continued : EditRole::New);
}

void Gizmo::release(const Frame& frame) {
    if (std::exchange(held_, false) && wasRunning_) frame.send(SetPaused{false});
}

void Gizmo::mark(const Frame& frame, render::Picture& picture, float pixel) const {
    const auto body = handled(frame, picture.poses);
    if (!body) return;
    const Pose pose = held_ ? last_ : frame.world().model->bodies[*body].originPose(picture.poses[*body]);
    render::markHandles(picture, pose.position, lit_, pixel);
}

}  // namespace jostle::app
