#include "render/sphere_overlay.h"

#include <algorithm>

#include "engine/model/sphere_on_sphere.h"
#include "render/pen.h"

namespace jostle::render {
namespace {

constexpr double kTraceStep = 0.045;     ///< Between two points of a trace, in radii.
constexpr double kLongestOnSphere = 13;  ///< In its radii. More would wrap a small sphere like a ball of wool.
constexpr double kFramePixels = 54;      ///< Length of the normal, unless the spheres are small.

Pose poseOf(std::span<const Pose> poses, BodyIndex body) { return body == kWorld ? Pose{} : poses[body]; }

SphereTrace::Point pointAt(const Joint& joint, std::span<const Pose> poses) {
    const SphereContact contact = sphereContact(joint, poses);
    const Vec3& normal = contact.frame.column[2];
    return {contact.point,
            {rotate(conjugate(poseOf(poses, joint.a).orientation), normal),
             rotate(conjugate(poseOf(poses, joint.b).orientation), -normal)}};
}

/// A line that thins with age, and is dim where it runs behind `globe`. It is drawn over the bodies, and so stays
/// whole where a body is as large as its sphere.
void addFadingLine(Picture& picture, std::span<const Vec3> points, const Ball& globe, const Vec3f& color, float width) {
    const Vec3 eye = picture.camera.eye();
    for (std::size_t i = 1; i < points.size(); ++i) {
        const float youth = static_cast<float>(i) / static_cast<float>(points.size());
        const bool behind = dot(points[i] - globe.centre, eye - points[i]) < 0;
        const float strength = (behind ? 0.45F : 1.0F) * std::min(0.25F + 1.5F * youth, 1.0F);
        const Vec3f ink = strength * color + (1 - strength) * Vec3f{0.2F, 0.23F, 0.28F};
        picture.marks.push_back({points[i - 1], points[i], ink, width * (0.4F + 0.6F * youth), 0, true});
    }
}

/// The end of a line, `length` long or the whole of it.
std::span<const Vec3> lastStretch(std::span<const Vec3> points, double length) {
    std::size_t first = points.size();
    for (; first > 1 && length > 0; --first) length -= norm(points[first - 1] - points[first - 2]);
    return points.subspan(first > 0 ? first - 1 : 0);
}

}  // namespace

void SphereTrace::follow(const Joint& joint, std::span<const Pose> poses, std::size_t most) {
    const Point now = pointAt(joint, poses);
    if (!points_.empty()) {
        const Point& last = points_.back();
        const double moved =
            std::max({2 * norm(now.world - last.world) / joint.length, norm(now.onSphere[0] - last.onSphere[0]),
                      norm(now.onSphere[1] - last.onSphere[1])});
        if (!(moved > kTraceStep)) return;
    }
    points_.push_back(now);
    while (points_.size() > most) points_.pop_front();
}

void addSpheres(Picture& picture, const Joint& joint, const SphereTrace& trace, const Vec3& force,
                const OverlayScale& scale) {
    const std::array poses{poseOf(picture.poses, joint.a), poseOf(picture.poses, joint.b)};
    const std::array globes{Globe{poses[0] * Pose{joint.anchorA, joint.frameA}, joint.radiusA, kSphereColors[0]},
                            Globe{poses[1] * Pose{joint.anchorB, joint.frameB}, joint.radiusB, kSphereColors[1]}};

    // The picture lies within the last step, so the newest point may be ahead of it.
    std::vector<SphereTrace::Point> path(trace.points().begin(), trace.points().end());
    if (!path.empty()) path.back() = pointAt(joint, picture.poses);
    std::vector<Vec3> points(path.size());
    for (std::size_t side = 0; side < globes.size(); ++side) {
        const Globe& globe = globes[side];
        picture.marks.push_back(dotAt(globe.pose.position, globe.color, 6 * scale.pixel));
        if (globe.radius == 0) continue;
        picture.globes.push_back(globe);
        std::ranges::transform(path, points.begin(), [&](const SphereTrace::Point& point) {
            return globe.pose.position + globe.radius * rotate(poses[side].orientation, point.onSphere[side]);
        });
        addFadingLine(picture, lastStretch(points, kLongestOnSphere * globe.radius),
                      {globe.pose.position, globe.radius}, globe.color, 2.4F * scale.pixel);
    }
    // On a sphere that stands still, this trace covers the sphere's own.
    std::ranges::transform(path, points.begin(), &SphereTrace::Point::world);
    addFadingLine(picture, points, {globes[0].pose.position, globes[0].radius}, kTraceColor, 2.4F * scale.pixel);

    const SphereContact contact = sphereContact(joint, picture.poses);
    const double metresPerPixel = picture.camera.depthOf(contact.point) / picture.camera.focalLength();
    const double length = std::min(kFramePixels * scale.pixel * metresPerPixel, 0.4 * joint.length);
    addForceArrow(picture.marks, contact.point, force, scale);
    addFrame(picture.marks, contact.point, contact.frame, length, 2.4F * scale.pixel);
    picture.marks.push_back(dotAt(contact.point, kNormalColor, 9 * scale.pixel));
}

}  // namespace jostle::render
