#include "engine/metrics/energy.h"

#include <algorithm>
#include <vector>

#include "engine/model/load_point.h"

namespace jostle {

// An impulse J does the work J . (u0 + u1) / 2, where u0 and u1 are the relative velocities before and after.
// One contact's share may well be positive, when its bodies are struck again later in the step, so the sign alone
// does not tell a false gain. Two things do: pushing out of an overlap, and all contacts together giving energy.
ContactLoss contactLoss(std::span<const ContactRecord> contacts, std::span<const double> overlaps,
                        std::span<const Pose> poses, std::span<const Twist> before, std::span<const Twist> after,
                        double dt, double correction) {
    double loss = 0, alongNormals = 0;
    for (std::size_t i = 0; i < contacts.size(); ++i) {
        const ContactRecord& contact = contacts[i];
        if (contact.force == Vec3{}) continue;
        const Vec3 u0 = relativeVelocity(poses, before, contact.a, contact.b, contact.position);
        const Vec3 u1 = relativeVelocity(poses, after, contact.a, contact.b, contact.position);
        const double pushOut1 = std::clamp(dot(u1, contact.normal), 0.0, overlaps[i] / dt);
        const double pushOut0 = std::clamp(dot(u0, contact.normal), 0.0, pushOut1);
        loss -= dot(contact.force, u0 + u1 - (pushOut0 + pushOut1) * contact.normal);
        alongNormals -= dot(contact.force, contact.normal) * (dot(u0 + u1, contact.normal) - pushOut0 - pushOut1);
    }
    const double total = std::max(0.0, loss * dt / 2 + correction);
    const double friction = std::clamp((loss - alongNormals) * dt / 2, 0.0, total);
    return {friction, total - friction};
}

// A body's bounces are the change in its momentum that gravity and the contacts leave unexplained. Valued at the mean
// velocity, as the contacts are, they differ from the reported loss by just the correction. No order of the impulses
// can make that more than half of the contacts' impulse times the bounces' change of velocity.
double bounceCorrection(const Model& model, std::span<const ContactRecord> contacts, std::span<const Pose> poses,
                        std::span<const Twist> before, std::span<const Twist> after, double reported) {
    struct Load {
        Vec3 force, torque;
        bool jointed = false;
    };
    std::vector<Load> loads(poses.size());
    for (const ContactRecord& contact : contacts) {
        for (const BodyIndex i : {contact.a, contact.b}) {
            const Vec3 force = i == contact.b ? contact.force : -contact.force;
            loads[i].force += force;
            loads[i].torque += cross(contact.position - poses[i].position, force);
        }
    }
    for (const Joint& joint : model.joints) {
        for (const BodyIndex i : {joint.a, joint.b}) {
            if (i != kWorld) loads[i].jointed = true;
        }
    }
    double atMean = 0, most = 0;
    for (std::size_t i = 0; i < loads.size(); ++i) {
        const Body& body = model.bodies[i];
        if (!body.moves() || loads[i].jointed) continue;
        const Quat toAxes = conjugate(poses[i].orientation);
        const Vec3 push = model.dt * loads[i].force, twist = model.dt * rotate(toAxes, loads[i].torque);
        const Vec3 spin0 = rotate(toAxes, before[i].angular), spin1 = rotate(toAxes, after[i].angular);
        const Vec3 kick = after[i].linear - before[i].linear - model.dt * model.gravity - push / body.mass;
        Vec3 spinKick = spin1 - spin0;
        for (int k = 0; k < 3; ++k) spinKick[k] -= twist[k] / body.inertia[k];
        atMean -= body.mass * dot(kick, before[i].linear + after[i].linear) / 2 +
                  dot(scaled(body.inertia, spinKick), spin0 + spin1) / 2;
        most += std::abs(dot(push, kick) + dot(twist, spinKick)) / 2;
    }
    return std::clamp(atMean - reported, -most, most);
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
        const Vec3 point = loadPoint(joint, poses);
        return dot(load.force, pointVelocity(velocities[body], point - poses[body].position)) +
               dot(load.torque, velocities[body].angular);
    };
    return powerOf(joint.a) - powerOf(joint.b);
}

double driveWork(const Joint& joint, const JointState& load, const JointReading& before, const JointReading& after,
                 double dt) {
    const Vec3& effort = joint.type == JointType::Slider ? load.force : load.torque;
    const Vec3 speed = 0.5 * (before.speed + after.speed);
    const Vec3 direction = rotate(before.frameA.orientation, speed) + rotate(after.frameA.orientation, speed);
    return dot(effort, direction) * dt / 2;
}

}  // namespace jostle
