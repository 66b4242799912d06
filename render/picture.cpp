#include "render/picture.h"

#include <algorithm>

#include "engine/base/parallel.h"
#include "render/roles.h"

namespace jostle::render {
namespace {

constexpr double kUnseenPixels = 0.1;
constexpr double kSmallestCellPixels = 9;

}  // namespace

bool looksSame(const Picture& a, const Picture& b) {
    if (a.camera != b.camera || a.look != b.look || a.model != b.model || a.colors != b.colors ||
        a.highlighted != b.highlighted || a.asleep != b.asleep || a.gaits != b.gaits || a.tints != b.tints ||
        a.presence != b.presence || a.sought != b.sought || a.section != b.section || a.curvatures != b.curvatures ||
        a.fibres != b.fibres || a.poses.size() != b.poses.size() || !a.ghost != !b.ghost) {
        return false;
    }
    const Vec3 eye = a.camera.eye();
    const double unseenAngle = kUnseenPixels / a.camera.focalLength();
    const auto stays = [&](const Vec3& p, const Vec3& q, double turned) {
        return norm(p - q) + turned <= unseenAngle * norm(p - eye);
    };
    const auto samePose = [&](const Pose& p, const Pose& q, double reach) {
        return stays(p.position, q.position, 2 * norm((conjugate(p.orientation) * q.orientation).v) * reach);
    };
    const auto anyMoved = [&] {
        const auto roles = a.model->robots.empty() ? std::vector<Role>() : rolesOf(*a.model, a.look.collisionShapes);
        return anyIndex(sizeOf(a.poses), kBodiesInTask, [&](BodyIndex i) {
            const Body& body = a.model->bodies[i];
            // Visuals may be far larger than the shape, but what is seen of them is no larger than the view.
            const double reach = !roles.empty() && roles[i] == Role::Visuals
                                     ? norm(a.poses[i].position - eye)
                                     : boundingRadius(body.shape) + norm(body.frame.position);
            return !samePose(a.poses[i], b.poses[i], reach);
        });
    };
    if (!a.poses.sharedWith(b.poses) && anyMoved()) return false;
    const auto sameGlobe = [&](const Globe& g, const Globe& h) {
        return g.radius == h.radius && samePose(g.pose, h.pose, g.radius);
    };
    const auto sameStroke = [&](const Stroke& s, const Stroke& t) {
        return s.glyph == t.glyph && norm(s.color - t.color) < 0.02F && std::abs(s.width - t.width) <= kUnseenPixels &&
               stays(s.from, t.from, 0) && stays(s.to, t.to, 0);
    };
    const auto sameCone = [&](const Cone& c, const Cone& d) {
        return c.color == d.color && stays(c.apex, d.apex, 0) && stays(c.base, d.base, std::abs(c.radius - d.radius));
    };
    return std::ranges::equal(a.strokes, b.strokes, sameStroke) && std::ranges::equal(a.marks, b.marks, sameStroke) &&
           std::ranges::equal(a.globes, b.globes, sameGlobe) && std::ranges::equal(a.cones, b.cones, sameCone) &&
           (!a.ghost || looksSame(*a.ghost, *b.ghost));
}

double gridSpacing(const Camera& camera) {
    return std::pow(10.0, std::ceil(std::log10(kSmallestCellPixels * camera.metresPerPixel())));
}

}  // namespace jostle::render
