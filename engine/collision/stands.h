// Makes the static and kinematic bodies that one body touches act as one piece of ground.
#pragma once

#include "engine/collision/prospect.h"
#include "engine/collision/seams.h"

namespace jostle {

/// Of a body's contact with the ground.
JOSTLE_INLINE Footing footingOf(const Prospect& prospect, const Contact& contact) {
    const BodyIndex ground = GroundedPair(prospect.bodies, pairOf(contact)).ground;
    const bool first = contact.a == ground;
    const Vec3 normal = cast<double>(first ? contact.normal : -contact.normal);
    const Vec3 core = toWorld(prospect.poses[ground], first ? contact.anchorA : contact.anchorB);
    return {normalized(normal), core + (first ? contact.radiusA : contact.radiusB) * normal, contact.gap};
}

/// standAt(i) gives the body's contacts with one part of the ground, or none, for each i below `count`. Calls
/// mend(i, footings) for those that the others hide in part.
template <class StandAt, class Mend>
JOSTLE_PORTABLE void forHiddenStands(const Prospect& prospect, BodyIndex body, int count, const StandAt& standAt,
                                     const Mend& mend) {
    const ShapeView& shape = prospect.colliders[body].shape;
    const double graze = grazeOf(shape, shape);
    Footings footings;
    // In order of gap, without room for a sorted copy: each round takes those with the least gap that is left.
    float next = -HUGE_VALF;
    while (next < HUGE_VALF) {
        const float gap = next;
        next = HUGE_VALF;
        for (int i = 0; i < count; ++i) {
            for (const Contact& contact : standAt(i)) {
                if (contact.gap == gap) footings.add(footingOf(prospect, contact), graze);
                if (contact.gap > gap) next = smaller(next, contact.gap);
            }
        }
    }
    const auto isHidden = [&](const Contact& contact) {
        const Footing own = footingOf(prospect, contact);
        return anyOf(footings.all(), [&](const Footing& footing) { return footing.hides(own, graze); });
    };
    for (int i = 0; i < count; ++i) {
        const std::span<const Contact> stand = standAt(i);
        if (stand.empty() || prospect.colliders[stand[0].a + stand[0].b - body].shape.type == ShapeType::Plane)
            continue;
        if (anyOf(stand, isHidden)) mend(i, footings);
    }
}

}  // namespace jostle
