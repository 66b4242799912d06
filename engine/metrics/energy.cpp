#include "engine/metrics/energy.h"

#include <algorithm>
#include <vector>

#include "engine/model/load_point.h"

namespace jostle {
namespace {

AppliedForce appliedBy(const ContactRecord& contact) {
    return {contact.a, contact.b, contact.position, contact.normal, contact.force};
}

void tallyBounces(const Model& model, const StepEnds& ends, std::span<const ContactRecord> contacts,
                  ContactTally& tally) {
    std::vector<Wrench> loads(ends.poses.size());
    std::vector<bool> jointed(loads.size());
    for (const ContactRecord& contact : contacts) {
        for (const BodyIndex i : {contact.a, contact.b}) ends.addLoad(appliedBy(contact), i, loads[i]);
    }
    for (const Joint& joint : model.joints) {
        for (const BodyIndex i : {joint.a, joint.b}) {
            if (i != kWorld) jointed[i] = true;
        }
    }
    for (BodyIndex i = 0; i < std::ssize(loads); ++i) {
        if (model.bodies[i].moves() && !jointed[i]) ends.addBounces(model.bodies[i], i, loads[i], model.gravity, tally);
    }
}

}  // namespace

ContactLoss contactLoss(const ContactTally& tally, const SolveReport& solve, double dt) {
    const double unreported = tally.bouncesAtMean - (solve.impactLoss + solve.resistanceLoss);
    const double correction = solve.impactLoss == 0 ? 0 : std::clamp(unreported, -tally.bounceDoubt, tally.bounceDoubt);
    const double total = std::max(0.0, tally.loss * dt / 2 + correction);
    const double friction = std::clamp((tally.loss - tally.alongNormals) * dt / 2, 0.0, total);
    return {friction, total - friction};
}

ContactTally tallyContacts(const Model& model, const StepEnds& ends, std::span<const ContactRecord> contacts,
                           std::span<const double> overlaps, bool bounced) {
    ContactTally tally;
    for (std::size_t i = 0; i < contacts.size(); ++i) {
        if (contacts[i].force == Vec3{}) continue;
        ends.addLoss(appliedBy(contacts[i]), overlaps[i], tally);
        ends.addKinematicPower(model.bodies, appliedBy(contacts[i]), tally);
    }
    if (bounced) tallyBounces(model, ends, contacts, tally);
    return tally;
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
