// A hull's side that is nearly flat, but has many facets, can tip across several of them in one step. The corners of
// the lowest facet would not stop that, and it would rock for ever. Those of the facet under its middle do.
#pragma once

#include "engine/collision/convex/flat.h"
#include "engine/collision/convex/patch.h"
#include "engine/collision/convex/simplex.h"

namespace jostle::collision {

/// Faces are near each other if they differ by less than the angle with this cosine, 18 degrees.
inline constexpr double kNearCosine = 0.95;

/// The face through which a ray from the hull's centroid leaves, or -1 if that is not near face `start`.
JOSTLE_PORTABLE int faceUnderCentroid(const ConvexHull& hull, const Vec3& direction, int start) {
    const auto nearness = [&](int i) {  // It is linear on the dual polytope, so a climb finds its top.
        const ConvexHull::Face& face = hull.faces[i];
        return dot(face.normal, direction) / (face.offset - dot(face.normal, hull.centroid));
    };
    int best = start;
    double most = nearness(start);
    for (int from = -1; from != best;) {
        from = best;
        const ConvexHull::Face& face = hull.faces[from];
        if (dot(face.normal, hull.faces[start].normal) < kNearCosine) return -1;
        for (int k = 0; k < face.count; ++k) {
            const int corner = hull.corners[face.first + k];
            for (int i = hull.facesAround.starts[corner]; i < hull.facesAround.starts[corner + 1]; ++i) {
                const double here = nearness(hull.facesAround.items[i]);
                if (here > most) best = hull.facesAround.items[i];
                most = larger(here, most);
            }
        }
    }
    return best;
}

/// Three corners of a face that lie round the line through the hull's centroid along `direction`.
JOSTLE_PORTABLE Vector3<int> cornersRoundCentroid(const ConvexHull& hull, const Vec3& direction, int index) {
    const ConvexHull::Face& face = hull.faces[index];
    const int* ring = hull.corners + face.first;
    const Vec3 left = cross(direction, hull.vertices[ring[0]] - hull.centroid);
    int last = 2;
    while (last + 1 < face.count && dot(left, hull.vertices[ring[last]] - hull.centroid) > 0) ++last;
    return {ring[0], ring[last - 1], ring[last]};
}

/// The far corner of the face beyond that edge of a triangle which is nearest to the same line, or -1 if that face is
/// not near.
JOSTLE_PORTABLE int cornerBeyond(const ConvexHull& hull, const Vec3& direction, int index) {
    const int* ring = hull.corners + hull.faces[index].first;
    Vec3 inside;
    for (int k = 0; k < 3; ++k) {
        const Vec3& start = hull.vertices[ring[k]];
        inside[k] = dot(hull.centroid - start, normalized(cross(direction, hull.vertices[ring[(k + 1) % 3]] - start)));
    }
    // The odd weights keep a symmetric hull from ties.
    const int side = largestAxis(scaled(inside, {-1, -1.001, -1.002})), from = ring[side], to = ring[(side + 1) % 3];
    for (int i = hull.facesAround.starts[from]; i < hull.facesAround.starts[from + 1]; ++i) {
        const int face = hull.facesAround.items[i];
        const CornerInFace corner = cornerInFace(hull, face, from);
        if (corner.before != to) continue;
        return dot(hull.faces[face].normal, hull.faces[index].normal) > kNearCosine ? corner.after : -1;
    }
    return -1;
}

/// Revises the choice of places between a base and the `top` face of a hull, whose weight pulls it along `down`.
class Settling {
public:
    JOSTLE_INLINE Settling(const Flat& base, const Flat& top, const Vec3& down, double reach)
        : base_(base), top_(top), solid_(*top.solid), down_(down), reach_(reach) {}

    JOSTLE_PORTABLE void revise(Patch::Choice& choice) const {
        const ConvexHull& hull = solid_.shape.hull();
        if (hull.faceCount <= 6 || choice.count == 0) return;
        const Vec3 down = solid_.ownDirection(down_);
        const int face = faceUnderCentroid(hull, down, top_.index);
        if (face < 0) return;
        if (face != top_.index) swapIn(face, choice);
        // With its middle over an edge, a hull rests on two facets by turns.
        if (choice.count == kMaxPairContacts || hull.faces[face].count > 3) return;
        const int beyond = cornerBeyond(hull, down, face);
        Patch::Place place;
        if (beyond >= 0 && findPlace(beyond, choice.low, place)) addIfNew(place, choice);
    }

private:
    /// False if the vertex is not over the base, or is out of reach.
    JOSTLE_PORTABLE bool findPlace(int vertex, double low, Patch::Place& out) const {
        const Vec3 point = solid_.vertex(vertex);
        const double height = base_.heightOf(point);
        out = {point - height * base_.normal, height, base_.feature(), vertexFeature(vertex)};
        return height < reach_ && height >= low - kAxisPreference && base_.covers(point);
    }

    JOSTLE_PORTABLE static void addIfNew(const Patch::Place& place, Patch::Choice& choice) {
        for (int i = 0; i < choice.count; ++i) {
            if (choice.places[i].onSolid == place.onSolid) return;
        }
        if (choice.count < kMaxPairContacts) choice.places[choice.count++] = place;
    }

    /// Puts corners of the face in place of those that do not touch. The ones that do may bear a load from elsewhere.
    /// But if the face is almost down, they are only being rolled over, and all but one give way too.
    JOSTLE_PORTABLE void swapIn(int face, Patch::Choice& choice) const {
        constexpr double kAlmostDown = 1 - 5e-5;  // The cosine of 0.01 rad.
        const ConvexHull& hull = solid_.shape.hull();
        const Vector3<int> corners = cornersRoundCentroid(hull, solid_.ownDirection(down_), face);
        const bool almostDown = -dot(hull.faces[face].normal, solid_.ownDirection(base_.normal)) > kAlmostDown;
        const Vec3 centroid = solid_.placed(hull.centroid);
        Patch::Choice revised{0, {}, choice.low};
        Simplex support;
        for (int i = 0; i < (almostDown ? 1 : choice.count); ++i) {
            if (choice.places[i].height > choice.low) continue;
            addIfNew(choice.places[i], revised);
            support.add({across(choice.places[i].foot - centroid, down_), {}});
        }
        if (revised.count == kMaxPairContacts) return;

        const Vec3 tipping = -support.nearest().direction;
        Patch::Place places[3];
        Vec3 urgency;  // Where there is no room for all, those that are farthest on the way come first.
        for (int k = 0; k < 3; ++k) {
            if (!findPlace(corners[k], choice.low, places[k])) return;
            urgency[k] = dot(places[k].foot - centroid, tipping);
        }
        for (int k = 0; k < 3; ++k) {
            const int next = largestAxis(urgency);
            addIfNew(places[next], revised);
            urgency[next] = -HUGE_VAL;
        }
        for (int i = 0; i < choice.count; ++i) {
            if (choice.places[i].height <= choice.low) addIfNew(choice.places[i], revised);
        }
        choice = revised;
    }

    const Flat &base_, &top_;
    const Solid& solid_;
    Vec3 down_;
    double reach_;
};

}  // namespace jostle::collision
