// Box against box by separating axes, then clipping. All in box A's frame.
#pragma once

#include "engine/collision/manifold.h"
#include "engine/math/scalar.h"

namespace jostle::collision {

/// A later axis must beat an earlier one by this much [m], so that rounding cannot flip a resting pair's manifold.
/// The depth used is then too large by at most this, never too small.
inline constexpr double kAxisPreference = 1e-5;

struct SeparatingAxis {
    double distance = -HUGE_VAL;
    Vec3 normal;                 ///< From A to B.
    int axisA = -1, axisB = -1;  ///< One for a face of that box, both for a pair of edges.
};

struct BoxAxes {
    SeparatingAxis face, edge;
    double distance = -HUGE_VAL;  ///< The largest over all axes tried: exact in overlap, a lower bound apart.
};

/// Stops at the first axis that shows the boxes to be `reach` apart.
JOSTLE_PORTABLE BoxAxes findAxes(const Vec3& halfA, const Vec3& halfB, const RelativePose& b, double reach) {
    BoxAxes best;
    const Vec3* axesB = b.rotation.column;
    const Mat3 spread{{absolute(axesB[0]), absolute(axesB[1]), absolute(axesB[2])}};
    const Vec3 fromA = absolute(b.position) - halfA - spread * halfB;
    const Vec3 position_B = b.rotation.transposedTimes(b.position);
    const Vec3 fromB = absolute(position_B) - halfB - spread.transposedTimes(halfA);
    const int i = largestAxis(fromA), j = largestAxis(fromB);
    best.distance = larger(fromA[i], fromB[j]);
    if (best.distance >= reach) return best;
    if (fromB[j] > fromA[i] + kAxisPreference) {
        best.face = {fromB[j], signOf(position_B[j]) * axesB[j], -1, j};
    } else {
        best.face = {fromA[i], axisVector(i, signOf(b.position[i])), i, -1};
    }

    for (int edgeB = 0; edgeB < 3; ++edgeB) {
        // Component k of each vector is for the axis (A's edge k) x (this edge), before it is made a unit vector.
        const Vec3 &u = axesB[edgeB], &size = spread.column[edgeB];
        const int next = (edgeB + 1) % 3, last = (edgeB + 2) % 3;
        const Vec3 offset = cross(u, b.position);
        const Vec3 extentA{halfA.y * size.z + halfA.z * size.y, halfA.z * size.x + halfA.x * size.z,
                           halfA.x * size.y + halfA.y * size.x};
        const Vec3 gaps =
            absolute(offset) - extentA - halfB[next] * spread.column[last] - halfB[last] * spread.column[next];
        const Vec3 lengths2{u.y * u.y + u.z * u.z, u.z * u.z + u.x * u.x, u.x * u.x + u.y * u.y};
        for (int edgeA = 0; edgeA < 3; ++edgeA) {
            if (lengths2[edgeA] < 1e-10) continue;
            // Compared as signed squares, which spares most axes a root and a division.
            const double gap = gaps[edgeA];
            if (gap * std::fabs(gap) <= best.distance * std::fabs(best.distance) * lengths2[edgeA]) continue;
            const double scale = 1 / std::sqrt(lengths2[edgeA]);
            best.distance = gap * scale;
            if (best.distance >= reach) return best;
            best.edge = {best.distance, signOf(offset[edgeA]) * scale * cross(axisVector(edgeA), u), edgeA, edgeB};
        }
    }
    return best;
}

/// A quadrilateral, cut by up to four planes.
struct Polygon {
    int count = 0;
    Vec3 corners[8];
};

/// The face of a box whose outward normal is nearest to `direction`.
JOSTLE_PORTABLE void faceToward(const Vec3& half, const RelativePose& box, const Vec3& direction, Vec3 (&corners)[4]) {
    const Vec3 local = box.rotation.transposedTimes(direction);
    const int k = largestAxis(absolute(local)), next = (k + 1) % 3, last = (k + 2) % 3;
    const Vec3 centre = box.position + signOf(local[k]) * half[k] * box.rotation.column[k];
    const Vec3 u = half[next] * box.rotation.column[next], v = half[last] * box.rotation.column[last];
    corners[0] = centre + u + v;
    corners[1] = centre - u + v;
    corners[2] = centre - u - v;
    corners[3] = centre + u - v;
}

/// Keeps the part where side * corner[Axis] <= limit. Corners within `kSlack` of the plane stay as they are, so that
/// flush faces do not gain and lose points through rounding.
template <int Axis>
JOSTLE_INLINE void clip(Polygon& polygon, double side, double limit) {
    constexpr double kSlack = 1e-6;
    bool cut = false;
    for (int i = 0; i < polygon.count; ++i) cut |= side * polygon.corners[i][Axis] - limit > kSlack;
    if (!cut) return;
    const Polygon in = polygon;
    polygon.count = 0;
    for (int i = 0; i < in.count; ++i) {
        const Vec3 &p = in.corners[i], &q = in.corners[i + 1 == in.count ? 0 : i + 1];
        const double beyondP = side * p[Axis] - limit, beyondQ = side * q[Axis] - limit;
        if (beyondP <= kSlack && polygon.count < 8) polygon.corners[polygon.count++] = p;
        const bool crosses = smaller(beyondP, beyondQ) < -kSlack && larger(beyondP, beyondQ) > kSlack;
        if (crosses && polygon.count < 8)
            polygon.corners[polygon.count++] = p + beyondP / (beyondP - beyondQ) * (q - p);
    }
}

/// Drops the corners that add least area, sparing one that is lower (in z) than both its neighbours.
JOSTLE_PORTABLE void reduceToFour(Polygon& polygon, double size) {
    while (polygon.count > kMaxPairContacts) {
        int drop = 0;
        double least = HUGE_VAL;
        for (int i = 0; i < polygon.count; ++i) {
            const Vec3 before = polygon.corners[i == 0 ? polygon.count - 1 : i - 1] - polygon.corners[i];
            const Vec3 after = polygon.corners[i + 1 == polygon.count ? 0 : i + 1] - polygon.corners[i];
            const double dip = larger(0.0, smaller(before.z, after.z) - kAxisPreference);
            const double worth = std::fabs(before.x * after.y - before.y * after.x) + 100 * size * dip;
            if (worth < 0.999 * least) {  // Ties go to the first, whatever the rounding.
                least = worth;
                drop = i;
            }
        }
        --polygon.count;
        for (int i = drop; i < polygon.count; ++i) polygon.corners[i] = polygon.corners[i + 1];
    }
}

/// Contacts of the incident box with one face of the reference box, all in the reference box's frame.
JOSTLE_PORTABLE void faceContacts(const Vec3& halfReference, int axis, double side, const Vec3& halfIncident,
                                  const RelativePose& incident, double reach, Manifold& out) {
    const int next = (axis + 1) % 3, last = (axis + 2) % 3;
    const Vec3 normal = axisVector(axis, side);
    Vec3 face[4];
    faceToward(halfIncident, incident, -normal, face);

    Polygon polygon;  // x and y across the reference face, z above it.
    for (const Vec3& p : face)
        polygon.corners[polygon.count++] = {p[next], p[last], side * p[axis] - halfReference[axis]};
    clip<0>(polygon, 1, halfReference[next]);
    clip<0>(polygon, -1, halfReference[next]);
    clip<1>(polygon, 1, halfReference[last]);
    clip<1>(polygon, -1, halfReference[last]);
    int near = 0;
    for (int i = 0; i < polygon.count; ++i) {
        if (polygon.corners[i].z < reach) polygon.corners[near++] = polygon.corners[i];
    }
    polygon.count = near;
    reduceToFour(polygon,
                 smaller(halfReference[next] + halfReference[last], halfIncident.x + halfIncident.y + halfIncident.z));

    for (int i = 0; i < polygon.count; ++i) {
        const Vec3& p = polygon.corners[i];
        const Vec3 point = axisVector(next, p.x) + axisVector(last, p.y) + (p.z + halfReference[axis]) * normal;
        out.points[out.count++] = {point, normal, p.z};
    }
}

JOSTLE_PORTABLE void faceManifold(const Vec3& halfA, const Vec3& halfB, const RelativePose& b,
                                  const SeparatingAxis& face, double reach, Manifold& out) {
    if (face.axisA >= 0) {
        faceContacts(halfA, face.axisA, face.normal[face.axisA], halfB, b, reach, out);
        return;
    }
    const Mat3& r = b.rotation;
    const RelativePose a{-r.transposedTimes(b.position),
                         {{{r.column[0].x, r.column[1].x, r.column[2].x},
                           {r.column[0].y, r.column[1].y, r.column[2].y},
                           {r.column[0].z, r.column[1].z, r.column[2].z}}}};
    faceContacts(halfB, face.axisB, signOf(a.position[face.axisB]), halfA, a, reach, out);
    for (int i = 0; i < out.count; ++i) {
        ManifoldPoint& p = out.points[i];
        p = {b.position + r * (p.onB - p.distance * p.normal), face.normal, p.distance};
    }
}

JOSTLE_PORTABLE ManifoldPoint edgeContact(const Vec3& halfA, const Vec3& halfB, const RelativePose& b,
                                          const SeparatingAxis& edge) {
    const Vec3 &n = edge.normal, n_B = b.rotation.transposedTimes(n);
    Vec3 middleA = scaled({signOf(n.x), signOf(n.y), signOf(n.z)}, halfA);
    Vec3 middleB_B = -scaled({signOf(n_B.x), signOf(n_B.y), signOf(n_B.z)}, halfB);
    middleA[edge.axisA] = 0;
    middleB_B[edge.axisB] = 0;
    const Vec3 middleB = b.position + b.rotation * middleB_B, &along = b.rotation.column[edge.axisB];
    const Vec3 sideways = cross(n, axisVector(edge.axisA));
    const double t = dot(middleA - middleB, sideways) / dot(along, sideways);
    return {middleB + clamped(t, -halfB[edge.axisB], halfB[edge.axisB]) * along, n, edge.distance};
}

JOSTLE_PORTABLE void boxBox(const Vec3& halfA, const Vec3& halfB, const RelativePose& b, double reach, Manifold& out) {
    const BoxAxes axes = findAxes(halfA, halfB, b, reach);
    if (axes.distance >= reach) return;
    const bool edgeWins = axes.edge.distance > axes.face.distance + kAxisPreference;
    // Edges that cross on a face which is about to lie flat need that face's other points too.
    if (!edgeWins || dot(axes.edge.normal, axes.face.normal) > 0.995)
        faceManifold(halfA, halfB, b, axes.face, reach, out);
    if (!edgeWins) return;

    const ManifoldPoint crossing = edgeContact(halfA, halfB, b, axes.edge);
    int deepest = 0;
    for (int i = 1; i < out.count; ++i) {
        if (out.points[i].distance < out.points[deepest].distance) deepest = i;
    }
    // The face can show an overlap that is none: beside a thin box, say. The edges then know better.
    const double excess = out.count == 0 ? HUGE_VAL : crossing.distance - out.points[deepest].distance;
    if (excess > 0.02 * std::fabs(crossing.distance) + kAxisPreference) {
        out.count = 1;
        out.points[0] = crossing;
    }
}

}  // namespace jostle::collision
