#include "render/picking.h"

#include <algorithm>
#include <limits>

#include "render/scenery.h"

namespace jostle::render {
namespace {

constexpr double kMiss = std::numeric_limits<double>::infinity();

// Each of these takes the ray in the shape's frame, and returns the entry distance, negative behind the origin.

/// `direction` need not be of unit length, so that this serves a tube seen along its axis too.
double enterSphere(const Vec3& origin, const Vec3& direction, double radius) {
    const double speed = squaredNorm(direction);
    if (speed == 0) return kMiss;
    const double nearest = -dot(origin, direction) / speed;
    const double inside = radius * radius - squaredNorm(origin + nearest * direction);
    return inside < 0 ? kMiss : nearest - std::sqrt(inside / speed);
}

double enterCapsule(const Ray& ray, double radius, double halfLength) {
    const Vec3 &origin = ray.origin, &direction = ray.direction, end{0, 0, halfLength};
    const double tube = enterSphere({origin.x, origin.y, 0}, {direction.x, direction.y, 0}, radius);
    if (tube != kMiss && std::abs(ray.at(tube).z) <= halfLength) return tube;
    return std::min(enterSphere(origin - end, direction, radius), enterSphere(origin + end, direction, radius));
}

double enterBox(const Ray& ray, const Vec3& half) {
    double enter = -kMiss, leave = kMiss;
    for (int axis = 0; axis < 3; ++axis) {
        if (ray.direction[axis] == 0) {
            if (std::abs(ray.origin[axis]) > half[axis]) return kMiss;
            continue;
        }
        const double middle = -ray.origin[axis] / ray.direction[axis];
        const double spread = half[axis] / std::abs(ray.direction[axis]);
        enter = std::max(enter, middle - spread);
        leave = std::min(leave, middle + spread);
    }
    if (enter > leave) return kMiss;
    return enter;
}

double enterShape(const Ray& ray, const Shape& shape) {
    switch (shape.type) {
        default: break;
        case ShapeType::Plane: return ray.direction.z < 0 ? -ray.origin.z / ray.direction.z : kMiss;
        case ShapeType::Box: return enterBox(ray, shape.halfExtents);
        case ShapeType::Capsule: return enterCapsule(ray, shape.radius, shape.halfExtents.z);
        case ShapeType::Sphere: return enterSphere(ray.origin, ray.direction, shape.radius);
    }
    return kMiss;
}

}  // namespace

std::optional<double> castRay(const Ray& ray, const Shape& shape, const Pose& pose) {
    const Ray ray_B{toBody(pose, ray.origin), rotate(conjugate(pose.orientation), ray.direction)};
    const double distance = enterShape(ray_B, shape);
    if (distance > 0 && distance != kMiss) return distance;
    return std::nullopt;
}

std::optional<BodyHit> pickBody(const Ray& ray, const Model& model, std::span<const Pose> poses, bool glassWalls) {
    std::optional<BodyHit> first;
    for (BodyIndex i = 0; i < std::ssize(poses); ++i) {
        if (glassWalls && isWall(model.bodies[i], poses[i])) continue;
        const auto distance = castRay(ray, model.bodies[i].shape, poses[i]);
        if (distance && (!first || *distance < first->distance)) first = BodyHit{i, *distance};
    }
    return first;
}

const ContactRecord* pickContact(const Camera& camera, const Pixel& pixel, std::span<const ContactRecord> contacts,
                                 double radius, double clearDepth) {
    const ContactRecord* best = nullptr;
    double bestScore = kMiss;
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
