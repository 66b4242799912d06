#include "render/trail.h"

#include "render/pen.h"

namespace jostle::render {
namespace {

constexpr std::size_t kMostPoints = 400;

}  // namespace

void Trail::follow(const Vec3& point) {
    if (!(norm(point - points_.back()) > step_)) return;
    points_.push_back(point);
    if (points_.size() <= kMostPoints) return;
    for (std::size_t i = 1; i <= kMostPoints / 2; ++i) points_[i] = points_[2 * i];
    points_.resize(kMostPoints / 2 + 1);
    step_ *= 2;
}

void addTrail(Picture& picture, const Trail& trail, const Vec3* present, const Vec3f& color, float pixel) {
    std::vector<Vec3> points(trail.points().begin(), trail.points().end());
    if (points.size() < 2) return;
    if (present != nullptr) points.back() = *present;
    const Pen pen(picture.strokes, pixel);
    pen.curve(points, 0.45F * color + Vec3f{0.55F, 0.55F, 0.55F}, 1.6F);
    pen.dot(points.front(), color, 5);
    pen.dot(points.back(), color, 5);
}

}  // namespace jostle::render
