#include "engine/model/joint_reading.h"

#include <algorithm>

#include "engine/model/joint_geometry.h"

namespace jostle {

JointReading readJoint(const Joint& joint, const JointState& state, std::span<const Pose> poses,
                       std::span<const Twist> velocities) {
    const auto poseOf = [&](BodyIndex body) { return body == kWorld ? Pose{} : poses[body]; };
    const auto velocityAt = [&](BodyIndex body, const Vec3& point) {
        if (body == kWorld) return Twist{};
        return Twist{pointVelocity(velocities[body], point - poses[body].position), velocities[body].angular};
    };
    JointReading reading;
    const Pose a = reading.frameA = poseOf(joint.a) * Pose{joint.anchorA, joint.frameA};
    const Pose b = reading.frameB = poseOf(joint.b) * Pose{joint.anchorB, joint.frameB};
    const Twist onA = velocityAt(joint.a, b.position), onB = velocityAt(joint.b, b.position);

    // Of b's joint frame, as a's sees it.
    const Quat toA = conjugate(a.orientation), turn = toA * b.orientation;
    const Vec3 offset = rotate(toA, b.position - a.position);
    const Vec3 velocity = rotate(toA, onB.linear - onA.linear), spin = rotate(toA, onB.angular - onA.angular);

    const JointDrive& drive = joint.drive;
    reading.linearError = norm(offset);
    switch (joint.type) {
        case JointType::Ball:
            reading.position = toRotationVector(turn);
            reading.speed = spin;
            reading.angularError =
                std::max(beyond(drive.limits, limitedTwist(drive.limits, turn)), swingOf(turn) - drive.swingLimit);
            break;
        case JointType::Hinge:
            reading.position.x = unwrapped(twistOf(turn), state.angle);
            reading.speed.x = spin.x;
            reading.angularError = std::max(swingOf(turn), beyond(drive.limits, reading.position.x));
            break;
        case JointType::Slider:
            reading.position.x = offset.x;
            reading.speed.x = velocity.x;
            reading.linearError = norm(Vec3{beyond(drive.limits, offset.x), offset.y, offset.z});
            [[fallthrough]];
        case JointType::Fixed: reading.angularError = norm(toRotationVector(turn)); break;
        case JointType::Distance:
            reading.position.x = norm(offset);
            reading.speed.x = reading.position.x > 0 ? dot(velocity, offset) / reading.position.x : 0;
            [[fallthrough]];
        case JointType::SphereOnSphere: reading.linearError = beyond(lengthRange(joint), norm(offset)); break;
    }
    const Vec3 rest{joint.type == JointType::Ball ? 0 : drive.spring.rest, 0, 0};
    reading.springEnergy = drive.spring.stiffness * squaredNorm(reading.position - rest) / 2;
    return reading;
}

double positionAt(const Joint& joint, const Pose& a, const Pose& b, double near) {
    const Pose apart = inverse(a * Pose{joint.anchorA, joint.frameA}) * (b * Pose{joint.anchorB, joint.frameB});
    if (joint.type == JointType::Hinge) return unwrapped(twistOf(apart.orientation), near);
    return joint.type == JointType::Slider ? apart.position.x : 0;
}

int constrainedMotions(const Joint& joint) {
    switch (joint.type) {
        case JointType::Ball: return 3;
        case JointType::Hinge:
        case JointType::Slider: return 5;
        case JointType::Fixed: return 6;
        case JointType::Distance: return joint.drive.any() ? 0 : 1;
        case JointType::SphereOnSphere: break;
    }
    return joint.rolling ? 3 : 1;
}

}  // namespace jostle
