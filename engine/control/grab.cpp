#include "engine/control/grab.h"

#include <algorithm>

namespace jostle {
namespace {

constexpr double kFrequency = 20;          ///< Of the spring, which is critically damped [rad/s].
constexpr double kMostAcceleration = 100;  ///< Beyond what holds the body up [m/s^2].
constexpr double kSpinDecay = 4;           ///< The hand's grip on the body's turning [1/s].

}  // namespace

double pull(const Grab& grab, const Body& body, const Pose& pose, const Vec3& gravity, double dt, Twist& velocity) {
    const Mat3 rotation = toMatrix(pose.orientation);
    const Vec3 arm = rotation * grab.anchor_B;
    const auto response = [&](const Vec3& impulse) {
        const Vec3 inverseMoments{1 / body.inertia.x, 1 / body.inertia.y, 1 / body.inertia.z};
        return Twist{impulse / body.mass,
                     rotation * scaled(inverseMoments, rotation.transposedTimes(cross(arm, impulse)))};
    };
    const double before = kineticEnergy(body, pose, velocity);
    velocity.angular = velocity.angular / (1 + kSpinDecay * dt);

    // impulse = dt (k (target - point at the step's end) - c (point velocity at the step's end))
    const double stiffness = body.mass * kFrequency * kFrequency, damping = 2 * body.mass * kFrequency;
    const double softness = 1 / (dt * (damping + dt * stiffness));
    Mat3 matrix = kIdentity;
    for (Vec3& column : matrix.column) column = pointVelocity(response(column), arm) + softness * column;
    const Vec3 wanted = softness * dt * stiffness * (grab.target_W - pose.position - arm);
    Vec3 impulse = symmetricInverse(matrix) * (wanted - pointVelocity(velocity, arm) - dt * gravity);
    const double most = body.mass * (kMostAcceleration + norm(gravity)) * dt;
    impulse = most / std::max(most, norm(impulse)) * impulse;

    const Twist change = response(impulse);
    velocity = {velocity.linear + change.linear, velocity.angular + change.angular};
    return kineticEnergy(body, pose, velocity) - before;
}

}  // namespace jostle
