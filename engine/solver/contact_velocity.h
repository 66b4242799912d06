// The velocity that a contact is solved against.
#pragma once

#include <algorithm>

#include "engine/math/spin.h"
#include "engine/solver/motion.h"

namespace jostle {

/// A body's centre moves in straight lines. To stay in its place on a driven body that turns, it must follow a chord
/// and not the tangent, or it would creep off a turntable. This is the difference, for b relative to a.
JOSTLE_RARE Vec3 chordOnDrivenBody(const Bodies& bodies, const Contact& contact, double h) {
    const Vec3& spin = bodies.motions[bodies.motions[contact.a].driven ? contact.a : contact.b].travel.angular;
    const Vec3 arm = bodies.poseOf(contact.a).position - bodies.poseOf(contact.b).position;
    return chordLessTangent(spin, arm, h);
}

/// What the arc of a round shape's centre adds to its contact's velocity, so that a loaded ball keeps its energy.
/// Arcs that open the gap are left out: if the spin were stopped, they would leave an overlap.
JOSTLE_RARE Vec3 closingArcs(const Bodies& bodies, const Contact& contact, const ContactGeometry& at, double h) {
    const auto arcOf = [&](const Motion& motion, const Vec3& anchor, double radius, const Vec3& arm) {
        if (!motion.swings || radius == 0) return Vec3{};
        const Vec3 &spin = motion.travel.angular, centre = motion.rotation * anchor, rim = cross(at.normal, centre);
        Vec3 inward = cross(spin, cross(spin, centre));
        // A cylinder on its rim has an anchor far up its axis. It rolls round that, but tips about the rim itself.
        if (squaredNorm(centre) > 4 * squaredNorm(arm) && rim != Vec3{}) {
            // The lean is arm / radius. If the axis swings by much of that, the anchor will not last the substep.
            if (h * norm(cross(spin, normalized(centre))) * radius > 0.05 * norm(arm)) return Vec3{};
            const Vec3 tipping = dot(spin, rim) / squaredNorm(rim) * rim;
            inward += cross(tipping, cross(tipping, arm - centre));
        }
        return h / 2 * inward;
    };
    const Vec3 arcs = arcOf(bodies.motions[contact.b], contact.anchorB, contact.radiusB, at.armB) -
                      arcOf(bodies.motions[contact.a], contact.anchorA, contact.radiusA, at.armA);
    return dot(arcs, at.normal) < -0.01 * norm(arcs) ? arcs : Vec3{};
}

/// Of b's point relative to a's, over the substep, if no lasting contact acts.
JOSTLE_PORTABLE Vec3 freeVelocity(const Bodies& bodies, const Contact& contact, const ContactGeometry& at, double h) {
    const Motion &a = bodies.motions[contact.a], &b = bodies.motions[contact.b];
    Vec3 travel = pointVelocity(b.travel, at.armB) - pointVelocity(a.travel, at.armA);
    if (a.driven || b.driven) travel += chordOnDrivenBody(bodies, contact, h);
    if (a.swings != b.swings && contact.force != Vec3f{}) travel += closingArcs(bodies, contact, at, h);
    if (!a.bounced && !b.bounced) return travel;
    // Pushing on a contact that a bounce has already opened would add energy. The projection takes its overlap.
    const std::span<const Twist> velocities = bodies.problem.velocities;
    const Vec3 atEnd = pointVelocity(velocities[contact.b], at.armB) - pointVelocity(velocities[contact.a], at.armA);
    return travel + std::max(0.0, dot(at.normal, atEnd - travel)) * at.normal;
}

}  // namespace jostle
