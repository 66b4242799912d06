#include "render/target_overlay.h"

#include <algorithm>
#include <array>

#include "render/pen.h"

namespace jostle::render {
namespace {

using Kind = TargetHandle::Kind;

// [px]
constexpr double kArrowStart = 16, kArrowEnd = 92, kRingRadius = 58, kDotReach = 12, kLineReach = 8;

constexpr double kEndOn = 0.97;  ///< An arrow whose cosine with the line of sight is more could not be steered.
constexpr int kRingSteps = 48;

const Vec3f kDotColor = colorFromHex(0xFFFFFF), kLitColor = colorFromHex(0xFFE45C),
            kOutOfReachColor = colorFromHex(0xFF4545);

struct HandleCurve {
    TargetHandle handle;
    std::vector<Vec3> points;
};

/// The arrows, and the part of each ring that is on the eye's side.
std::vector<HandleCurve> handleCurves(const Camera& camera, const Vec3& centre, float pixel) {
    std::vector<HandleCurve> curves;
    if (!camera.project(centre)) return curves;
    const double metres = pixel * camera.depthOf(centre) / camera.focalLength();
    const Vec3 toEye = normalized(camera.eye() - centre);
    for (int k = 0; k < 3; ++k) {
        const Vec3 &u = kIdentity.column[(k + 1) % 3], &v = kIdentity.column[(k + 2) % 3];
        const double nearest = std::atan2(dot(toEye, v), dot(toEye, u));
        const double span = std::abs(toEye[k]) > kEndOn ? 2 * kPi : 1.1 * kPi;
        HandleCurve& ring = curves.emplace_back(HandleCurve{{Kind::Turn, k}, {}});
        for (int i = 0; i <= kRingSteps; ++i) {
            const double angle = nearest + span * (1.0 * i / kRingSteps - 0.5);
            ring.points.push_back(centre + kRingRadius * metres * (std::cos(angle) * u + std::sin(angle) * v));
        }
    }
    for (int k = 0; k < 3; ++k) {
        if (std::abs(toEye[k]) > kEndOn) continue;
        const Vec3 along = metres * kIdentity.column[k];
        curves.push_back({{Kind::Slide, k}, {centre + kArrowStart * along, centre + kArrowEnd * along}});
    }
    return curves;
}

Vec3 flat(const Pixel& pixel) { return {pixel.x, pixel.y, 0}; }

/// The piece of a curve that passes nearest to the pointer, on the screen.
struct NearestPiece {
    double distance = HUGE_VAL;
    Vec3 along;
};

NearestPiece nearestPiece(const Camera& camera, const std::vector<Vec3>& points, const Pixel& pointer) {
    NearestPiece nearest;
    for (std::size_t i = 1; i < points.size(); ++i) {
        const auto from = camera.project(points[i - 1]), to = camera.project(points[i]);
        if (!from || !to) continue;
        const Vec3 along = flat(*to) - flat(*from), offset = flat(pointer) - flat(*from);
        if (squaredNorm(along) == 0) continue;
        const double distance = norm(offset - std::clamp(dot(offset, along) / squaredNorm(along), 0.0, 1.0) * along);
        if (distance < nearest.distance) nearest = {distance, normalized(along)};
    }
    return nearest;
}

/// How far along a line through `origin` it passes nearest to the ray; nothing if that is behind the eye.
std::optional<double> nearestAlong(const Vec3& origin, const Vec3& axis, const Ray& ray) {
    const Vec3 offset = ray.origin - origin;
    const double cosine = dot(axis, ray.direction);
    const double along = (dot(offset, axis) - cosine * dot(offset, ray.direction)) / (1 - cosine * cosine);
    if (!std::isfinite(along) || dot(along * axis - offset, ray.direction) <= 0) return std::nullopt;
    return along;
}

}  // namespace

void markTarget(Picture& picture, const Pose& target, const Vec3& tool, bool inReach, std::optional<TargetHandle> lit,
                float pixel) {
    const Pen pen(picture.marks, pixel);
    if (!inReach) pen.line(tool, target.position, kOutOfReachColor, 1.6F);
    const double metres = pixel * picture.camera.depthOf(target.position) / picture.camera.focalLength();
    const auto onFork = [&](double y, double z) { return toWorld(target, metres * Vec3{0, y, z}); };
    const Vec3f forkColor = inReach ? kDotColor : kOutOfReachColor;
    pen.line(onFork(0, -42), onFork(0, -22), forkColor, 2.4F);
    pen.curve(std::array{onFork(-16, 10), onFork(-16, -22), onFork(16, -22), onFork(16, 10)}, forkColor, 2.4F);
    markHandles(picture, target.position, lit, pixel);
    if (!inReach) pen.dot(target.position, kOutOfReachColor, lit == TargetHandle{} ? 15 : 12);
}

void markHandles(Picture& picture, const Vec3& centre, std::optional<TargetHandle> lit, float pixel) {
    const Pen pen(picture.marks, pixel);
    for (const auto& [handle, points] : handleCurves(picture.camera, centre, pixel)) {
        const Vec3f color = handle == lit ? kLitColor : kAxisColors[handle.axis];
        const float bold = handle == lit ? 1.4F : 1;
        if (handle.kind == Kind::Turn) {
            pen.curve(points, color, 1.8F * bold);
        } else {
            picture.marks.push_back({points.front(), points.back(), color, 2.6F * bold * pixel, 15 * pixel});
        }
    }
    const bool dotLit = lit == TargetHandle{};
    pen.dot(centre, dotLit ? kLitColor : kDotColor, dotLit ? 15 : 12);
}

std::optional<TargetHandle> pickHandle(const Camera& camera, const Pose& target, const Pixel& pointer, float pixel) {
    const auto centre = camera.project(target.position);
    if (centre && norm(flat(*centre) - flat(pointer)) < kDotReach * pixel) return TargetHandle{};
    std::optional<TargetHandle> picked;
    double reach = kLineReach * pixel;
    for (const auto& [handle, points] : handleCurves(camera, target.position, pixel)) {
        // An arrow lies over the rings that it crosses.
        const double distance = nearestPiece(camera, points, pointer).distance - (handle.kind == Kind::Slide ? 2 : 0);
        if (distance >= reach) continue;
        reach = distance;
        picked = handle;
    }
    return picked;
}

Pose dragTarget(const Camera& camera, const Pose& start, const TargetHandle& handle, const Pixel& from, const Pixel& to,
                float pixel) {
    const Vec3& axis = kIdentity.column[handle.axis];
    Pose pose = start;
    if (handle.kind == Kind::Free) {
        const double depth = camera.depthOf(start.position);
        pose.position += camera.unproject(to, depth) - camera.unproject(from, depth);
    } else if (handle.kind == Kind::Slide) {
        const auto taken = nearestAlong(start.position, axis, camera.rayThrough(from));
        const auto now = nearestAlong(start.position, axis, camera.rayThrough(to));
        // Towards the axis's vanishing point, a pixel would be any distance.
        if (taken && now) pose.position += std::clamp(*now - *taken, -2 * camera.distance, 2 * camera.distance) * axis;
    } else {
        // Along the ring's tangent where it was taken, which serves for a ring seen edge on too.
        for (const HandleCurve& curve : handleCurves(camera, start.position, pixel)) {
            if (curve.handle != handle) continue;
            const double pulled = dot(flat(to) - flat(from), nearestPiece(camera, curve.points, from).along);
            pose.orientation =
                normalized(fromRotationVector(pulled / (kRingRadius * pixel) * axis) * start.orientation);
        }
    }
    return pose;
}

}  // namespace jostle::render
