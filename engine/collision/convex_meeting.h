#pragma once

#include "engine/collision/narrow_phase.h"
#include "engine/collision/prospect.h"

namespace jostle {

/// The speculative points of two bodies that each have one piece.
class ConvexMeeting {
public:
    /// It works in `manifold`.
    JOSTLE_INLINE ConvexMeeting(const Prospect& prospect, BodyPair pair, std::span<const Contact> old,
                                Manifold& manifold)
        : a_(prospect.bodies[pair.a]),
          b_(prospect.bodies[pair.b]),
          pair_(pair),
          swapped_(!inCollisionOrder(prospect.colliders[pair.a].shape, prospect.colliders[pair.b].shape)),
          first_(prospect.colliders[swapped_ ? pair.b : pair.a]),
          second_(prospect.colliders[swapped_ ? pair.a : pair.b]),
          manifold_(manifold) {
        const bool leans = !collision::hasFormulas(first_.shape) || !collision::hasFormulas(second_.shape);
        const double margin = prospect.restMargin + mostClosing(prospect.travel[pair.a], prospect.travel[pair.b]);
        collideShapes(first_, second_, margin, manifold, leans ? prospect.leanOf(old) : Vec3{});
    }

    [[nodiscard]] JOSTLE_INLINE int count() const { return manifold_.count; }

    /// Fills in a blank contact.
    JOSTLE_INLINE void describe(int index, const Surface& surface, Contact& contact) const {
        const ManifoldPoint& point = manifold_.points[index];
        contact.a = pair_.a;
        contact.b = pair_.b;
        (swapped_ ? contact.anchorB : contact.anchorA) = point.onB - point.distance * point.normal;
        (swapped_ ? contact.anchorA : contact.anchorB) =
            second_.rotation.transposedTimes(first_.rotation * point.onB + (first_.position - second_.position));
        if (a_.framesDiffer) contact.anchorA = toWorld(a_.frame, contact.anchorA);
        if (b_.framesDiffer) contact.anchorB = toWorld(b_.frame, contact.anchorB);
        contact.radiusA = swapped_ ? point.radiusB : point.radiusA;
        contact.radiusB = swapped_ ? point.radiusA : point.radiusB;
        contact.normal = cast<float>(first_.rotation * ((swapped_ ? -1.0 : 1.0) * point.normal));
        contact.gap = static_cast<float>(point.gap());
        contact.friction = static_cast<float>(surface.friction);
        contact.restitution = static_cast<float>(surface.restitution);
        contact.feature = point.feature;
    }

private:
    const Body &a_, &b_;
    BodyPair pair_;
    bool swapped_;  ///< The manifold is in the frame of `first_`, which is then the pair's b.
    const Collider &first_, &second_;
    const Manifold& manifold_;
};

}  // namespace jostle
