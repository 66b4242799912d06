// A face or a side on a round surface that dwarfs it, as a crate on a planet. The two touch at one point, which the
// least tilt sends across the face: the body rocks far faster than a step can follow, and that point alone would let it
// chatter for ever. So it gets the points that it would have on a plane, each with its true gap.
#pragma once

#include "engine/collision/convex/solid_manifold.h"

namespace jostle::collision {

class GiantContact {
public:
    /// `nearest` is the pair's deepest point so far.
    JOSTLE_PORTABLE GiantContact(const SolidPair& pair, bool giantIsA, const ManifoldPoint& nearest)
        : pair_(pair),
          giant_(giantIsA ? pair.a : pair.b),
          dwarf_(giantIsA ? pair.b : pair.a),
          giantIsA_(giantIsA),
          radius_(giant_.girth() + giant_.shape.radius),
          gap_(nearest.gap()),
          up_(giantIsA ? nearest.normal : -nearest.normal) {
        const Vec3 onB = nearest.onB - nearest.radiusB * nearest.normal;
        lowest_ = (giantIsA ? onB : onB - gap_ * nearest.normal) + dwarf_.shape.radius * up_;
    }

    /// Whether the dwarf is well on a ball or on a side, and not deep in it.
    [[nodiscard]] JOSTLE_PORTABLE bool applies() const {
        const double size = 2 * (norm(dwarf_.shape.halfExtents) + dwarf_.shape.radius),
                     half = giant_.shape.halfExtents.z;
        const double beyondEnd = std::fabs(giant_.ownPoint(lowest_).z) - half;
        if (gap_ < -size || dot(normalized(fromCore(lowest_)), up_) < 0.99) return false;
        return half == 0 || beyondEnd < -size || (beyondEnd > size && !giant_.isCylinder());
    }

    JOSTLE_LONG void write(double margin, const Vec3& lean, Manifold& out) const {
        const Flat tangent{nullptr, 0, up_, lowest_};
        const FaceContact onPlane(tangent, dwarf_, {-HUGE_VAL, margin - gap_}, lean);
        Manifold corners;
        onPlane.write(false, corners);
        drawIn(onPlane.down(), corners);
        const double radii = pair_.a.shape.radius + pair_.b.shape.radius;
        out.count = 0;
        for (int i = 0; i < corners.count; ++i)
            out.addWithin(margin + radii, pointAt(corners.points[i].onB, corners.points[i].feature));
        if (out.leastDistance() - radii > gap_ + kAxisPreference) {
            const ManifoldPoint nearest = pointAt(lowest_, 0);
            out.points[out.count < kMaxPairContacts ? out.count++ : nearestIn(out, nearest.onB)] = nearest;
        }
        finishManifold(pair_, out);
    }

private:
    [[nodiscard]] JOSTLE_INLINE Vec3 fromCore(const Vec3& point) const {
        const Segment core{giant_.pose.position, giant_.axis(), giant_.shape.halfExtents.z};
        return point - core.at(core.nearestTo(point));
    }

    /// From a point on the dwarf's core straight down to the giant.
    [[nodiscard]] JOSTLE_LONG ManifoldPoint pointAt(const Vec3& onDwarf, std::uint32_t feature) const {
        const Vec3 arm = fromCore(onDwarf);
        const double distance =
            dot(arm, up_) - std::sqrt(square(radius_) - squaredNorm(across(arm, up_))) + giant_.shape.radius;
        return {giantIsA_ ? onDwarf : onDwarf - distance * up_, giantIsA_ ? up_ : -up_, distance, feature};
    }

    /// The corners of a face that is down may be clear of the surface, and it would rock between them. They move in,
    /// round the place under its centroid, until the surface is flat between them to within kAxisPreference / 2.
    JOSTLE_PORTABLE void drawIn(const Vec3& down, Manifold& corners) const {
        constexpr double kLevel = 1e-6;  // [rad]
        const Vec3 centroid = dwarf_.placed(dwarf_.isPolytope() ? dwarf_.shape.hull().centroid : Vec3{});
        Flat face;
        const bool hasFace = flatToward(dwarf_, -up_, -1, face);
        if (corners.count < 2) return;
        const Vec3 &first = corners.points[0].onB, &second = corners.points[1].onB;
        if (hasFace ? !isDown(face) : std::fabs(dot(dwarf_.axis(), up_)) > kLevel) return;
        const Vec3 middle =
            hasFace ? centroid - face.heightOf(centroid) / dot(down, face.normal) * down : 0.5 * (first + second);
        if (hasFace && !face.covers(middle)) return;
        const double flatWithin = std::sqrt(radius_ * kAxisPreference);
        for (int i = 0; i < corners.count; ++i) {
            Vec3 arm = corners.points[i].onB - middle;
            const Vec3 curving = fromCore(middle + arm) - fromCore(middle);
            if (norm(curving) <= flatWithin) continue;
            const double share = flatWithin / norm(curving);
            arm = hasFace ? across(arm - (1 - share) * curving, face.normal) : share * arm;
            corners.points[i].onB = middle + (hasFace ? face.clip(middle, arm).high : 1) * arm;
        }
    }

    /// Whether the face is tilted less than the surface is under its rim.
    [[nodiscard]] JOSTLE_INLINE bool isDown(const Flat& face) const {
        return norm(across(face.normal, up_)) < face.radius / radius_;
    }

    const SolidPair& pair_;
    const Solid &giant_, &dwarf_;
    bool giantIsA_;
    double radius_, gap_;
    Vec3 up_;      ///< The normal, from the giant.
    Vec3 lowest_;  ///< On the dwarf's core.
};

}  // namespace jostle::collision
