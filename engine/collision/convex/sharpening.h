// GJK and EPA only close in on a curved surface: their normal is off by some 1e-5 rad, which would set a cylinder
// rolling. These make it exact, and the point with it.
#pragma once

#include "engine/collision/convex/face_contact.h"
#include "engine/math/contact_frame.h"

namespace jostle::collision {

/// How fast a solid's farthest point along `normal` moves as that turns towards `v` [m/rad].
JOSTLE_PORTABLE Vec3 supportRate(const Solid& solid, const Vec3& normal, const Vec3& v) {
    const Vec3 tangent = cross(solid.axis(), normal);
    const double sine2 = squaredNorm(tangent);
    if (!solid.isCylinder() || sine2 < 1e-24) return {};
    return solid.girth() * dot(tangent, v) / (sine2 * std::sqrt(sine2)) * tangent;
}

/// Newton's method for the normal with the widest gap. If `edge` is not zero, the normal stays square to it.
/// With w the lowest point of B - A, H the two support rates and d the gap, it turns by t with (H + d) t = w - d n.
JOSTLE_LONG Vec3 turnToWidestGap(const SolidPair& pair, Vec3 normal, const Vec3& edge) {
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
JOSTLE_LONG void sharpenNormal(const SolidPair& pair, Witness& out) {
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

/// Where the other solid lies near a cylinder's axis, every way out through the side is about as long, and EPA runs
/// out of room. This tries the caps, then goes round the side and climbs each peak of the gap.
JOSTLE_LONG void searchRoundCylinder(const SolidPair& pair, const Solid& cylinder, Witness& out) {
    constexpr int kSamples = 32;
    constexpr double kTangent = 0.198912367379658;  // Of the angle between two samples.
    const auto turned = [&](const Vec3& n, double by) { return normalized(n + by * cross(cylinder.axis(), n)); };
    out.consider(cylinder.axis(), pair.gapAlong(cylinder.axis()));
    out.consider(-cylinder.axis(), pair.gapAlong(-cylinder.axis()));
    Vec3 here = cylinder.pose.rotation.column[0];
    double before = pair.gapAlong(turned(here, -kTangent)), gap = pair.gapAlong(here);
    for (int i = 0; i < kSamples; ++i) {
        const Vec3 next = turned(here, kTangent);
        const double after = pair.gapAlong(next);
        const bool isPeak = gap >= before && gap >= after;
        Witness peak{{{}, here, gap}};
        for (int halvings = 0; isPeak && halvings < 24; ++halvings) {
            const double step = kTangent / (2 << halvings);
            const Vec3 left = turned(peak.normal, step), right = turned(peak.normal, -step);
            peak.consider(left, pair.gapAlong(left));
            peak.consider(right, pair.gapAlong(right));
        }
        if (isPeak) sharpenNormal(pair, peak);
        out.consider(peak.normal, peak.distance);
        here = next;
        before = gap;
        gap = after;
    }
}

/// The solid's far end along `outward`: an edge or a line along its side, or a point if that is not level.
JOSTLE_PORTABLE Segment farEnd(const Solid& solid, const Vec3& outward, double tolerance) {
    const Edge edge = solid.edgeToward(outward);
    const Vec3 top = solid.support(outward);
    if (std::fabs(dot(edge.axis, outward)) * edge.half > tolerance) return {top, edge.axis, 0};
    return {edge.middle + across(top - edge.middle, edge.axis), edge.axis, edge.half};
}

/// Moves the point to where the solids' far ends meet, unless they miss each other by `error` or more, as on a face.
JOSTLE_PORTABLE void sharpenPoint(const SolidPair& pair, double error, Witness& out) {
    const double level = larger(kConverged * pair.scale(), smaller(error, double{kFlush}));
    Segment a = farEnd(pair.a, out.normal, level);
    const Segment b = farEnd(pair.b, -out.normal, level);
    a.middle += out.distance * out.normal;
    const Vec3 sideways = across(a.axis, b.axis);
    const bool crossed = squaredNorm(sideways) > 1e-16;
    const double t = crossed ? clamped(dot(b.middle - a.middle, sideways) / squaredNorm(sideways), -a.half, a.half)
                             : a.nearestTo(out.onB);
    const Vec3 onB = b.at(b.nearestTo(a.at(t)));
    if (norm(a.at(a.nearestTo(onB)) - onB) < error) out.onB = onB;
}

/// Moves the point to the lowest over a flat that has its normal, if there is one. A manifold has that point anyway.
JOSTLE_LONG void moveOntoFlat(const SolidPair& pair, ManifoldPoint& out) {
    constexpr double kSameWay = 1 - 1e-12;
    Flat base;
    const bool ofA = flatToward(pair.a, out.normal, kSameWay, base);
    if (!ofA && !flatToward(pair.b, -out.normal, kSameWay, base)) return;
    Manifold lowest;
    FaceContact(base, ofA ? pair.b : pair.a, {-HUGE_VAL, out.distance + kAxisPreference}, {}).write(!ofA, lowest);
    if (lowest.count > 0) out.onB = lowest.points[0].onB;
}

JOSTLE_LONG void sharpen(const SolidPair& pair, Witness& out) {
    const Witness rough = out;
    const double doubt = std::fabs(out.atMost - out.distance), tolerance = kConverged * pair.scale();
    const bool unfinished = doubt > 16 * tolerance;
    if (unfinished && pair.a.isCylinder()) searchRoundCylinder(pair, pair.a, out);
    if (unfinished && pair.b.isCylinder()) searchRoundCylinder(pair, pair.b, out);
    sharpenNormal(pair, out);
    sharpenPoint(pair, std::fabs(out.distance) * norm(out.normal - rough.normal) + doubt + tolerance, out);
}

}  // namespace jostle::collision
