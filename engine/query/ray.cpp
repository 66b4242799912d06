// All but castRay() works in the shape's frame.
#include "engine/query/ray.h"

#include <algorithm>
#include <span>
#include <vector>

#include "engine/math/contact_frame.h"
#include "engine/model/composite.h"
#include "engine/model/convex_hull.h"
#include "engine/query/ray_box.h"

namespace jostle {
namespace {

/// Parts of a compound that are nearer than this along a ray [m] have no room between them.
constexpr double kSeam = 1e-9;

/// The stretch of a ray's whole line that lies in a convex region, which is at first all of space.
struct Chord {
    double enter = -HUGE_VAL, leave = HUGE_VAL;
    Vec3 normal{};  ///< Where it enters.

    [[nodiscard]] bool empty() const { return enter > leave; }
};

constexpr Chord kMiss{HUGE_VAL, -HUGE_VAL};

Chord common(const Chord& a, const Chord& b) {
    const Chord& later = a.enter >= b.enter ? a : b;
    return {later.enter, std::min(a.leave, b.leave), later.normal};
}

/// Of two regions whose union is convex.
Chord joined(const Chord& a, const Chord& b) {
    if (a.empty() || b.empty()) return a.empty() ? b : a;
    const Chord& earlier = a.enter <= b.enter ? a : b;
    return {earlier.enter, std::max(a.leave, b.leave), earlier.normal};
}

Chord inHalfSpace(const Ray& ray, const Vec3& normal, double offset) {
    const double height = dot(normal, ray.origin) - offset, climb = dot(normal, ray.direction);
    if (climb == 0) return height > 0 ? kMiss : Chord{};
    return climb < 0 ? Chord{-height / climb, HUGE_VAL, normal} : Chord{-HUGE_VAL, -height / climb};
}

Chord inSlab(const Ray& ray, int axis, double half) {
    const Vec3& normal = kIdentity.column[axis];
    return common(inHalfSpace(ray, normal, half), inHalfSpace(ray, -normal, half));
}

/// `direction` may have any length, so that this also serves a tube that is seen along its axis.
Chord inBall(const Vec3& origin, const Vec3& direction, double radius) {
    if (radius == 0) return kMiss;
    const double speed2 = squaredNorm(direction);
    if (speed2 == 0) return squaredNorm(origin) > square(radius) ? kMiss : Chord{};
    // From the nearest point, as the quadratic's usual form loses its digits for a far origin.
    const double middle = -dot(origin, direction) / speed2;
    const Vec3 nearest = origin + middle * direction;
    const double room2 = square(radius) - squaredNorm(nearest);
    if (room2 < 0) return kMiss;
    const double half = std::sqrt(room2 / speed2);
    return {middle - half, middle + half, normalized(nearest - half * direction)};
}

Chord inCylinder(const Ray& ray, double radius, double halfLength) {
    const auto across = [](const Vec3& v) { return Vec3{v.x, v.y, 0}; };
    return common(inBall(across(ray.origin), across(ray.direction), radius), inSlab(ray, 2, halfLength));
}

Chord inCapsule(const Ray& ray, double radius, double halfLength) {
    const auto cap = [&](double z) { return inBall(ray.origin - Vec3{0, 0, z}, ray.direction, radius); };
    return joined(joined(cap(halfLength), cap(-halfLength)), inCylinder(ray, radius, halfLength));
}

Chord inHull(const Ray& ray, const ConvexHull& hull) {
    Chord chord;
    for (int i = 0; i < hull.faceCount && !chord.empty(); ++i) {
        chord = common(chord, inHalfSpace(ray, hull.faces[i].normal, hull.faces[i].offset));
    }
    return chord;
}

Chord inConvex(const Ray& ray, const ShapeView& shape) {
    const Vec3& half = shape.halfExtents;
    switch (shape.type) {
        case ShapeType::Plane: return inHalfSpace(ray, {0, 0, 1}, 0);
        case ShapeType::Hull: return inHull(ray, shape.hull());
        case ShapeType::Cylinder: return inCylinder(ray, half.x, half.z);
        case ShapeType::Box:
            return common(common(inSlab(ray, 0, half.x), inSlab(ray, 1, half.y)), inSlab(ray, 2, half.z));
        case ShapeType::Capsule: return inCapsule(ray, shape.radius, half.z);
        default: return inBall(ray.origin, ray.direction, shape.radius);
    }
}

Ray inFrame(const Pose& frame, const Ray& ray) {
    return {toBody(frame, ray.origin), rotate(conjugate(frame.orientation), ray.direction)};
}

std::optional<ShapeHit> entryOf(const Chord& chord, double maxDistance) {
    if (chord.empty() || !(chord.enter >= 0 && chord.enter <= maxDistance)) return std::nullopt;
    return ShapeHit{chord.enter, chord.normal};
}

/// A ray that starts in one part does not hit the others that it enters before it is out of them all.
std::optional<ShapeHit> enterCompound(const Ray& ray, const Compound& compound, double maxDistance) {
    std::vector<Chord> chords;
    const RayBoxTest test(ray);
    compound.tree.walk([&](const Bounds& box) { return test.meets(box, maxDistance); },
                       [&](int index) {
                           const CompoundPart& part = compound.parts[index];
                           const Chord chord = inConvex(inFrame(part.pose, ray), part.shape);
                           if (chord.empty() || chord.leave < 0) return;
                           chords.push_back({chord.enter, chord.leave, rotate(part.pose.orientation, chord.normal)});
                       });
    std::ranges::stable_sort(chords, {}, &Chord::enter);
    double insideUntil = -HUGE_VAL;
    for (const Chord& chord : chords) {
        if (chord.enter >= 0 && chord.enter > insideUntil + kSeam) return entryOf(chord, maxDistance);
        insideUntil = std::max(insideUntil, chord.leave);
    }
    return std::nullopt;
}

/// The corners are taken to a frame in which the ray is the x axis. Two triangles then find the very same side of the
/// edge that they share, so no ray slips between them.
std::optional<ShapeHit> crossSurface(const Ray& ray, const TriangleMesh& mesh, bool twoSided, double maxDistance) {
    const Mat3 frame = contactFrame(ray.direction);
    const RayBoxTest test(ray);
    std::optional<ShapeHit> nearest;
    const auto cut = [&](int triangle) {
        const auto corner = [&](int k) { return mesh.vertices[mesh.triangles[triangle][k]]; };
        const auto seen = [&](int k) { return frame.transposedTimes(corner(k) - ray.origin); };
        const Vec3 a = seen(0), b = seen(1), c = seen(2), weights{cross(b, c).x, cross(c, a).x, cross(a, b).x};
        const bool front = weights.x <= 0 && weights.y <= 0 && weights.z <= 0;
        const bool back = weights.x >= 0 && weights.y >= 0 && weights.z >= 0;
        if (front == back || (back && !twoSided)) return;
        const double distance = dot(weights, {a.x, b.x, c.x}) / (weights.x + weights.y + weights.z);
        const Vec3 area = cross(corner(1) - corner(0), corner(2) - corner(0));
        if (!(distance >= 0 && distance <= maxDistance && squaredNorm(area) > 0)) return;
        maxDistance = distance;
        nearest = {distance, normalized(front ? area : -area)};
    };
    mesh.tree.walk([&](const Bounds& box) { return test.meets(box, maxDistance); }, cut);
    return nearest;
}

std::optional<ShapeHit> enterShape(const Ray& ray, const ShapeView& shape, double maxDistance) {
    switch (shape.type) {
        case ShapeType::Mesh: return crossSurface(ray, shape.mesh(), true, maxDistance);
        case ShapeType::HeightField: return crossSurface(ray, shape.heightField().surface, false, maxDistance);
        case ShapeType::Compound: return enterCompound(ray, shape.compound(), maxDistance);
        default: return entryOf(inConvex(ray, shape), maxDistance);
    }
}

}  // namespace

std::optional<ShapeHit> castRay(const Ray& ray, const ShapeView& shape, const Pose& origin, double maxDistance) {
    std::optional<ShapeHit> hit = enterShape(inFrame(origin, ray), shape, maxDistance);
    if (hit) hit->normal = rotate(origin.orientation, hit->normal);
    return hit;
}

}  // namespace jostle
