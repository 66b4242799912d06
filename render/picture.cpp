#include "render/picture.h"

#include <algorithm>

namespace jostle::render {
namespace {

constexpr double kUnseenPixels = 0.1;
constexpr double kSmallestCellPixels = 9;

}  // namespace

bool looksSame(const Picture& a, const Picture& b) {
    if (a.camera != b.camera || a.look != b.look || a.model != b.model || a.colors != b.colors ||
        a.highlighted != b.highlighted) {
        return false;
    }
    const Vec3 eye = a.camera.eye();
    const double unseenAngle = kUnseenPixels / a.camera.focalLength();
    const auto stays = [&](const Vec3& p, const Vec3& q, double turned) {
        return norm(p - q) + turned <= unseenAngle * norm(p - eye);
    };
    for (std::size_t i = 0; i < a.poses.size(); ++i) {
        const double angle = 2 * norm((conjugate(a.poses[i].orientation) * b.poses[i].orientation).v);
        const double turned = angle * boundingRadius(a.model->bodies[i].shape);
        if (!stays(a.poses[i].position, b.poses[i].position, turned)) return false;
    }
    const auto sameStroke = [&](const Stroke& s, const Stroke& t) {
        return norm(s.color - t.color) < 0.02F && std::abs(s.width - t.width) <= kUnseenPixels &&
               stays(s.from, t.from, 0) && stays(s.to, t.to, 0);
    };
    return std::ranges::equal(a.strokes, b.strokes, sameStroke) && std::ranges::equal(a.marks, b.marks, sameStroke);
}

double gridSpacing(const Camera& camera) {
    return std::pow(10.0, std::ceil(std::log10(kSmallestCellPixels * camera.metresPerPixel())));
}

}  // namespace jostle::render
