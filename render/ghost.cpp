#include "render/ghost.h"

#include "render/palette.h"
#include "render/pen.h"
#include "render/scenery.h"

namespace jostle::render {
namespace {

constexpr double kUnseenPixels = 0.5;

double distanceBetween(const Body& body, const Pose& p, const Pose& q) {
    const double reach = boundingRadius(body.shape) + norm(body.frame.position);
    return norm(p.position - q.position) + 2 * norm((conjugate(p.orientation) * q.orientation).v) * reach;
}

}  // namespace

std::optional<Stray> addGhost(Picture& picture, Picture other, const Vec3f& color, float pixel) {
    other.camera = picture.camera;
    other.look = picture.look;
    other.look.glassWalls = false;
    other.section = picture.section;
    other.tints.assign(other.poses.size(), color);
    other.colors = std::make_shared<const std::vector<Vec3f>>(other.poses.size(), color);
    other.presence.assign(other.poses.size(), Presence::Hidden);

    const double unseen = kUnseenPixels * picture.camera.metresPerPixel();
    Stray stray;
    for (BodyIndex i = 0; i < std::ssize(other.poses); ++i) {
        const Body& body = other.model->bodies[i];
        const bool isTip = other.model->info[i].rod >= 0;
        const bool hasTwin = i < std::ssize(picture.poses) && (isTip || picture.model->info[i].shown());
        if (!(isTip || other.model->info[i].shown()) || body.shape.type == ShapeType::Plane) continue;
        if (hasTwin && picture.presenceOf(i) == Presence::Hidden) continue;
        const double distance = hasTwin ? distanceBetween(body, picture.poses[i], other.poses[i]) : HUGE_VAL;
        if (distance > unseen) other.presence[i] = Presence::Veiled;
        if (hasTwin && distance > stray.distance) stray = {i, distance};
    }
    if (stray.distance > unseen) {
        other.sought = {stray.body};
        const Vec3 &here = picture.poses[stray.body].position, &there = other.poses[stray.body].position;
        Pen(picture.marks, pixel).line(here, there, kNormalColor, 2);
        picture.marks.push_back(dotAt(there, color, 11 * pixel, Glyph::Diamond));
        picture.marks.push_back(dotAt(here, kNormalColor, 8 * pixel));
    }
    picture.ghost = std::make_shared<const Picture>(std::move(other));
    return stray.distance > 0 ? std::optional(stray) : std::nullopt;
}

}  // namespace jostle::render
