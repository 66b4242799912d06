// The contact points of any two shapes. No heap, recursion or exceptions: it compiles for CUDA too.
#pragma once

#include "engine/collision/box_box.h"
#include "engine/collision/convex_pair.h"
#include "engine/collision/features.h"
#include "engine/collision/manifold.h"
#include "engine/collision/round_shapes.h"

namespace jostle {
namespace collision {

/// For the corners of faceToward() straight down. A name has a bit for each axis along which the corner is positive.
JOSTLE_INLINE void nameLowestCorners(const RelativePose& box, std::uint32_t (&names)[4]) {
    const Vec3 up = box.rotation.transposedTimes({0, 0, 1});
    const int k = largestAxis(absolute(up));
    const std::uint32_t face = static_cast<std::uint32_t>(component(up, k) < 0) << k, u = 1U << (k + 1) % 3,
                        v = 1U << (k + 2) % 3;
    names[0] = face + u + v;
    names[1] = face + v;
    names[2] = face;
    names[3] = face + u;
}

JOSTLE_PORTABLE void planeShape(const ShapeView& shape, const RelativePose& b, double reach, Manifold& out) {
    const Vec3 up{0, 0, 1};
    Vec3 corners[4] = {b.position};
    int count = 1;
    std::uint32_t names[4] = {0, 1};
    if (shape.type == ShapeType::Box) {
        const Rectangle face = faceToward(shape.halfExtents, b, -up);
        for (int i = 0; i < 4; ++i) corners[i] = face.corner(i);
        nameLowestCorners(b, names);
        count = 4;
    } else if (shape.halfExtents.z > 0) {
        corners[0] = b.position - shape.halfExtents.z * b.rotation.column[2];
        corners[1] = b.position + shape.halfExtents.z * b.rotation.column[2];
        count = 2;
    }
    for (int i = 0; i < count; ++i) out.addWithin(reach, {corners[i], up, corners[i].z, names[i]});
}

/// Planes, boxes, capsules and spheres have formulas for each pair.
JOSTLE_INLINE bool hasFormulas(const ShapeView& shape) {
    return shape.type >= ShapeType::Box || shape.type == ShapeType::Plane;
}

/// The points at which the cores are less than `reach` apart.
JOSTLE_INLINE void collideCores(const Collider& a, const Collider& b, double reach, Manifold& out) {
    const Vec3 &halfA = a.shape.halfExtents, &halfB = b.shape.halfExtents;
    if (b.shape.type == ShapeType::Sphere && a.shape.type != ShapeType::Plane) {
        out.addWithin(reach, boxPoint(halfA, a.rotation.transposedTimes(b.position - a.position)));
        return;
    }
    if (a.shape.type == ShapeType::Plane) {
        planeShape(b.shape, relativePose(a, b), reach, out);
        return;
    }
    if (b.shape.type == ShapeType::Box) {
        const RelativePose pose = relativePose(a, b);
        boxBox({halfA, halfB, pose}, reach, out);
        nameBoxFeatures(halfA, halfB, pose, out);
        return;
    }
    const Segment segment{a.rotation.transposedTimes(b.position - a.position),
                          a.rotation.transposedTimes(b.rotation.column[2]), halfB.z};
    if (a.shape.type == ShapeType::Box) {
        boxSegment(halfA, segment, reach, out);
    } else {
        segmentSegment(halfA.z, segment, reach, out);
    }
    nameBoxFeatures(halfA, halfB, {segment.middle, {{{}, {}, segment.axis}}}, out);
}

JOSTLE_INLINE void collideByFormulas(const Collider& a, const Collider& b, double margin, Manifold& out) {
    out.count = 0;
    collideCores(a, b, margin + a.shape.radius + b.shape.radius, out);
    for (int i = 0; i < out.count; ++i) {
        out.points[i].radiusA = a.shape.radius;
        out.points[i].radiusB = b.shape.radius;
    }
}

}  // namespace collision

/// Whether collideShapes() takes the two in this order.
JOSTLE_INLINE bool inCollisionOrder(const ShapeView& a, const ShapeView& b) { return a.type <= b.type; }

/// Replaces `out` with the points at which the surfaces are less than `margin` apart. A is a plane or a convex solid,
/// and B a convex solid. `lean_W` lies along the force that the pair is expected to bear, either way and of any length:
/// four points cannot span a cylinder's cap or a hull's side of many facets, so they go where that force would tip it.
JOSTLE_PORTABLE void collideShapes(const Collider& a, const Collider& b, double margin, Manifold& out,
                                   const Vec3& lean_W = {}) {
    using namespace collision;
    if (hasFormulas(a.shape) && hasFormulas(b.shape)) {
        collideByFormulas(a, b, margin, out);
    } else {
        collideConvex(a, b, margin, lean_W, out);
    }
    if ((dwarfs(a.shape, b.shape) || dwarfs(b.shape, a.shape)) && out.count > 0)
        spreadOverGiant(a, b, margin, lean_W, out);
}

/// As collideShapes(), for shapes in either order. The points are in A's frame all the same.
JOSTLE_PORTABLE void collideInAnyOrder(const Collider& a, const Collider& b, double margin, Manifold& out,
                                       const Vec3& lean_W = {}) {
    const bool inOrder = inCollisionOrder(a.shape, b.shape);
    collideShapes(inOrder ? a : b, inOrder ? b : a, margin, out, lean_W);
    if (inOrder || out.count == 0) return;
    const RelativePose pose = relativePose(a, b);
    for (int i = 0; i < out.count; ++i) out.points[i] = swappedBack(pose, out.points[i]);
}

namespace collision {

JOSTLE_PORTABLE bool nearestInOrder(const Collider& a, const Collider& b, double margin, ManifoldPoint& out) {
    if (!hasFormulas(a.shape) || !hasFormulas(b.shape)) return nearestConvex(a, b, margin, out);
    Manifold manifold;
    collideByFormulas(a, b, margin, manifold);
    if (manifold.count == 0) return false;
    out = manifold.points[0];
    for (int i = 1; i < manifold.count; ++i) {
        if (manifold.points[i].distance < out.distance) out = manifold.points[i];
    }
    if (a.shape.type == ShapeType::Box && b.shape.type == ShapeType::Box) {
        // A manifold favours faces, to be steady. The depth must not.
        const double least =
            findAxes({a.shape.halfExtents, b.shape.halfExtents, relativePose(a, b)}, margin).distance();
        out.distance = least < 0 ? least : larger(out.distance, least);
    }
    return true;
}

}  // namespace collision

/// Where two shapes, in either order, are nearest or deepest, in A's frame. Its gap() is their distance, or in overlap
/// minus the shortest move that parts them. False if they are `margin` apart or more.
JOSTLE_PORTABLE bool nearestPoint(const Collider& a, const Collider& b, double margin, ManifoldPoint& out) {
    const bool inOrder = inCollisionOrder(a.shape, b.shape);
    if (!collision::nearestInOrder(inOrder ? a : b, inOrder ? b : a, margin, out)) return false;
    if (!inOrder) out = swappedBack(relativePose(a, b), out);
    return true;
}

}  // namespace jostle
