#include "engine/metrics/energy.h"

#include <algorithm>

namespace jostle {

double kineticEnergy(const Body& body, const Pose& pose, const Twist& velocity) {
    const Vec3 spin_B = rotate(conjugate(pose.orientation), velocity.angular);
    return (body.mass * squaredNorm(velocity.linear) + dot(spin_B, scaled(body.inertia, spin_B))) / 2;
}

// An impulse J does the work J . (u0 + u1) / 2, where u0 and u1 are the relative velocities before and after.
// A real contact neither drives its bodies apart nor along, so that part of the work is left out, and shows as drift.
double contactLoss(std::span<const ContactRecord> contacts, std::span<const Pose> poses, std::span<const Twist> before,
                   std::span<const Twist> after, double dt) {
    double loss = 0;
    for (const ContactRecord& contact : contacts) {
        if (contact.force == Vec3{}) continue;
        const Vec3 u0 = relativeVelocity(poses, before, contact.a, contact.b, contact.position);
        const Vec3 u1 = relativeVelocity(poses, after, contact.a, contact.b, contact.position);
        const double load = dot(contact.force, contact.normal);
        const Vec3 friction = contact.force - load * contact.normal;

        const double opening0 = dot(u0, contact.normal), opening1 = dot(u1, contact.normal);
        const double keptOpening = std::max(0.0, std::min(opening0, opening1));
        loss -= load * (opening0 - keptOpening + std::min(opening1, 0.0));
        loss -= dot(friction, u0) + std::min(dot(friction, u1), 0.0);
    }
    return loss * dt / 2;
}

}  // namespace jostle
