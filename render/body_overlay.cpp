#include "render/body_overlay.h"

#include <algorithm>

#include "engine/base/parallel.h"
#include "engine/crowd/crowd.h"
#include "render/pen.h"
#include "render/roles.h"

namespace jostle::render {
namespace {

constexpr std::size_t kFewBodies = 100;  ///< The centres of so many can show through everything.
constexpr double kShortestWakePixels = 6;
constexpr double kFindablePixels = 22;  ///< The radius of a body that needs no ring.

bool isDrawn(const Picture& picture, BodyIndex body) {
    return picture.model->info[body].shown() && picture.presenceOf(body) != Presence::Hidden;
}

void addRobotCentre(Picture& picture, const Robot& robot, float pixel) {
    Vec3 moment;
    double mass = 0;
    bool drawn = false;
    for (BodyIndex i = robot.firstBody; i < robot.firstBody + robot.bodyCount; ++i) {
        mass += picture.model->bodies[i].mass;
        moment += picture.model->bodies[i].mass * picture.poses[i].position;
        drawn = drawn || isDrawn(picture, i);
    }
    if (drawn && mass > 0) picture.marks.push_back(dotAt(moment / mass, kForceColor, 18 * pixel, Glyph::Quartered));
}

struct Wake {
    BodyIndex body = 0;
    std::vector<Vec3> points;
    double length = 0;  ///< [m]
};

/// It narrows and fades towards its old end, which tells the way that the body went.
void addWake(Picture& picture, const Wake& wake, float width) {
    const Vec3f own = 0.65F * (*picture.colors)[wake.body] + Vec3f{0.35F, 0.35F, 0.35F};
    const auto count = static_cast<float>(wake.points.size() - 1);
    for (std::size_t i = 1; i < wake.points.size(); ++i) {
        const float youth = static_cast<float>(i) / count;
        picture.strokes.push_back(
            {wake.points[i - 1], wake.points[i], (0.6F + 0.4F * youth) * own, (0.3F + 0.7F * youth) * width, 0, true});
    }
}

}  // namespace

void addCentres(Picture& picture, const OverlayScale& scale) {
    const double pixels = scale.axisLength / picture.camera.metresPerPixel() / scale.pixel;
    const float size = scale.pixel * static_cast<float>(std::clamp(0.75 * pixels, 4.0, 12.0));
    std::vector<Stroke> centres;
    for (BodyIndex i = 0; i < std::ssize(picture.poses); ++i) {
        const Vec3& centre = picture.poses[i].position;
        if (!picture.model->bodies[i].moves() || !isDrawn(picture, i) || picture.cutsAway(centre)) continue;
        centres.push_back(dotAt(centre, kNormalColor, size, Glyph::Quartered));
    }
    std::vector<Stroke>& out = centres.size() <= kFewBodies ? picture.marks : picture.strokes;
    out.insert(out.end(), centres.begin(), centres.end());
    for (const auto& robot : picture.model->robots) addRobotCentre(picture, *robot, scale.pixel);
}

std::size_t addWakes(Picture& picture, const Wakes& wakes, double time, const OverlayScale& scale, std::size_t limit) {
    const auto isHighlighted = [&](BodyIndex body) {
        return std::ranges::find(picture.highlighted, body) != picture.highlighted.end();
    };
    const double pixel = scale.pixel * picture.camera.metresPerPixel();
    const auto wakeOf = [&](BodyIndex i) {
        Wake wake{i, wakes.path(i, time - Wakes::kLength, time)};
        wake.points.push_back(picture.poses[i].position);
        const auto still =
            std::ranges::unique(wake.points, [&](const Vec3& p, const Vec3& q) { return norm(p - q) < pixel; });
        wake.points.erase(still.begin(), still.end());
        wake.points.back() = picture.poses[i].position;
        for (std::size_t k = 1; k < wake.points.size(); ++k) wake.length += norm(wake.points[k] - wake.points[k - 1]);
        return wake;
    };
    std::vector<std::tuple<bool, double, BodyIndex>> found;  // In this order the most telling come last.
    Collector<decltype(found)::value_type>().collect(
        sizeOf(picture.poses), kBodiesInTask, found, [&](int begin, int end, auto& some) {
            for (BodyIndex i = begin; i < end; ++i) {
                if (picture.model->bodies[i].isStatic() || !isDrawn(picture, i)) continue;
                const double length = wakeOf(i).length;
                if (length > kShortestWakePixels * pixel) some.emplace_back(isHighlighted(i), length, i);
            }
        });
    const auto drawn = std::span(found).last(std::min(found.size(), limit));
    std::ranges::nth_element(found, found.end() - std::ssize(drawn));
    std::ranges::sort(drawn);
    for (const auto& [highlighted, length, body] : drawn) {
        addWake(picture, wakeOf(body), scale.pixel * (highlighted ? 4.0F : drawn.size() > kFewBodies ? 1.8F : 2.6F));
    }
    return found.size() - drawn.size();
}

void markBody(Picture& picture, BodyIndex body, const OverlayScale& scale) {
    const Camera& camera = picture.camera;
    const Body& marked = picture.model->bodies[body];
    const Vec3 centre = picture.poses[body].position;
    const double pixel = scale.pixel * camera.depthOf(centre) / camera.focalLength();
    if (picture.model->crowd && picture.model->crowd->personOf(body) >= 0) {
        const Vec3 crown = centre + Vec3{0, 0, boundingRadius(marked.shape)}, up = pixel * camera.axes().column[1];
        picture.marks.push_back({crown + 32.0 * up, crown + 4.0 * up, kNormalColor, 4 * scale.pixel, 15 * scale.pixel});
    } else if (marked.shape.type != ShapeType::Plane && pixel > 0) {
        const Ball ball = boundingBall(marked, picture.poses[body]);
        if (const double radius = ball.radius / pixel; radius < kFindablePixels) {
            picture.marks.push_back(
                dotAt(ball.centre, kNormalColor, scale.pixel * static_cast<float>(2 * radius + 20), Glyph::Ring));
        }
    }
    const Vec3 origin = marked.originPose(picture.poses[body]).position;
    if (norm(origin - centre) < 2 * camera.metresPerPixel()) return;
    const Pen pen(picture.marks, scale.pixel);
    pen.line(origin, centre, kNormalColor, 1);
    pen.dot(origin, kNormalColor, 5);
    picture.marks.push_back(dotAt(centre, kNormalColor, 12 * scale.pixel, Glyph::Quartered));
}

}  // namespace jostle::render
