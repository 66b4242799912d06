#include "render/picking.h"

#include "engine/base/parallel.h"
#include "render/roles.h"
#include "render/scenery.h"

namespace jostle::render {
namespace {

/// How far along the ray it first meets either side of a triangle beyond `from`, or infinity.
/// A click is too rare to be worth a tree.
double distanceTo(const Ray& ray, const VisualMesh& mesh, const Pose& origin, double from) {
    const Vec3 start = toBody(origin, ray.origin), direction = rotate(conjugate(origin.orientation), ray.direction);
    double nearest = HUGE_VAL;
    for (const TriangleIndices& triangle : mesh.triangles) {
        const auto corner = [&](int k) { return cast<double>(mesh.vertices[triangle[k]]) - start; };
        const Vec3 a = corner(0), b = corner(1), c = corner(2);
        const Vec3 weights{dot(direction, cross(b, c)), dot(direction, cross(c, a)), dot(direction, cross(a, b))};
        if (weights.x * weights.y < 0 || weights.y * weights.z < 0 || weights.z * weights.x < 0) continue;
        const double distance = dot(a, cross(b, c)) / (weights.x + weights.y + weights.z);
        if (distance > from) nearest = std::min(nearest, distance);
    }
    return nearest;
}

/// The part of a ray that a section leaves [m].
struct Stretch {
    double from = 0, to = HUGE_VAL;
};

Stretch stretchOf(const Ray& ray, const std::optional<Section>& section) {
    if (!section) return {};
    const double height = section->heightOf(ray.origin), rise = dot(section->normal, ray.direction);
    if (height > 0) return rise < 0 ? Stretch{-height / rise, HUGE_VAL} : Stretch{0, 0};
    return {0, rise > 0 ? -height / rise : HUGE_VAL};
}

/// How far along the ray it first is in the shape beyond `from`, or infinity. A solid shape is convex.
double distanceTo(const Ray& ray, const Shape& shape, const Pose& origin, double from) {
    if (const auto hit = castRay({ray.at(from), ray.direction}, shape, origin)) return from + hit->distance;
    if (from == 0 || !shape.isSolid()) return HUGE_VAL;
    const double across = 2.1 * boundingBall(shape, origin).radius;
    const auto back = castRay({ray.at(from + across), -ray.direction}, shape, origin, across);
    return back ? from : HUGE_VAL;
}

/// In order, the planes and the bodies whose bounding balls the ray's line meets. Bodies move at every step and clicks
/// are rare, so one quick pass costs less than keeping a tree.
std::vector<BodyIndex> bodiesAlong(const Ray& ray, const Model& model, std::span<const Pose> poses) {
    std::vector<BodyIndex> bodies;
    Collector<BodyIndex>().collect(sizeOf(poses), kBodiesInTask, bodies, [&](int begin, int end, auto& found) {
        for (BodyIndex i = begin; i < end; ++i) {
            const Ball ball = boundingBall(model.bodies[i], poses[i]);
            const double aside2 = squaredNorm(cross(ball.centre - ray.origin, ray.direction));
            if (aside2 <= 1.01 * ball.radius * ball.radius || model.bodies[i].shape.type == ShapeType::Plane)
                found.push_back(i);
        }
    });
    return bodies;
}

}  // namespace

std::optional<BodyHit> pickBody(const Ray& ray, const Model& model, std::span<const Pose> poses, const Look& look,
                                const Sight& sight) {
    const std::vector<Role> roles = rolesOf(model, look.collisionShapes);
    const Stretch kept = stretchOf(ray, sight.section);
    BodyHit solid{0, HUGE_VAL}, veiled = solid;
    const auto tryPart = [&](BodyIndex body, const auto& part, const Pose& origin) {
        if (sight.presenceOf(body) == Presence::Hidden) return;
        const Stretch stretch = isGround(model, body) ? Stretch{} : kept;
        BodyHit& first = sight.presenceOf(body) == Presence::Solid ? solid : veiled;
        const double distance = distanceTo(ray, part, origin, stretch.from);
        if (distance < std::min(first.distance, stretch.to)) first = {body, distance};
    };
    for (const BodyIndex i : bodiesAlong(ray, model, poses)) {
        const Body& body = model.bodies[i];
        if (model.info[i].removed) continue;
        if (body.shape.type != ShapeType::Plane && (roles[i] == Role::Visuals || roles[i] == Role::Unseen)) continue;
        forEachPiece(body, poses[i], [&](const Shape& piece, const Pose& origin) {
            if (!look.glassWalls || !isWall(body, roles[i], piece, origin)) tryPart(i, piece, origin);
        });
    }
    forEachVisual(model, roles, [&](const Visual& visual) {
        const Pose origin = visualPose(model, poses, visual);
        if (visual.mesh) {
            tryPart(visual.body, *visual.mesh, origin);
        } else {
            forEachPiece(visual.shape, origin,
                         [&](const Shape& piece, const Pose& at) { tryPart(visual.body, piece, at); });
        }
    });
    const bool onSolid = solid.distance < HUGE_VAL && !isGround(model, solid.body);
    const BodyHit& first = onSolid || solid.distance < veiled.distance ? solid : veiled;
    return first.distance < HUGE_VAL ? std::optional(first) : std::nullopt;
}

const ContactRecord* pickContact(const Camera& camera, const Pixel& pixel, std::span<const ContactRecord> contacts,
                                 double radius, double clearDepth) {
    const ContactRecord* best = nullptr;
    double bestScore = HUGE_VAL;
    const Ray ray = camera.rayThrough(pixel);
    const double widest = radius / camera.focalLength();  // No pixel takes up more of an angle than the middle one.
    for (const ContactRecord& contact : contacts) {
        const Vec3 fromEye = contact.position - ray.origin;
        if (squaredNorm(cross(fromEye, ray.direction)) > widest * widest * squaredNorm(fromEye)) continue;
        const auto place = camera.project(contact.position);
        if (!place) continue;
        const double away = std::hypot(place->x - pixel.x, place->y - pixel.y);
        const double score = away + (camera.depthOf(contact.position) > clearDepth ? radius : 0);
        if (away <= radius && score < bestScore) {
            best = &contact;
            bestScore = score;
        }
    }
    return best;
}

}  // namespace jostle::render
