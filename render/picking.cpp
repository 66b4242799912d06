#include "render/picking.h"

#include "render/roles.h"
#include "render/scenery.h"

namespace jostle::render {
namespace {

/// How far along the ray it first meets either side of a triangle, or infinity. A click is too rare to be worth a tree.
double distanceTo(const Ray& ray, const VisualMesh& mesh, const Pose& origin) {
    const Vec3 start = toBody(origin, ray.origin), direction = rotate(conjugate(origin.orientation), ray.direction);
    double nearest = HUGE_VAL;
    for (const TriangleIndices& triangle : mesh.triangles) {
        const auto corner = [&](int k) { return cast<double>(mesh.vertices[triangle[k]]) - start; };
        const Vec3 a = corner(0), b = corner(1), c = corner(2);
        const Vec3 weights{dot(direction, cross(b, c)), dot(direction, cross(c, a)), dot(direction, cross(a, b))};
        if (weights.x * weights.y < 0 || weights.y * weights.z < 0 || weights.z * weights.x < 0) continue;
        const double distance = dot(a, cross(b, c)) / (weights.x + weights.y + weights.z);
        if (distance > 0) nearest = std::min(nearest, distance);
    }
    return nearest;
}

}  // namespace

std::optional<BodyHit> pickBody(const Ray& ray, const Model& model, std::span<const Pose> poses, const Look& look) {
    const std::vector<Role> roles = rolesOf(model, look.collisionShapes);
    BodyHit first{0, HUGE_VAL};
    const auto tryShape = [&](BodyIndex body, const Shape& shape, const Pose& origin) {
        if (const auto hit = castRay(ray, shape, origin, first.distance)) first = {body, hit->distance};
    };
    for (BodyIndex i = 0; i < std::ssize(poses); ++i) {
        const Body& body = model.bodies[i];
        if (body.shape.type != ShapeType::Plane && (roles[i] == Role::Visuals || roles[i] == Role::Unseen)) continue;
        forEachPiece(body, poses[i], [&](const Shape& piece, const Pose& origin) {
            if (!look.glassWalls || !isWall(body, roles[i], piece, origin)) tryShape(i, piece, origin);
        });
    }
    forEachVisual(model, roles, [&](const Visual& visual) {
        const Pose origin = visualPose(model, poses, visual);
        if (!visual.mesh) {
            tryShape(visual.body, visual.shape, origin);
        } else if (const double distance = distanceTo(ray, *visual.mesh, origin); distance < first.distance) {
            first = {visual.body, distance};
        }
    });
    return first.distance < HUGE_VAL ? std::optional(first) : std::nullopt;
}

const ContactRecord* pickContact(const Camera& camera, const Pixel& pixel, std::span<const ContactRecord> contacts,
                                 double radius, double clearDepth) {
    const ContactRecord* best = nullptr;
    double bestScore = HUGE_VAL;
    for (const ContactRecord& contact : contacts) {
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
