// Finds the pieces of two shapes that come near each other.
#pragma once

#include "engine/collision/clipping.h"
#include "engine/collision/piece.h"

namespace jostle {

/// Where shape B may get to as shape A sees it: along `shift`, and by `room` [m] to every side.
struct Corridor {
    Vec3 shift;
    double room = 0;
    double share = 1;  ///< Of `shift`. A search for the first hit lowers it as it goes.
};

/// Whether `moving` comes within `room` of `fixed` on its way along `shift`, for `share` of that.
JOSTLE_INLINE bool sweepsOver(const Bounds& moving, const Vec3& inverseShift, double share, double room,
                              const Bounds& fixed) {
    const Vec3 offset = 0.5 * ((moving.low + moving.high) - (fixed.low + fixed.high));
    const Vec3 limit = 0.5 * ((moving.high - moving.low) + (fixed.high - fixed.low));
    const collision::Interval part = collision::Interval{0, share}
                                         .within(offset.x, inverseShift.x, limit.x + room)
                                         .within(offset.y, inverseShift.y, limit.y + room)
                                         .within(offset.z, inverseShift.z, limit.z + room);
    return part.low <= part.high;
}

/// Calls visit(piece of a, piece of b) for all that may meet in the corridor, which `visit` may narrow. One of the
/// shapes is a solid.
template <class Visit>
JOSTLE_PORTABLE void forPiecePairs(const Collider& a, const Collider& b, const Corridor& corridor, const Visit& visit) {
    // The shape with more pieces is searched, once for each part of the other.
    const bool swapped = a.shape.isSolid() && (!b.shape.isSolid() || partCount(b.shape) > partCount(a.shape));
    const Collider &many = swapped ? b : a, &few = swapped ? a : b;
    const Vec3 shift = many.rotation.transposedTimes(swapped ? -corridor.shift : corridor.shift);
    const Vec3 inverseShift{collision::reciprocal(shift.x), collision::reciprocal(shift.y),
                            collision::reciprocal(shift.z)};
    for (int i = 0; i < partCount(few.shape); ++i) {
        const Piece part = pieceOf(few, i);
        const auto meet = [&](const Piece& piece) { visit(swapped ? part : piece, swapped ? piece : part); };
        if (!isComposite(many.shape)) {
            meet(pieceOf(many, 0));
            continue;
        }
        const ShapeView& shape = part.collider.shape;
        const RelativePose pose = relativePose(many, part.collider);
        const Bounds box = grown(
            boundsOfBox(pose.position + pose.rotation * shape.center, pose.rotation, shape.halfExtents), shape.radius);
        const auto meets = [&](const Bounds& bounds) {
            return sweepsOver(box, inverseShift, corridor.share, corridor.room, bounds);
        };
        if (!isSurface(many.shape)) {
            many.shape.compound().tree.walk(meets, [&](int index) { meet(pieceOf(many, index)); });
            continue;
        }
        const TriangleMesh& mesh = trianglesOf(many.shape);
        mesh.tree.walk(meets, [&](int index) {
            if (meets(mesh.boundsOf(index))) meet(pieceOf(many, index));
        });
    }
}

}  // namespace jostle
