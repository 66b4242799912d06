#include "engine/collision/convex_pair.h"

#include "engine/collision/convex/giant.h"

// In a batch with this file, a JOSTLE_HOT function would inline all of it, which takes minutes and gains nothing.
#ifdef __CUDACC__
#define JOSTLE_APART JOSTLE_OUT_OF_LINE
#else
#define JOSTLE_APART __attribute__((noinline))
#endif

namespace jostle {
namespace collision {

JOSTLE_INLINE Solid atOrigin(const ShapeView& shape) { return {shape, {{}, {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}}}; }

/// In the plane through the axis and the point, the cylinder is a rectangle.
JOSTLE_PORTABLE ManifoldPoint cylinderPoint(const Vec3& half, const Vec3& point) {
    const double offAxis = std::sqrt(square(point.x) + square(point.y));
    const ManifoldPoint flat = boxPoint({half.x, HUGE_VAL, half.z}, {offAxis, 0, point.z});
    const Vec3 spoke = offAxis > kApart ? Vec3{point.x, point.y, 0} / offAxis : Vec3{1, 0, 0};
    return {point, flat.normal.x * spoke + Vec3{0, 0, flat.normal.z}, flat.distance};
}

/// The point on the cores at which the surfaces are nearest, if that is less than `margin`. A is at the origin.
JOSTLE_LONG bool nearestOfSolids(const SolidPair& pair, double margin, ManifoldPoint& out) {
    const double reach = margin + pair.b.shape.radius;
    if (pair.a.shape.type == ShapeType::Plane) {
        const Vec3 lowest = pair.b.support({0, 0, -1});
        out = {lowest, {0, 0, 1}, lowest.z};
    } else if (pair.a.isCylinder() && pair.b.shape.type == ShapeType::Sphere) {
        out = cylinderPoint(pair.a.shape.halfExtents, pair.b.pose.position);
    } else if (!findWitness(pair, reach, out)) {
        return false;
    }
    out.radiusB = pair.b.shape.radius;
    return out.distance < reach;
}

JOSTLE_PORTABLE bool measureSolids(const SolidPair& pair, double margin, ManifoldPoint& out) {
    if (!nearestOfSolids(pair, margin, out)) return false;
    if (pair.a.isCylinder() || pair.b.isCylinder()) moveOntoFlat(pair, out);
    return true;
}

JOSTLE_LONG void collideSolids(const SolidPair& pair, double margin, const Vec3& lean, Manifold& out) {
    out.count = 0;
    ManifoldPoint witness;
    if (!nearestOfSolids(pair, margin, witness)) return;
    const double reach = margin + pair.b.shape.radius;
    if (pair.a.shape.type == ShapeType::Plane) {
        const Flat plane;
        FaceContact(plane, pair.b, {-HUGE_VAL, reach}, lean).write(false, out);
    } else if (pair.a.isCylinder() && pair.b.shape.type == ShapeType::Sphere) {
        out.addWithin(reach, witness);
    } else {
        SolidManifold(pair, witness, reach, out).build(lean);
    }
    if (pair.b.shape.type == ShapeType::Sphere) out.points[0].feature = 0;
    finishManifold(pair, out);
}

JOSTLE_APART void collideConvex(const Collider& a, const Collider& b, double margin, const Vec3& lean_W,
                                Manifold& out) {
    BoxHull box;
    collideSolids({atOrigin(a.shape), {box.viewOf(b.shape), relativePose(a, b)}}, margin,
                  a.rotation.transposedTimes(lean_W), out);
}

JOSTLE_APART void spreadOverGiant(const Collider& a, const Collider& b, double margin, const Vec3& lean_W,
                                  Manifold& out) {
    int deepest = 0;
    for (int i = 1; i < out.count; ++i) deepest = out.points[i].gap() < out.points[deepest].gap() ? i : deepest;
    BoxHull box;  // The giant is no box.
    const Solid ofA = atOrigin(box.viewOf(a.shape)), ofB{box.viewOf(b.shape), relativePose(a, b)};
    const SolidPair pair{ofA, ofB};
    const GiantContact contact(pair, dwarfs(a.shape, b.shape), out.points[deepest]);
    if (contact.applies()) contact.write(margin, a.rotation.transposedTimes(lean_W), out);
}

JOSTLE_APART bool nearestConvex(const Collider& a, const Collider& b, double margin, ManifoldPoint& out) {
    BoxHull box;
    return measureSolids({atOrigin(a.shape), {box.viewOf(b.shape), relativePose(a, b)}}, margin, out);
}

/// False if the sphere's centre is on the triangle, where the way to it gives no normal.
JOSTLE_PORTABLE bool trianglePoint(const Triangle& triangle, const Vec3& centre, double radius, ManifoldPoint& out) {
    const Vec3 corners[3] = {centre - triangle.corners[0], centre - triangle.corners[1], centre - triangle.corners[2]};
    const NearestOnSimplex nearest = nearestOnTriangle(corners, 0, 1, 2);
    if (nearest.distance <= kApart) return false;
    out = {centre, normalized(nearest.direction), nearest.distance, 0, 0, radius};
    return true;
}

/// Whether a capsule is sure to be over `margin` from the triangle, by how far its core lies off the triangle's plane
/// and outside one edge. That settles most of the triangles round a capsule that stands on the ground.
JOSTLE_PORTABLE bool capsuleIsClear(const Triangle& triangle, const ShapeView& shape, const RelativePose& pose,
                                    double margin) {
    if (shape.type != ShapeType::Capsule) return false;
    const Vec3* corners = triangle.corners;
    const Vec3 half = shape.halfExtents.z * pose.rotation.column[2];
    const auto beyond2 = [&](const Vec3& direction, double middle) {
        const double least = middle - std::fabs(dot(direction, half));
        return least > 0 ? square(least) / squaredNorm(direction) : 0;
    };
    const Vec3 normal = cross(corners[1] - corners[0], corners[2] - corners[0]);
    const double room2 = square(shape.radius + larger(margin, 0.0) + kApart) -
                         beyond2(normal, std::fabs(dot(normal, pose.position - corners[0])));
    for (int i = 0; i < 3; ++i) {
        const Vec3 outward = cross(corners[(i + 1) % 3] - corners[i], normal);
        if (beyond2(outward, dot(outward, pose.position - corners[i])) > room2) return true;
    }
    return false;
}

}  // namespace collision

JOSTLE_APART void collideTriangle(const Triangle& triangle, const ShapeView& shape, const RelativePose& pose,
                                  double margin, Manifold& out, const Vec3& lean) {
    using namespace collision;
    if (shape.type == ShapeType::Sphere) {
        out.count = static_cast<int>(nearestToTriangle(triangle, shape, pose, margin, out.points[0]));
        return;
    }
    out.count = 0;
    if (capsuleIsClear(triangle, shape, pose, margin)) return;
    const TriangleHull hull(triangle);
    BoxHull box;
    collideSolids({atOrigin(hull.view()), {box.viewOf(shape), pose}}, margin, lean, out);
}

JOSTLE_APART void collideTriangleFace(const Triangle& triangle, const ShapeView& shape, const RelativePose& pose,
                                      double margin, Manifold& out, const Vec3& lean) {
    using namespace collision;
    const TriangleHull hull(triangle);
    BoxHull box;
    const Solid a = atOrigin(hull.view()), b{box.viewOf(shape), pose};
    const Flat front = polygonOf(a, 0);
    FaceContact(front, b, {-HUGE_VAL, margin + shape.radius}, lean).write(false, out);
    if (shape.type == ShapeType::Sphere) out.points[0].feature = 0;
    finishManifold({a, b}, out);
}

JOSTLE_APART bool nearestToTriangle(const Triangle& triangle, const ShapeView& shape, const RelativePose& pose,
                                    double margin, ManifoldPoint& out) {
    using namespace collision;
    if (shape.type == ShapeType::Sphere && trianglePoint(triangle, pose.position, shape.radius, out)) {
        return out.gap() < margin;
    }
    if (capsuleIsClear(triangle, shape, pose, margin)) return false;
    const TriangleHull hull(triangle);
    BoxHull box;
    return measureSolids({atOrigin(hull.view()), {box.viewOf(shape), pose}}, margin, out);
}

}  // namespace jostle
