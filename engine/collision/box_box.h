// Box against box by separating axes, then clipping. All in box A's frame.
#pragma once

#include "engine/collision/clipping.h"
#include "engine/collision/manifold.h"

namespace jostle::collision {

struct BoxPair {
    const Vec3 &halfA, &halfB;
    const RelativePose& b;
};

/// How far the boxes are apart along each kind of axis; negative where their shadows on it overlap.
struct BoxAxes {
    Vec3 facesA, facesB;
    double edges = -HUGE_VAL;  ///< Across the best pair of edges.
    int edgeA = 0, edgeB = 0;

    [[nodiscard]] JOSTLE_INLINE double faces() const { return larger(largestOf(facesA), largestOf(facesB)); }

    /// Exact in overlap, and a lower bound apart.
    [[nodiscard]] JOSTLE_INLINE double distance() const { return larger(faces(), edges); }
};

/// Leaves out the edges if a face shows the boxes to be `reach` apart.
JOSTLE_INLINE BoxAxes findAxes(const BoxPair& boxes, double reach) {
    constexpr double kParallel = 1e-12;  // The squared sine below which two edges give no axis.
    const auto& [halfA, halfB, b] = boxes;
    const Vec3* axesB = b.rotation.column;
    const Mat3 spread{{absolute(axesB[0]), absolute(axesB[1]), absolute(axesB[2])}};
    BoxAxes axes{absolute(b.position) - halfA - spread * halfB,
                 absolute(b.rotation.transposedTimes(b.position)) - halfB - spread.transposedTimes(halfA)};
    if (axes.faces() >= reach) return axes;

    double gaps[10], lengths2[10];  // An even number, which the compiler makes into vectors.
    JOSTLE_UNROLL
    for (int edgeB = 0; edgeB < 3; ++edgeB) {
        // Component k of each vector is for the axis (A's edge k) x (this edge), before it is made a unit vector.
        const Vec3 &u = axesB[edgeB], &size = spread.column[edgeB];
        const int next = (edgeB + 1) % 3, last = (edgeB + 2) % 3;
        const Vec3 extentA{halfA.y * size.z + halfA.z * size.y, halfA.z * size.x + halfA.x * size.z,
                           halfA.x * size.y + halfA.y * size.x};
        const Vec3 gap = absolute(cross(u, b.position)) - extentA - halfB[next] * spread.column[last] -
                         halfB[last] * spread.column[next];
        const Vec3 length2{u.y * u.y + u.z * u.z, u.z * u.z + u.x * u.x, u.x * u.x + u.y * u.y};
        JOSTLE_UNROLL
        for (int edgeA = 0; edgeA < 3; ++edgeA) {
            gaps[3 * edgeB + edgeA] = gap[edgeA];
            lengths2[3 * edgeB + edgeA] = length2[edgeA];
        }
    }
    gaps[9] = lengths2[9] = 1;
    // Compared as signed squares, which leaves one root to take.
    double squares[10], best = -HUGE_VAL;
    for (int k = 0; k < 10; ++k) squares[k] = gaps[k] * std::fabs(gaps[k]) / larger(lengths2[k], kParallel);
    int index = 0;
    for (int k = 0; k < 9; ++k) {
        const double here = lengths2[k] > kParallel ? squares[k] : -HUGE_VAL;
        index += static_cast<int>(here > best) * (k - index);
        best = larger(here, best);
    }
    axes.edges = std::copysign(std::sqrt(std::fabs(best)), best);
    axes.edgeA = index % 3;
    axes.edgeB = index / 3;
    return axes;
}

/// The points of box B over A's face across `axis`.
JOSTLE_PORTABLE void pointsOverFace(const BoxPair& boxes, int axis, double side, double reach, Manifold& out) {
    const Vec3 normal = axisVector(axis, side), half = axisLast(boxes.halfA, axis);
    const auto toFace = [&](const Vec3& p) { return scaled(axisLast(p, axis), {1, 1, side}); };
    const Rectangle face = faceToward(boxes.halfB, boxes.b, -normal);
    Corners corners;
    clipRectangle({toFace(face.centre) - Vec3{0, 0, half.z}, toFace(face.u), toFace(face.v), face.halfU, face.halfV},
                  {half.x + kFlush, half.y + kFlush, reach}, corners);
    if (corners.count > kMaxPairContacts) reduceToFour(corners);
    out.count = corners.count;
    for (int i = 0; i < corners.count; ++i) {
        const Corners::Corner& p = corners.at[i];
        out.points[i] = {lastToAxis({p.x, p.y, side * (p.z + half.z)}, axis), normal, p.z};
    }
}

/// Replaces `out` with the points on one face, of B if `ofB`, which looks along `direction` from A to B.
JOSTLE_PORTABLE void faceManifold(const BoxPair& boxes, bool ofB, int axis, const Vec3& direction, double reach,
                                  Manifold& out) {
    if (!ofB) {
        pointsOverFace(boxes, axis, signOf(component(direction, axis)), reach, out);
        return;
    }
    const double side = -signOf(dot(direction, boxes.b.rotation.column[axis]));
    pointsOverFace({boxes.halfB, boxes.halfA, inverse(boxes.b)}, axis, side, reach, out);
    for (int i = 0; i < out.count; ++i) out.points[i] = swappedBack(boxes.b, out.points[i]);
}

/// Where the best pair of edges cross. False if they end before they do.
JOSTLE_INLINE bool crossEdges(const BoxPair& boxes, const BoxAxes& axes, ManifoldPoint& out) {
    const auto& [halfA, halfB, b] = boxes;
    const Vec3 alongA = axisVector(axes.edgeA), &alongB = b.rotation.column[axes.edgeB], across = cross(alongA, alongB);
    const Vec3 normal = std::copysign(1 / norm(across), dot(across, b.position)) * across;
    const Vec3 cornerB = b.position - b.rotation * cornerToward(halfB, b.rotation.transposedTimes(normal));
    const Vec3 sideways = cross(normal, alongA);
    const Vec3 onB = cornerB + dot(cornerToward(halfA, normal) - cornerB, sideways) / dot(alongB, sideways) * alongB;
    out = {onB, normal, axes.edges};
    return larger(std::fabs(dot(onB, alongA)) - component(halfA, axes.edgeA),
                  std::fabs(dot(onB - b.position, alongB)) - component(halfB, axes.edgeB)) <= kFlush;
}

/// A lower bound on how much farther apart than at the crossing the boxes are at any other point that a face could add.
/// The next such point lies along one of the two edges, where that edge ends or leaves the other box's face.
JOSTLE_INLINE double riseAroundCrossing(const BoxPair& boxes, const BoxAxes& axes, const ManifoldPoint& crossing) {
    const auto& [halfA, halfB, b] = boxes;
    const Vec3 alongB = b.rotation.column[axes.edgeB], sizeA = axisLast(halfA, axes.edgeA),
               sizeB = axisLast(halfB, axes.edgeB);
    const Vec3 slopeB = axisLast(absolute(alongB), axes.edgeA);
    const Vec3 slopeA = axisLast(absolute(b.rotation.transposedTimes(axisVector(axes.edgeA))), axes.edgeB);
    const double toEnd = smaller(sizeA.z - std::fabs(component(crossing.onB, axes.edgeA)),
                                 sizeB.z - std::fabs(dot(crossing.onB - b.position, alongB)));
    const double across = 2 * smaller(smaller(sizeA.x, sizeA.y), smaller(sizeB.x, sizeB.y));
    const double slope = smaller(smaller(slopeA.x, slopeA.y), smaller(slopeB.x, slopeB.y));
    return slope * (smaller(toEnd, across) - 2 * std::fabs(crossing.distance));
}

/// The corner of B that is nearest to A. Its `distance` is squared, and its `normal` is not a unit vector.
JOSTLE_PORTABLE ManifoldPoint nearestCornerOfB(const BoxPair& boxes) {
    const Vec3 *axes = boxes.b.rotation.column, &half = boxes.halfB;
    const auto corner = [&](int i) {
        return boxes.b.position + (2 * (i & 1) - 1) * half.x * axes[0] + ((i & 2) - 1) * half.y * axes[1] +
               ((i >> 1 & 2) - 1) * half.z * axes[2];
    };
    double least = HUGE_VAL;
    int nearest = 0;
    JOSTLE_UNROLL
    for (int i = 0; i < 8; ++i) {
        const double here = squaredNorm(corner(i) - nearestInBox(boxes.halfA, corner(i)));
        nearest += static_cast<int>(here < least) * (i - nearest);
        least = smaller(here, least);
    }
    return {corner(nearest), corner(nearest) - nearestInBox(boxes.halfA, corner(nearest)), least};
}

/// For boxes that are apart and nearest neither on a face nor where edges cross. One is then nearest at a corner.
JOSTLE_PORTABLE ManifoldPoint nearestCorner(const BoxPair& boxes) {
    const ManifoldPoint ofB = nearestCornerOfB(boxes),
                        ofA = nearestCornerOfB({boxes.halfB, boxes.halfA, inverse(boxes.b)});
    ManifoldPoint point = ofB.distance <= ofA.distance ? ofB : ofA;
    point.distance = std::sqrt(point.distance);
    point.normal = point.normal / point.distance;
    return ofB.distance <= ofA.distance ? point : swappedBack(boxes.b, point);
}

/// Adds the point at which the boxes are truly nearest or deepest, in place of a face's point that repeats it.
JOSTLE_PORTABLE void addWitness(const BoxPair& boxes, const ManifoldPoint& witness, Manifold& out) {
    int kept = 0, twin = 0;
    double least = HUGE_VAL;
    for (int i = 0; i < out.count; ++i) {
        // A face can show an overlap that is none, beside a thin box, or a deeper one than there is.
        if (out.points[i].distance < witness.distance - kAxisPreference) continue;
        const double apart2 = squaredNorm(out.points[i].onB - witness.onB);
        if (apart2 < least) twin = kept;
        least = smaller(apart2, least);
        out.points[kept++] = out.points[i];
    }
    const double size = smaller(largestOf(boxes.halfA), largestOf(boxes.halfB));
    const bool replaces = kept == kMaxPairContacts || least < square(std::fabs(witness.distance) + kRepeatShare * size);
    out.points[replaces ? twin : kept] = witness;
    out.count = replaces ? kept : kept + 1;
}

/// Replaces `out` with the points on the best face. False if the boxes are nearest or deepest somewhere else.
JOSTLE_INLINE bool tryFaces(const BoxPair& boxes, const BoxAxes& axes, double reach, Manifold& out) {
    const double ofA = largestOf(axes.facesA), ofB = largestOf(axes.facesB);
    const auto tryFace = [&](bool useB) {
        faceManifold(boxes, useB, largestAxis(useB ? axes.facesB : axes.facesA), boxes.b.position, reach, out);
        return out.leastDistance() <= axes.distance() + kAxisPreference;
    };
    const bool preferA = ofA >= axes.distance() - kAxisPreference;
    return tryFace(!preferA) || (preferA && ofB > ofA && tryFace(true));
}

JOSTLE_PORTABLE void boxBox(const BoxPair& boxes, double reach, Manifold& out) {
    const BoxAxes axes = findAxes(boxes, reach);
    if (axes.distance() >= reach) return;
    const bool onFace = axes.faces() >= axes.edges - kAxisPreference;
    if (onFace && tryFaces(boxes, axes, reach, out)) return;

    ManifoldPoint witness;
    if (axes.edges < axes.faces() || !crossEdges(boxes, axes, witness)) {
        if (axes.distance() > kApart) {
            witness = nearestCorner(boxes);
        } else if (onFace) {
            return;  // Only rounding comes here: the boxes graze.
        }
    } else if (!onFace && witness.distance + riseAroundCrossing(boxes, axes, witness) >= reach) {
        out.addWithin(reach, witness);
        return;
    }
    if (witness.distance >= reach) return;

    // The boxes may turn about the witness until a face lands, so the face that is nearest to landing adds its points.
    const Vec3 flatA = absolute(witness.normal), flatB = absolute(boxes.b.rotation.transposedTimes(witness.normal));
    const bool ofB = largestOf(flatB) > largestOf(flatA);
    if (!onFace) faceManifold(boxes, ofB, largestAxis(ofB ? flatB : flatA), witness.normal, reach, out);
    addWitness(boxes, witness, out);
}

}  // namespace jostle::collision
