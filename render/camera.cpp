#include "render/camera.h"

#include <algorithm>
#include <limits>
#include <numbers>

namespace jostle::render {
namespace {

constexpr double kHalfFieldOfView = 20 * std::numbers::pi / 180;
constexpr double kMaxPitch = 1.55;
constexpr double kMinDistance = 1e-4, kMaxDistance = 1e7;
constexpr double kRadiansPerPixel = 0.006;
constexpr double kFramedShare = 0.84;

/// Two planes through the eye, at `slope` on either side of the view axis, that close in on a set of balls.
class Wedge {
public:
    explicit Wedge(double slope) : slope_(slope) {}

    /// `across` is along the view's side and `back` towards the eye.
    void include(double across, double back, double radius) {
        const double room = slope_ * back + radius * std::hypot(1.0, slope_);
        lowest_ = std::min(lowest_, across - room);
        highest_ = std::max(highest_, across + room);
    }

    /// Where the two planes meet.
    [[nodiscard]] double back() const { return (highest_ - lowest_) / (2 * slope_); }
    [[nodiscard]] double across() const { return (highest_ + lowest_) / 2; }

private:
    double slope_;
    double lowest_ = std::numeric_limits<double>::max(), highest_ = std::numeric_limits<double>::lowest();
};

}  // namespace

Vec3 Camera::eye() const { return target + distance * axes().column[2]; }

Mat3 Camera::axes() const {
    const Vec3 right{-std::sin(yaw), std::cos(yaw), 0};
    const Vec3 back{std::cos(pitch) * right.y, -std::cos(pitch) * right.x, std::sin(pitch)};
    return {{right, cross(back, right), back}};
}

double Camera::focalLength() const { return 0.5 * std::min(width, height) / std::tan(kHalfFieldOfView); }

double Camera::depthOf(const Vec3& point_W) const { return distance - dot(point_W - target, axes().column[2]); }

std::optional<Pixel> Camera::project(const Vec3& point_W) const {
    const Vec3 local = axes().transposedTimes(point_W - target);
    const double depth = distance - local.z;
    if (!(depth > nearDepth())) return std::nullopt;
    const double scale = focalLength() / depth;
    return Pixel{width / 2 + scale * local.x, height / 2 - scale * local.y};
}

Vec3 Camera::unproject(const Pixel& pixel, double depth) const {
    const double scale = depth / focalLength();
    return target + axes() * Vec3{scale * (pixel.x - width / 2), scale * (height / 2 - pixel.y), distance - depth};
}

Ray Camera::rayThrough(const Pixel& pixel) const {
    return {eye(), normalized(axes() * Vec3{pixel.x - width / 2, height / 2 - pixel.y, -focalLength()})};
}

void Camera::lookAt(const Vec3& eye_W, const Vec3& target_W) {
    const Vec3 back = eye_W - target_W;
    target = target_W;
    distance = std::clamp(norm(back), kMinDistance, kMaxDistance);
    yaw = std::atan2(back.y, back.x);
    pitch = std::clamp(std::atan2(back.z, std::hypot(back.x, back.y)), -kMaxPitch, kMaxPitch);
}

void Camera::orbit(double dx, double dy) {
    yaw -= kRadiansPerPixel * dx;
    pitch = std::clamp(pitch + kRadiansPerPixel * dy, -kMaxPitch, kMaxPitch);
}

void Camera::pan(double dx, double dy) { target += metresPerPixel() * (axes() * Vec3{-dx, dy, 0}); }

void Camera::zoom(double factor, const Vec3& pivot_W) {
    const double next = std::clamp(factor * distance, kMinDistance, kMaxDistance);
    target = pivot_W + (next / distance) * (target - pivot_W);
    distance = next;
}

void Camera::frame(std::span<const Ball> balls) {
    if (balls.empty()) return;
    Wedge sideways(kFramedShare * width / 2 / focalLength()), upright(kFramedShare * height / 2 / focalLength());
    const Mat3 basis = axes();
    const Vec3 origin = balls.front().centre;
    double meanBack = 0;
    for (const Ball& ball : balls) {
        const Vec3 local = basis.transposedTimes(ball.centre - origin);
        sideways.include(local.x, local.z, ball.radius);
        upright.include(local.y, local.z, ball.radius);
        meanBack += local.z / static_cast<double>(balls.size());
    }
    const double back = std::max(sideways.back(), upright.back());
    target = origin + basis * Vec3{sideways.across(), upright.across(), meanBack};
    distance = std::clamp(back - meanBack, kMinDistance, kMaxDistance);
}

}  // namespace jostle::render
