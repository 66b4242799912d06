#include "engine/metrics/energy.h"

#include <algorithm>

#include "engine/model/sphere_on_sphere.h"

namespace jostle {

// An impulse J does the work J . (u0 + u1) / 2, where u0 and u1 are the relative velocities before and after.
// One contact's share may well be positive, when its bodies are struck again later in the step, so the sign alone
// does not tell a false gain. Two things do: pushing out of an overlap, and all contacts together giving energy.
double contactLoss(std::span<const ContactRecord> contacts, std::span<const double> overlaps,
                   std::span<const Pose> poses, std::span<const Twist> before, std::span<const Twist> after,
                   double dt) {
    double loss = 0;
    for (std::size_t i = 0; i < contacts.size(); ++i) {
        const ContactRecord& contact = contacts[i];
        if (contact.force == Vec3{}) continue;
        const Vec3 u0 = relativeVelocity(poses, before, contact.a, contact.b, contact.position);
        const Vec3 u1 = relativeVelocity(poses, after, contact.a, contact.b, contact.position);
        const double pushOut1 = std::clamp(dot(u1, contact.normal), 0.0, overlaps[i] / dt);
        const double pushOut0 = std::clamp(dot(u0, contact.normal), 0.0, pushOut1);
        loss -= dot(contact.force, u0 + u1 - (pushOut0 + pushOut1) * contact.normal);
    }
    return std::max(0.0, loss * dt / 2);
}

double timingLoss(const Vec3& weight, const Vec3& moved, const Vec3& before, const Vec3& after, double dt) {
    const double early = dot(weight, after) * dt, late = dot(weight, before) * dt;
    return std::clamp(dot(weight, moved), std::min(early, late), std::max(early, late)) - (early + late) / 2;
}

double kinematicWork(std::span<const Body> bodies, std::span<const ContactRecord> contacts, std::span<const Pose> poses,
                     std::span<const Twist> before, std::span<const Twist> after, double dt) {
    double power = 0;
    for (const ContactRecord& contact : contacts) {
        const BodyIndex driver = bodies[contact.a].kinematic ? contact.a : contact.b;
        if (!bodies[driver].kinematic) continue;
        const Vec3 arm = contact.position - poses[driver].position;
        const Vec3 velocity = 0.5 * (pointVelocity(before[driver], arm) + pointVelocity(after[driver], arm));
        power += dot(driver == contact.a ? contact.force : -contact.force, velocity);
    }
    return power * dt;
}

double kinematicPower(std::span<const Body> bodies, const Joint& joint, const JointState& load,
                      std::span<const Pose> poses, std::span<const Twist> velocities) {
    const auto powerOf = [&](BodyIndex body) {
        if (body == kWorld || !bodies[body].kinematic) return 0.0;
        const Vec3 point = joint.type == JointType::SphereOnSphere ? sphereContact(joint, poses).point
                                                                   : anchorInWorld(poses, joint.b, joint.anchorB);
        return dot(load.force, pointVelocity(velocities[body], point - poses[body].position)) +
               dot(load.torque, velocities[body].angular);
    };
    return powerOf(joint.a) - powerOf(joint.b);
}

}  // namespace jostle
