#include "engine/control/grab.h"

#include <algorithm>

namespace jostle {
namespace {

constexpr double kFrequency = 20;          ///< Of the spring, which is critically damped [rad/s].
constexpr double kMostAcceleration = 100;  ///< Beyond what holds the body up [m/s^2].
constexpr double kSpinDecay = 4;           ///< The hand's grip on the body's turning [1/s].

void pull(const Grab& grab, const Body& body, const Pose& pose, const Vec3& gravity, double dt, Twist& velocity) {
    const Mat3 rotation = toMatrix(pose.orientation);
    const Vec3 arm = rotation * grab.anchor_B;
    const auto response = [&](const Vec3& impulse) {
        const Vec3 inverseMoments{1 / body.inertia.x, 1 / body.inertia.y, 1 / body.inertia.z};
        return Twist{impulse / body.mass,
                     rotation * scaled(inverseMoments, rotation.transposedTimes(cross(arm, impulse)))};
    };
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
}

}  // namespace

Twist pullHeldBody(const Model& model, State& state) {
    if (!state.grab) return {};
    const BodyIndex held = state.grab->body;
    Twist& velocity = state.velocities[held];
    const Twist before = velocity;
    pull(*state.grab, model.bodies[held], state.poses[held], model.gravity, model.dt, velocity);
    return {velocity.linear - before.linear, velocity.angular - before.angular};
}

bool isHeldBodyLoaded(const State& state, std::span<const Contact> solved) {
    return state.grab && std::ranges::any_of(solved, [&](const Contact& contact) {
               return (contact.a == state.grab->body || contact.b == state.grab->body) && contact.meanForce != Vec3f{};
           });
}

// An impulse works at the mean of the velocities before and after it. A free body takes it at once. On a restrained one
// it acts together with the step's other impulses, so that pressing a body against a wall is no work.
double workOfPull(const Model& model, const State& state, const Twist& change, const LastStep& step, bool loaded) {
    if (!state.grab) return 0;
    const BodyIndex held = state.grab->body;
    const Body& body = model.bodies[held];
    const Twist& before = step.startVelocities[held];
    const auto onHeld = [&](const Joint& joint) { return joint.a == held || joint.b == held; };
    const Twist after = loaded || std::ranges::any_of(model.joints, onHeld)
                            ? state.velocities[held]
                            : Twist{before.linear + change.linear, before.angular + change.angular};
    const Quat toAxes = conjugate(step.startPoses[held].orientation);
    const Vec3 angularImpulse = scaled(body.inertia, rotate(toAxes, change.angular));
    return (body.mass * dot(change.linear, before.linear + after.linear) +
            dot(angularImpulse, rotate(toAxes, before.angular + after.angular))) /
           2;
}

}  // namespace jostle
