// The points at which a solid touches a flat, or is about to: the corners of the area that the two share.
#pragma once

#include "engine/collision/convex/flat.h"
#include "engine/collision/convex/patch.h"
#include "engine/collision/convex/settling.h"

namespace jostle::collision {

class FaceContact {
public:
    /// Finds the points of `solid` whose heights over `base` are within `heights`. See collideShapes() for `lean`.
    JOSTLE_LONG FaceContact(const Flat& base, const Solid& solid, const Interval& heights, const Vec3& lean)
        : base_(base), solid_(solid), heights_(heights), down_(-base.normal), patch_(base.normal) {
        const Vec3 sideways = across(lean, base.normal);
        if (squaredNorm(sideways) > kLeastLean * kLeastLean * squaredNorm(lean)) {
            down_ = -signOf(dot(lean, base.normal)) * normalized(lean);
            taste_.lean = signOf(dot(down_, lean)) * normalized(sideways);
        }
        if (!flatToward(solid, -base.normal, -1, top_)) {
            addSide();
            return;
        }
        cosine_ = -dot(top_.normal, base.normal);
        downhill_ = -across(top_.normal, base.normal);
        taste_.middle = (base.radius < top_.radius ? base : top_).middle;
        // On a face that is well tilted, the points that touch matter more than those that may come to.
        taste_.lowFavour = 2 + 2000 * norm(downhill_);
        if (top_.isPolygon()) addEdgesOfTop();
        if (base.isPolygon() && cosine_ > kSteep) addOutlineOfBase();
        addRims();
    }

    /// Replaces `out` with up to four of the points. The base belongs to shape B if `baseIsB`.
    JOSTLE_LONG void write(bool baseIsB, Manifold& out) const {
        Patch::Choice choice = patch_.choose(taste_);
        if (top_.isPolygon()) Settling(base_, top_, down_, heights_.high).revise(choice);
        out.count = choice.count;
        for (int i = 0; i < out.count; ++i) {
            const auto& [foot, height, onBase, onSolid] = choice.places[i];
            out.points[i] = baseIsB ? ManifoldPoint{foot, -base_.normal, height, pairFeature(onSolid, onBase)}
                                    : ManifoldPoint{foot + height * base_.normal, base_.normal, height,
                                                    pairFeature(onBase, onSolid)};
        }
    }

    /// The way that the load goes into the base.
    [[nodiscard]] JOSTLE_INLINE const Vec3& down() const { return down_; }

private:
    static constexpr double kLeastLean = 0.01;  ///< [rad]
    static constexpr double kSteep = 1e-3;      ///< The cosine below which a face has no height to speak of.

    JOSTLE_LONG void add(const Vec3& point, Feature onBase, Feature onSolid) {
        const double height = base_.heightOf(point);
        if (height < heights_.low || height >= heights_.high) return;
        patch_.add({point - height * base_.normal, height, onBase, onSolid});
    }

    /// Straight up from a point of the base to the plane of the solid's flat.
    [[nodiscard]] JOSTLE_INLINE Vec3 lifted(const Vec3& point) const {
        return point + top_.heightOf(point) / cosine_ * base_.normal;
    }

    /// Adds the ends of the part of a line on the solid that is over the base. The end at `last` counts only if the
    /// base cuts it or `withLast`.
    JOSTLE_LONG void addLine(const Vec3& first, const Vec3& last, int from, int to, bool withLast) {
        if (smaller(base_.heightOf(first), base_.heightOf(last)) >= heights_.high) return;
        const Vec3 along = last - first;
        const Span span = base_.clip(first, along);
        if (span.empty()) return;
        const Feature line = edgeFeature(from, to);
        add(first + span.low * along, span.atLow, span.low > 0 ? line : vertexFeature(from));
        if (span.high < 1 || withLast)
            add(first + span.high * along, span.atHigh, span.high < 1 ? line : vertexFeature(to));
    }

    /// The lowest line along a cylinder, or a capsule's core.
    JOSTLE_PORTABLE void addSide() {
        const Vec3 half = solid_.shape.halfExtents.z * solid_.axis();
        Vec3 middle = solid_.pose.position;
        if (solid_.isCylinder()) middle -= solid_.girth() * normalized(across(base_.normal, solid_.axis()));
        taste_.middle = middle;
        addLine(middle - half, middle + half, 0, 1, true);
    }

    JOSTLE_PORTABLE void addEdgesOfTop() {
        const int* ring = top_.corners();
        for (int i = 0, count = top_.face().count, from = ring[count - 1]; i < count; from = ring[i++]) {
            addLine(solid_.vertex(from), solid_.vertex(ring[i]), from, ring[i], false);
        }
    }

    /// The base's corners that are under the solid's flat, and where its edges pass under a rim.
    JOSTLE_PORTABLE void addOutlineOfBase() {
        const int* ring = base_.corners();
        const auto over = [&](int vertex) { return lifted(base_.solid->vertex(vertex)); };
        for (int i = 0, count = base_.face().count, from = ring[count - 1]; i < count; from = ring[i++]) {
            const Vec3 first = over(from), along = top_.isDisc() ? over(ring[i]) - first : Vec3{};
            const Span span = top_.clip(first, along);
            if (span.empty()) continue;
            const Feature edge = edgeFeature(from, ring[i]);
            add(first + span.low * along, span.low > 0 ? edge : vertexFeature(from), span.atLow);
            if (span.high < 1) add(first + span.high * along, edge, span.atHigh);
        }
    }

    /// A rim has no corners, so it gives the ends of two diameters. One of them runs to where the disc is lowest, or
    /// else to where it would tip.
    JOSTLE_PORTABLE void addRims() {
        const bool ofTop = top_.isDisc() && !(base_.isDisc() && base_.radius < top_.radius);
        if (!ofTop && !(base_.isDisc() && cosine_ > kSteep)) return;
        const Flat& disc = ofTop ? top_ : base_;
        Vec3 direction = taste_.lean == Vec3{} ? disc.solid->pose.rotation.column[0] : taste_.lean;
        const bool tilted = disc.radius * norm(downhill_) > kAxisPreference / 2;
        if (tilted) direction = downhill_;
        const Vec3 u = disc.radius * normalized(across(direction, disc.normal)), v = cross(disc.normal, u);
        for (int k = 0; k < 4; ++k) {
            const Vec3 arm = (k % 2 == 0 ? 1.0 : -1.0) * (k < 2 ? u : v);
            addSpoke(ofTop, arm, vertexFeature(2 * k + disc.index));
        }
        if (!base_.isDisc() || !top_.isDisc()) return;
        if (tilted && !ofTop)
            addSpoke(true, top_.radius * normalized(across(downhill_, top_.normal)), vertexFeature(top_.index));
        addLens();
    }

    /// Adds a rim's point at `arm` from its middle. One that just misses another cap is drawn in to that cap's rim.
    JOSTLE_PORTABLE void addSpoke(bool ofTop, const Vec3& arm, Feature feature) {
        const Flat& other = ofTop ? base_ : top_;
        const Vec3 middle = ofTop ? top_.middle : lifted(base_.middle);
        const Vec3 along = ofTop ? arm : lifted(base_.middle + arm) - middle;
        const Span span = other.clip(middle, along);
        if (span.empty() || (span.high < 1 && !other.isDisc())) return;
        add(middle + span.high * along, ofTop ? other.feature() : feature, ofTop ? feature : other.feature());
    }

    /// Where two caps that are well off centre cross: the tips of the lens that they share, and the ends of its waist.
    JOSTLE_PORTABLE void addLens() {
        const Vec3 offset = across(top_.middle - base_.middle, base_.normal);
        const double apart = norm(offset), r = base_.radius;
        if (apart <= std::fabs(r - top_.radius) + kRepeatShare * smaller(r, top_.radius)) return;
        const Vec3 u = offset / apart, v = cross(base_.normal, u);
        const double toTips = (square(apart) + square(r) - square(top_.radius)) / (2 * apart);
        if (toTips >= r) return;
        const Vec3 tip = std::sqrt(square(r) - square(toTips)) * v;
        const auto addChord = [&](const Vec3& from, const Vec3& to, int name) {
            const Vec3 first = lifted(base_.middle + from), along = lifted(base_.middle + to) - first;
            const Span span = top_.clip(first, along);
            if (span.empty()) return;
            add(first + span.low * along, rimFeature(base_.index, name), rimFeature(top_.index, 0));
            add(first + span.high * along, rimFeature(base_.index, name), rimFeature(top_.index, 1));
        };
        addChord(toTips * u - tip, toTips * u + tip, 0);
        addChord(-r * u, r * u, 1);
        taste_.middle = base_.middle + (apart + r - top_.radius) / 2 * u;
    }

    const Flat& base_;
    const Solid& solid_;
    Interval heights_;
    Vec3 down_;
    Flat top_;           ///< The solid's flat that faces the base, if it has one.
    double cosine_ = 1;  ///< Between the two flats.
    Vec3 downhill_;      ///< Along the base, where the top is lower; as long as the sine between them.
    Patch::Taste taste_;
    Patch patch_;
};

}  // namespace jostle::collision
