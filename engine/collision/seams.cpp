#include "engine/collision/seams.h"

#include <algorithm>

#include "engine/base/portable_algorithms.h"

namespace jostle {
namespace {

/// Normals that differ by less than this [rad] are one.
constexpr double kSameAngle = 1e-6;

/// A face whose normal has more than this cosine with the footing's slopes away from it. A steeper one is a side,
/// which flush pieces cover.
constexpr double kSlope = 0.2;

/// A body is tried this many grazes beyond a hidden edge, and as far above it.
constexpr double kTrialGrazes = 10;

JOSTLE_PORTABLE bool sameWay(const Vec3& a, const Vec3& b) { return squaredNorm(a - b) < kSameAngle * kSameAngle; }

JOSTLE_PORTABLE Footing footingOf(const Touch& touch) { return {touch.normal, touch.onA(), touch.gap}; }

/// One patch, as one footing sees it.
struct Seam {
    const SeamQuery& query;
    const Footing& footing;
    double graze;
    Piece ground, body;

    [[nodiscard]] JOSTLE_PORTABLE double level() const { return dot(footing.normal, footing.point); }

    /// How far the body's piece reaches under the plane.
    [[nodiscard]] JOSTLE_PORTABLE double sunk() const {
        return larger(level() + body.reachAlong(-footing.normal), 0.0);
    }

    [[nodiscard]] JOSTLE_PORTABLE bool covers(const Touch& touch) const {
        return footing.hides(footingOf(touch), graze) &&
               !(dot(touch.normal, footing.normal) > kSlope && ground.hasFaceAlong(touch.normal));
    }

    /// A wall that rises from the footing has points in the open too, and then its lowest points are as real.
    [[nodiscard]] JOSTLE_PORTABLE bool isFalse(const Patch& patch, const Touch& touch) const {
        return allOf(std::span(patch.points, patch.count),
                     [&](const Touch& other) { return !sameWay(other.normal, touch.normal) || covers(other); });
    }

    /// For a piece that rises from the footing, as a ramp does. The body is tried just past the hidden edge, where it
    /// meets a true face, and those points are taken back to where it is.
    [[nodiscard]] JOSTLE_PORTABLE Patch onRisingFace(const Touch& hidden) const {
        const Vec3 &up = footing.normal, across = dot(hidden.normal, up) * up - hidden.normal;
        const Vec3 ahead = squaredNorm(across) > kSameAngle * kSameAngle ? normalized(across) : Vec3{};
        const double toEdge = larger(dot(ahead, hidden.coreA - hidden.coreB), 0.0), beyond = kTrialGrazes * graze;
        const Vec3 shift = (toEdge + beyond) * ahead + (sunk() + beyond) * up;
        Piece moved = body;
        moved.collider.position += shift;
        const double margin = query.margin + sunk() + 2 * beyond;
        Patch patch = ground.isTriangle() ? collideWithFace(ground, body.middle() - ground.middle(), moved, margin)
                                          : collidePieces(ground, moved, margin);
        for (Touch& touch : std::span(patch.points, patch.count)) {
            touch.coreB -= shift;
            touch.gap -= dot(touch.normal, shift);
        }
        // The face's plane must not hold the body up before it can get there, nor show an overlap that is none.
        const double least = toEdge > query.slide + graze ? graze : std::min({hidden.gap, footing.gap, 0.0}) - graze;
        const Vec3 normal = patch.nearest().normal;
        if (patch.nearest().gap < least) patch.count = 0;
        patch.keepIf([&](const Touch& touch) { return sameWay(touch.normal, normal); });
        return patch;
    }

    /// Whether the body's point is over the hidden one, or can get there in the step.
    [[nodiscard]] JOSTLE_PORTABLE bool isOver(const Touch& hidden) const {
        return norm(cross(hidden.coreB - hidden.coreA, footing.normal)) <=
               query.slide + graze + larger(hidden.gap, 0.0);
    }

    /// The body's point against the footing's plane, which the piece continues.
    [[nodiscard]] JOSTLE_PORTABLE Touch inPlane(Touch touch) const {
        touch.normal = footing.normal;
        touch.gap = dot(touch.normal, touch.coreB) - touch.radiusB - level();
        touch.coreA = touch.coreB - (touch.gap + touch.radiusA + touch.radiusB) * touch.normal;
        return touch;
    }

    /// False if the patch stays as it is.
    JOSTLE_PORTABLE bool mend(Patch& patch) const {
        // A body that reaches round the footing, as a hook does, can meet what lies behind it.
        if (sunk() > 2 * larger(-footing.gap, 0.0) + graze) return false;
        const Patch before = patch;
        const bool rises = ground.reachAlong(footing.normal) > level() + graze;
        if (rises && isFalse(before, before.nearest())) {
            const Touch& hidden = before.nearest();
            const Patch onFace = onRisingFace(hidden);
            // With no face to take its place, an edge that is not yet reached and would not trip the body must stay.
            if (onFace.count == 0 && hidden.gap > 0 && dot(hidden.normal, footing.normal) > kSlope) return false;
            patch = onFace;
            return true;
        }
        patch.count = 0;
        bool changed = false;
        for (const Touch& touch : std::span(before.points, before.count)) {
            const bool gentle = dot(touch.normal, footing.normal) > kSlope;
            const bool lower = dot(footing.normal, touch.onA()) < level() - sunk() - graze;  // It may tip onto that.
            if (!isFalse(before, touch) || (gentle && lower)) {
                patch.points[patch.count++] = touch;
                continue;
            }
            changed = true;
            const bool keepsRadius = touch.radiusB == body.collider.shape.radius;  // A cylinder's holds one way only.
            if (gentle && keepsRadius && isOver(touch)) patch.points[patch.count++] = inPlane(touch);
        }
        return changed;
    }
};

JOSTLE_PORTABLE bool mendPatch(const SeamQuery& query, std::span<const Footing> footings, double graze, Patch& patch) {
    for (const Footing& footing : footings) {
        const auto hidden = [&](const Touch& touch) { return footing.hides(footingOf(touch), graze); };
        if (noneOf(std::span(patch.points, patch.count), hidden)) continue;
        const Seam seam{query, footing, graze, pieceOf(query.ground, patch.pieceA), pieceOf(query.body, patch.pieceB)};
        if (seam.mend(patch)) return true;
    }
    return false;
}

}  // namespace

JOSTLE_OUT_OF_LINE bool Footing::hides(const Footing& other, double graze) const {
    // A ball that truly touches two faces at a small angle does so only a little above either's plane.
    const double height = dot(normal, other.point - point);
    if (gap > other.gap + graze || height > graze || sameWay(normal, other.normal)) return false;
    return height <= graze * norm(normal - other.normal);
}

JOSTLE_OUT_OF_LINE void Footings::add(const Footing& footing, double graze) {
    const auto same = [&](const Footing& known) {
        return sameWay(known.normal, footing.normal) && known.gap <= footing.gap + graze &&
               std::fabs(dot(known.normal, footing.point - known.point)) < graze;
    };
    if (count_ < kMostFootings && noneOf(all(), same)) footings_[count_++] = footing;
}

JOSTLE_OUT_OF_LINE bool mendSeams(const SeamQuery& query, ShortList<Patch>& patches) {
    const double graze = grazeOf(query.ground.shape, query.body.shape);
    patches.removeIf([](const Patch& patch) { return patch.count == 0; });
    sortBy(patches.items(), [](const Patch& a, const Patch& b) {
        if (a.nearest().gap != b.nearest().gap) return a.nearest().gap < b.nearest().gap;
        return a.pieceA != b.pieceA ? a.pieceA < b.pieceA : a.pieceB < b.pieceB;
    });
    Footings footings = query.elsewhere != nullptr ? *query.elsewhere : Footings();
    bool changed = false;
    for (Patch& patch : patches) {
        changed |= mendPatch(query, footings.all(), graze, patch);
        if (patch.count > 0) footings.add(footingOf(patch.nearest()), graze);
    }
    // Of patches that are equally near, a false one may have come first.
    for (Patch& patch : patches) changed |= mendPatch(query, footings.all(), graze, patch);
    return changed;
}

}  // namespace jostle
