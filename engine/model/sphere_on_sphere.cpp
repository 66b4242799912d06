#include "engine/model/sphere_on_sphere.h"

namespace jostle {
namespace {

/// Centres nearer than this [m] coincide: the line between them is rounding.
constexpr double kSameCentre = 1e-12;

/// Of the material point at `arm` from the centre of mass.
JOSTLE_PORTABLE Vec3 pointAcceleration(const BodyKinematics& body, const Vec3& arm) {
    const Vec3& spin = body.velocity.angular;
    return pointVelocity(body.acceleration, arm) + cross(spin, cross(spin, arm));
}

/// The tangent x is along normal x e, for the world axis e that is most nearly perpendicular to the normal.
JOSTLE_PORTABLE Mat3 frameAround(const Vec3& normal) {
    const Vec3 size = absolute(normal);
    Vec3 across;
    across[size.x <= size.y ? (size.x <= size.z ? 0 : 2) : (size.y <= size.z ? 1 : 2)] = 1;
    const Vec3 x = normalized(cross(normal, across));
    return {{x, cross(normal, x), normal}};
}

}  // namespace

JOSTLE_OUT_OF_LINE SphereContact sphereContact(const Joint& joint, const BodyKinematics& a, const BodyKinematics& b) {
    const Vec3 armA = rotate(a.pose.orientation, joint.anchorA), armB = rotate(b.pose.orientation, joint.anchorB);
    const Vec3 d = (b.pose.position - a.pose.position) + (armB - armA);
    const Vec3 dRate = pointVelocity(b.velocity, armB) - pointVelocity(a.velocity, armA);
    const Vec3 dAcceleration = pointAcceleration(b, armB) - pointAcceleration(a, armA);

    const double distance = norm(d);
    const bool apart = distance > kSameCentre;
    const Vec3 n = apart ? d / distance : rotate(a.pose.orientation * joint.frameA, {0, 0, 1});
    const auto tangential = [&](const Vec3& v) { return v - dot(v, n) * n; };
    const Vec3 nRate = apart ? tangential(dRate) / distance : cross(a.velocity.angular, n);

    // The material points at the contact are share * d from a's centre and (share - 1) * d from b's.
    const double share = joint.radiusA / joint.length;
    const Vec3 spin = share * a.velocity.angular + (1 - share) * b.velocity.angular;
    const Vec3 spinRate = share * a.acceleration.angular + (1 - share) * b.acceleration.angular;
    const Vec3 v = dRate - cross(spin, d), vRate = dAcceleration - cross(spinRate, d) - cross(spin, dRate);

    SphereContact contact;
    contact.point = a.pose.position + armA + share * d;
    contact.frame = frameAround(n);
    contact.positionError = distance - joint.length;
    contact.slip = tangential(v);
    contact.slipAcceleration = tangential(vRate) - dot(v, n) * nRate;
    contact.velocityError = contact.frame.transposedTimes(v);
    contact.accelerationError =
        contact.frame.transposedTimes(contact.slipAcceleration - dot(a.velocity.angular, n) * cross(n, contact.slip));
    contact.accelerationError.z = dot(dAcceleration, n) + dot(dRate, nRate);
    return contact;
}

JOSTLE_OUT_OF_LINE SphereContact sphereContact(const Joint& joint, std::span<const Pose> poses,
                                               std::span<const Twist> velocities) {
    const auto end = [&](BodyIndex body) {
        if (body == kWorld) return BodyKinematics{};
        return BodyKinematics{poses[body], velocities.empty() ? Twist{} : velocities[body]};
    };
    return sphereContact(joint, end(joint.a), end(joint.b));
}

}  // namespace jostle
