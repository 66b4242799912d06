// Where two cores are nearest or deepest. GJK finds that if they are apart, and EPA if they overlap. Both only close
// in on a curved surface, so a cylinder's normal is then made exact.
#pragma once

#include "engine/collision/convex/expanding_polytope.h"
#include "engine/collision/convex/flat.h"
#include "engine/math/contact_frame.h"

namespace jostle::collision {

// As shares of a pair's scale.
inline constexpr double kConverged = 1e-10, kRounding = 1e-14;

/// The best normal so far. Its `distance` is the gap along it, which is never more than the signed distance.
struct Witness : ManifoldPoint {
    double atMost = HUGE_VAL;  ///< Nor is that more than this.

    JOSTLE_INLINE void consider(const Vec3& direction, double gap, double preference = 0) {
        if (!(gap > distance - preference)) return;
        normal = direction;
        distance = gap;
    }
};

/// From the larger core's bounding box to the middle of the smaller: on a floor, that is the answer already.
JOSTLE_PORTABLE Vec3 firstGuess(const SolidPair& pair) {
    const bool fromA = squaredNorm(pair.a.shape.halfExtents) >= squaredNorm(pair.b.shape.halfExtents);
    const Solid &large = fromA ? pair.a : pair.b, &small = fromA ? pair.b : pair.a;
    const Vec3 out = boxPoint(large.shape.halfExtents, large.ownPoint(small.middle()) - large.shape.center).normal;
    return large.pose.rotation * (fromA ? out : -out);
}

enum class Approach : std::uint8_t { OutOfReach, Apart, Meeting };

/// GJK. If the cores meet, `simplex` is left holding the origin.
JOSTLE_PORTABLE Approach approach(const SolidPair& pair, double reach, Simplex& simplex, Witness& out) {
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
        if (nearest.distance <= tolerance / 16) return Approach::Meeting;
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
JOSTLE_PORTABLE void findDeepest(const SolidPair& pair, Simplex& simplex, Witness& out) {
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

/// How fast a solid's farthest point along `normal` moves as that turns towards `v` [m/rad].
JOSTLE_PORTABLE Vec3 supportRate(const Solid& solid, const Vec3& normal, const Vec3& v) {
    const Vec3 tangent = cross(solid.axis(), normal);
    const double sine2 = squaredNorm(tangent);
    if (!solid.isCylinder() || sine2 < 1e-24) return {};
    return solid.girth() * dot(tangent, v) / (sine2 * std::sqrt(sine2)) * tangent;
}

/// Newton's method for the normal with the widest gap. If `edge` is not zero, the normal stays square to it.
/// With w the lowest point of B - A, H the two support rates and d the gap, it turns by t with (H + d) t = w - d n.
JOSTLE_PORTABLE Vec3 turnToWidestGap(const SolidPair& pair, Vec3 normal, const Vec3& edge) {
    const bool free = edge == Vec3{};
    normal = normalized(across(normal, edge));
    for (int round = 0; round < 4; ++round) {
        const Vec3 lowest = pair.lowestAlong(normal).at;
        const Vec3 u = free ? contactFrame(normal).column[1] : cross(edge, normal), v = cross(normal, u);
        const auto rate = [&](const Vec3& t) {
            return supportRate(pair.a, normal, t) + supportRate(pair.b, normal, t) + dot(lowest, normal) * t;
        };
        const Vec3 rateU = rate(u);
        const double uu = dot(u, rateU), uv = free ? dot(v, rateU) : 0, vv = free ? dot(v, rate(v)) : 1;
        const double slopeU = dot(lowest, u), slopeV = free ? dot(lowest, v) : 0, determinant = uu * vv - uv * uv;
        if (!(uu > 0 && determinant > 1e-60)) break;
        const Vec3 turn = ((vv * slopeU - uv * slopeV) * u + (uu * slopeV - uv * slopeU) * v) / determinant;
        normal = normalized(normal + turn);
        if (squaredNorm(turn) < 1e-14) break;
    }
    return normal;
}

/// Tries the exact normal of each kind of touch that is near the one found: at a face, across two edges, and where a
/// rim or a side meets an edge or a point.
JOSTLE_PORTABLE void sharpenNormal(const SolidPair& pair, Witness& out) {
    constexpr double kNear = 0.1;  // [rad]
    const Vec3 rough = out.normal;
    const double scale = pair.scale();
    const auto settles = [&](const Vec3& normal) {
        const double gap = pair.gapAlong(normal);
        out.consider(normal, gap, kRounding * scale);
        return out.normal == normal && gap >= out.atMost - kConverged * scale;
    };
    Flat face;
    if (flatToward(pair.a, rough, 1 - kNear * kNear, face) && settles(face.normal)) return;
    if (flatToward(pair.b, -rough, 1 - kNear * kNear, face) && settles(-face.normal)) return;
    const Edge edgeA = pair.a.edgeToward(rough), edgeB = pair.b.edgeToward(-rough);
    const bool onA = std::fabs(dot(edgeA.axis, rough)) < kNear, onB = std::fabs(dot(edgeB.axis, rough)) < kNear;
    const Vec3 both = cross(edgeA.axis, edgeB.axis);
    if (onA && onB && squaredNorm(both) > 1e-20 && settles(signOf(dot(both, rough)) * normalized(both))) return;
    if (onA && settles(turnToWidestGap(pair, rough, edgeA.axis))) return;
    if (onB && settles(turnToWidestGap(pair, rough, edgeB.axis))) return;
    settles(turnToWidestGap(pair, rough, {}));
}

/// Moves a point round a cylinder to where the `outward` normal is, unless that is more than `error` can explain.
JOSTLE_PORTABLE Vec3 sharpenPoint(const Solid& solid, const Vec3& point, const Vec3& outward, double error) {
    if (!solid.isCylinder()) return point;
    const Vec3 shift = across(solid.support(outward) - point, solid.axis());
    return squaredNorm(shift) < 64 * solid.girth() * error ? point + shift : point;
}

/// False if the cores are `reach` apart or more.
JOSTLE_PORTABLE bool findWitness(const SolidPair& pair, double reach, ManifoldPoint& out) {
    Witness witness{{{}, {0, 0, 1}, -HUGE_VAL}};
    Simplex simplex;
    const Approach result = approach(pair, reach, simplex, witness);
    if (result == Approach::OutOfReach) return false;
    if (result == Approach::Meeting) findDeepest(pair, simplex, witness);
    if (pair.a.isCylinder() || pair.b.isCylinder()) {
        const double error = kConverged * pair.scale();
        sharpenNormal(pair, witness);
        const Vec3 span = witness.distance * witness.normal;
        const Vec3 onA = sharpenPoint(pair.a, witness.onB - span, witness.normal, error);
        witness.onB = sharpenPoint(pair.b, onA + span, -witness.normal, error);
    }
    out = {witness.onB, witness.normal, witness.distance};
    return out.distance < reach;
}

}  // namespace jostle::collision
