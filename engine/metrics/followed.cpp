#include "engine/metrics/followed.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "engine/metrics/followed_figures.h"
#include "engine/model/joint_reading.h"

namespace jostle {
namespace {

/// Fills a sample. What it is asked for need not exist in the frame.
struct Sampler {
    const FrameRecord& frame;
    FollowedSample& sample;

    template <class Figure>
    void set(Figure figure, double value) const {
        sample.values[static_cast<std::size_t>(figure)] = static_cast<float>(value);
    }

    void operator()(std::monostate /*nothing*/) const {}

    void operator()(const ContactKey& key) const {
        const ContactRecord* contact = contactAt(frame.contacts, key);
        if (contact == nullptr) return;
        const double normal = dot(contact->force, contact->normal), limit = contact->friction * normal;
        const double friction = norm(cross(contact->normal, contact->force));
        set(ContactFigure::NormalForce, normal);
        set(ContactFigure::PredictedForce, dot(cast<double>(contact->predicted), contact->normal));
        set(ContactFigure::FrictionForce, friction);
        set(ContactFigure::FrictionLimit, limit);
        if (limit > 0) set(ContactFigure::FrictionUsed, friction / limit);
        set(ContactFigure::Slip, norm(contact->slip));
        set(ContactFigure::Gap, contact->gap);
        set(ContactFigure::Residual, contact->residual);
        set(ContactFigure::State, static_cast<int>(contact->state));
    }

    void operator()(BodyIndex body) const {
        if (body < 0 || body >= std::ssize(frame.velocities) || frame.model->info[body].removed) return;
        Vec3 force;
        double load = 0, overlap = 0, slip = 0;
        for (const ContactRecord& contact : frame.contacts) {
            if (contact.a != body && contact.b != body) continue;
            force += contact.b == body ? contact.force : -contact.force;
            load += dot(contact.force, contact.normal);
            overlap = std::max(overlap, -contact.gap);
            if (contact.state != ContactState::Open) slip = std::max<double>(slip, norm(contact.slip));
        }
        set(BodyFigure::Speed, norm(frame.velocities[body].linear));
        set(BodyFigure::Spin, norm(frame.velocities[body].angular));
        set(BodyFigure::ContactForce, norm(force));
        set(BodyFigure::Load, load);
        set(BodyFigure::Overlap, overlap);
        set(BodyFigure::Slip, slip);
        if (const int island = frame.solve.islandAt(body); island >= 0) {
            set(BodyFigure::Residual, frame.solve.islands[island].residual);
        }
    }

    void operator()(const JointKey& key) const {
        if (key.joint < 0 || key.joint >= std::ssize(frame.joints)) return;
        const Joint& joint = frame.model->joints[key.joint];
        if (joint.removed) return;
        const JointState& state = frame.joints[key.joint];
        const JointReading reading = readJoint(joint, state, frame.poses, frame.velocities);
        const auto along = [&](const Vec3& value) { return joint.type == JointType::Ball ? norm(value) : value.x; };
        set(JointFigure::Force, norm(state.force));
        set(JointFigure::Torque, norm(state.torque));
        set(JointFigure::LinearError, reading.linearError);
        set(JointFigure::AngularError, reading.angularError);
        set(JointFigure::Position, along(reading.position));
        set(JointFigure::Speed, along(reading.speed));
        const Motor& motor = joint.drive.motor;
        if (motor.mode == MotorMode::Off) return;
        const double effort = along(state.motorEffort);
        set(JointFigure::MotorEffort, effort);
        if (std::isfinite(motor.maxEffort)) set(JointFigure::EffortLimit, std::copysign(motor.maxEffort, effort));
    }
};

}  // namespace

std::span<const ContactRecord> pointsOf(std::span<const ContactRecord> contacts, BodyIndex a, BodyIndex b) {
    return std::ranges::equal_range(contacts, std::pair(a, b), {},
                                    [](const ContactRecord& contact) { return std::pair(contact.a, contact.b); });
}

const ContactRecord* contactAt(std::span<const ContactRecord> contacts, const ContactKey& key) {
    const auto found = std::ranges::lower_bound(contacts, key, {}, keyOf);
    return found != contacts.end() && keyOf(*found) == key ? &*found : nullptr;
}

FollowedSample sampleOf(const FrameRecord& frame, const Followed& followed) {
    FollowedSample sample{frame.step, frame.time};
    sample.values.fill(std::numeric_limits<float>::quiet_NaN());
    std::visit(Sampler{frame, sample}, followed);
    return sample;
}

}  // namespace jostle
