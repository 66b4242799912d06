// The contact points of any two shapes. No heap, recursion or exceptions: it compiles for CUDA too.
#pragma once

#include "engine/collision/box_box.h"
#include "engine/collision/manifold.h"
#include "engine/collision/round_shapes.h"

namespace jostle {
namespace collision {

JOSTLE_PORTABLE void planeShape(const ShapeView& shape, const RelativePose& b, double reach, Manifold& out) {
    const Vec3 up{0, 0, 1};
    Vec3 corners[4] = {b.position};
    int count = 1;
    if (shape.type == ShapeType::Box) {
        const Rectangle face = faceToward(shape.halfExtents, b, -up);
        for (int i = 0; i < 4; ++i) corners[i] = face.corner(i);
        count = 4;
    } else if (shape.halfExtents.z > 0) {
        corners[0] = b.position - shape.halfExtents.z * b.rotation.column[2];
        corners[1] = b.position + shape.halfExtents.z * b.rotation.column[2];
        count = 2;
    }
    for (int i = 0; i < count; ++i) out.addWithin(reach, {corners[i], up, corners[i].z});
}

}  // namespace collision

/// Whether collideShapes() takes the two in this order.
JOSTLE_INLINE bool inCollisionOrder(const ShapeView& a, const ShapeView& b) { return a.type <= b.type; }

/// Replaces `out` with the points at which the surfaces are less than `margin` apart. B is not a plane.
JOSTLE_PORTABLE void collideShapes(const Collider& a, const Collider& b, double margin, Manifold& out) {
    using namespace collision;
    out.count = 0;
    const double reach = margin + a.shape.radius + b.shape.radius;
    const Vec3 &halfA = a.shape.halfExtents, &halfB = b.shape.halfExtents;
    if (b.shape.type == ShapeType::Sphere && a.shape.type != ShapeType::Plane) {
        out.addWithin(reach, boxPoint(halfA, a.rotation.transposedTimes(b.position - a.position)));
        return;
    }
    const RelativePose pose = relativePose(a, b);
    const Segment segment{pose.position, pose.rotation.column[2], halfB.z};
    if (a.shape.type == ShapeType::Plane) {
        planeShape(b.shape, pose, reach, out);
    } else if (b.shape.type == ShapeType::Box) {
        boxBox({halfA, halfB, pose}, reach, out);
    } else if (a.shape.type == ShapeType::Box) {
        boxSegment(halfA, segment, reach, out);
    } else {
        segmentSegment(halfA.z, segment, reach, out);
    }
}

}  // namespace jostle
