// Where two cores are nearest or deepest. GJK finds that if they are apart, and EPA if they overlap.
#pragma once

#include "engine/collision/convex/expanding_polytope.h"
#include "engine/collision/convex/sharpening.h"
#include "engine/math/contact_frame.h"

namespace jostle::collision {

/// From the larger core's bounding box to the middle of the smaller: on a floor, that is the answer already.
JOSTLE_PORTABLE Vec3 firstGuess(const SolidPair& pair) {
    const bool fromA = squaredNorm(pair.a.shape.halfExtents) >= squaredNorm(pair.b.shape.halfExtents);
    const Solid &large = fromA ? pair.a : pair.b, &small = fromA ? pair.b : pair.a;
    const Vec3 out = boxPoint(large.shape.halfExtents, large.ownPoint(small.middle()) - large.shape.center).normal;
    return large.pose.rotation * (fromA ? out : -out);
}

enum class Approach : std::uint8_t { OutOfReach, Apart, Meeting };

/// GJK. If the cores meet, `simplex` is left holding the origin.
JOSTLE_LONG Approach approach(const SolidPair& pair, double reach, Simplex& simplex, Witness& out) {
    constexpr int kMostRounds = 64;
    const double tolerance = kConverged * pair.scale();
    Vec3 normal = firstGuess(pair);
    for (int round = 0; round < kMostRounds; ++round) {
        const DifferencePoint lowest = pair.lowestAlong(normal);
        out.consider(normal, dot(lowest.at, normal));
        if (out.distance >= reach) return Approach::OutOfReach;
        if (out.atMost - dot(lowest.at, normal) <= tolerance) break;
        simplex.add(lowest);
        const NearestOnSimplex nearest = simplex.nearest();
        out.onB = simplex.pointOnB(nearest);
        out.atMost = nearest.distance;
        simplex.keepCornersOf(nearest);
        if (nearest.distance <= tolerance / 16 || simplex.count == 4) return Approach::Meeting;
        normal = normalized(nearest.direction);
    }
    return out.atMost - out.distance <= tolerance || out.distance > 0 ? Approach::Apart : Approach::Meeting;
}

/// Adds corners to a point or a segment until it is a triangle. B - A is never less than that.
JOSTLE_PORTABLE void widen(const SolidPair& pair, Simplex& simplex) {
    while (simplex.count < 3) {
        const Vec3& start = simplex.corners[0];
        const Vec3 along = simplex.count == 2 ? normalized(simplex.corners[1] - start) : Vec3{};
        const Mat3 axes = simplex.count == 2 ? contactFrame(along) : kIdentity;
        DifferencePoint best;
        double most = -1;
        for (int k = 2 * (simplex.count - 1); k < 6; ++k) {
            const DifferencePoint point = pair.lowestAlong((k % 2 == 0 ? 1.0 : -1.0) * axes.column[k / 2]);
            const double apart2 = squaredNorm(across(point.at - start, along));
            if (apart2 > most) best = point;
            most = larger(apart2, most);
        }
        simplex.add(best);
    }
}

/// EPA. If it runs out of room, the normal still parts the cores, though not by the very shortest way.
JOSTLE_LONG void findDeepest(const SolidPair& pair, Simplex& simplex, Witness& out) {
    const double scale = pair.scale(), tolerance = kConverged * scale;
    widen(pair, simplex);
    ExpandingPolytope polytope(simplex, kRounding * scale);
    for (;;) {
        const int nearest = polytope.nearestFace();
        if (polytope.face(nearest).offset == HUGE_VAL) return;
        const Vec3 normal = -polytope.face(nearest).normal;
        const DifferencePoint lowest = pair.lowestAlong(normal);
        out.atMost = -polytope.face(nearest).offset;
        const bool converged = out.atMost - dot(lowest.at, normal) <= tolerance;
        out.consider(normal, dot(lowest.at, normal), converged ? 2 * tolerance : 0);
        if (converged || !polytope.grow(nearest, lowest)) {
            out.onB = polytope.pointOnB(out.distance * out.normal, nearest, 2 * tolerance);
            return;
        }
    }
}

/// False if the cores are `reach` apart or more.
JOSTLE_LONG bool findWitness(const SolidPair& pair, double reach, ManifoldPoint& out) {
    Witness witness{{{}, {0, 0, 1}, -HUGE_VAL}};
    Simplex simplex;
    const Approach result = approach(pair, reach, simplex, witness);
    if (result == Approach::OutOfReach) return false;
    if (result == Approach::Meeting) findDeepest(pair, simplex, witness);
    if (pair.a.isCylinder() || pair.b.isCylinder()) sharpen(pair, witness);
    out = {witness.onB, witness.normal, witness.distance};
    return out.distance < reach;
}

}  // namespace jostle::collision
