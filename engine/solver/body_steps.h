// One rigid body's way through a substep, for the CPU and for a card.
#pragma once

#include <cstdint>

#include "engine/collision/prospect.h"
#include "engine/solver/free_rotation.h"
#include "engine/solver/motion.h"
#include "engine/solver/pass.h"

namespace jostle {

/// For free rotation: as a forecast for the constraints, and as it is carried out.
inline constexpr double kForecastTolerance = 1e-4, kCoastTolerance = 1e-14;

/// A body that turns less in a substep [rad] needs no iteration, but for its exact free flight.
inline constexpr double kSlightTurn = 2e-3;

/// As a share of the spin: at most this much, and this much for each radian that the constraints turn the body.
inline constexpr double kMostSpinCorrection = 0.01, kSpinCorrectionPerKick = 4;

/// A slide is faster than this [m/s], and straight if its normal speed is under this share.
inline constexpr double kLeastSlide = 1e-3, kStraightShare = 1e-4;

/// Taking out an overlap deeper than this [m] turns bodies so far that the contacts need a new look, and the projection
/// another round.
inline constexpr float kDeepOverlap = 0.005F;

/// A body that begins a step that deep was put there, and leaves at this many radii of gyration a second, or at
/// the least speed [m/s].
inline constexpr double kPartingRate = 5, kLeastPartingSpeed = 0.5;

/// As a step begins.
JOSTLE_PORTABLE Motion motionOf(const Problem& problem, BodyIndex body) {
    const Inertia& inertia = problem.inertias[body];
    Motion motion{toMatrix(problem.poses[body].orientation), {}, 0, problem.velocities[body]};
    motion.driven = inertia.mass == 0 && (motion.travel.linear != Vec3{} || motion.travel.angular != Vec3{});
    if (inertia.mass == 0) return motion;
    motion.rootInverseMass = 1 / std::sqrt(inertia.mass);
    motion.rootInverseMoments = rootInverse(inertia.moments);
    return motion;
}

JOSTLE_PORTABLE float gentlePartingOf(const Problem& problem, BodyIndex body) {
    return static_cast<float>(larger(kLeastPartingSpeed, kPartingRate * problem.inertias[body].radiusOfGyration()) *
                              problem.dt);
}

enum class Hold : std::uint8_t { None, Near, Loaded };

/// Of one pair's points. A body that touches too slowly to bounce is about to be held.
JOSTLE_PORTABLE Hold holdOf(const Bodies& bodies, std::span<const Contact> run, const BounceThreshold& threshold) {
    if (isLoaded(run)) return Hold::Loaded;
    const Problem& problem = bodies.problem;
    const double oneStepFall = norm(problem.gravity) * problem.dt * problem.dt;
    for (const Contact& contact : run) {
        if (contact.gap >= oneStepFall) continue;
        const ContactGeometry at = bodies.locate(contact);
        const Vec3 velocity = pointVelocity(problem.velocities[contact.b], at.armB) -
                              pointVelocity(problem.velocities[contact.a], at.armA);
        if (std::fabs(dot(at.normal, velocity)) < threshold.of(contact)) return Hold::Near;
    }
    return Hold::None;
}

/// The bodies of an island with no support and no joint fall side by side.
JOSTLE_PORTABLE bool isSupport(const Problem& problem, BodyPair pair, Hold hold) {
    return hold >= (problem.moves(pair.a) && problem.moves(pair.b) ? Hold::Loaded : Hold::Near);
}

/// Sets Motion::slides for a body that is an island by itself, and whose contacts are runAt(i) for each i below `runs`.
/// It slid straight on through the substep if the velocity that it came with meets all its contacts too.
template <class RunAt>
JOSTLE_PORTABLE void markSliding(const Bodies& bodies, BodyIndex body, int runs, const RunAt& runAt, double h) {
    Motion& motion = bodies.motions[body];
    motion.slides = false;
    if (motion.flying || motion.bounced) return;
    bool slid = false;
    for (int i = 0; i < runs; ++i) {
        const std::span<const Contact> run = runAt(i);
        if (bodies.motions[run[0].a].driven || bodies.motions[run[0].b].driven) return;
        const Twist a = bodies.velocityBefore(run[0].a, h), b = bodies.velocityBefore(run[0].b, h);
        for (const Contact& contact : run) {
            const ContactGeometry at = bodies.locate(contact);
            const Vec3 velocity = pointVelocity(b, at.armB) - pointVelocity(a, at.armA);
            const double opening = dot(at.normal, velocity), slack = kStraightShare * norm(velocity);
            const bool loaded = contact.force != Vec3f{};
            if (loaded ? std::fabs(opening) > slack : larger(at.gap, 0.0) / h + opening < -slack) return;
            slid |= loaded && contact.friction > 0 && norm(velocity) > kLeastSlide;
        }
    }
    motion.slides = slid;
}

JOSTLE_PORTABLE void resetTravel(const Bodies& bodies, BodyIndex body) {
    Motion& motion = bodies.motions[body];
    motion.travel = bodies.problem.velocities[body];
    motion.bounced = false;
    motion.spinChange = {};
}

JOSTLE_PORTABLE bool turnsSlightly(const Vec3& spin, double h) {
    return squaredNorm(spin) * h * h < kSlightTurn * kSlightTurn;
}

/// What free rotation adds to a body's mean spin over `h` seconds, in its frame.
JOSTLE_PORTABLE Vec3 forecastTurn(const Vec3& moments, const Vec3& spin_B, double h) {
    if (turnsSlightly(spin_B, h)) return h / 2 * spinRate(gyroscopicGain(moments), spin_B);
    return coast(moments, spin_B, h, kForecastTolerance).turn / h - spin_B;
}

/// Adds `h` seconds of gravity and of its load to the velocity, and of free rotation too to the travel.
JOSTLE_PORTABLE void accelerateBody(const Bodies& bodies, BodyIndex body, double h) {
    const Problem& problem = bodies.problem;
    Motion& motion = bodies.motions[body];
    Twist& velocity = problem.velocities[body];
    motion.travel.linear += (motion.flying ? h / 2 : h) * problem.gravity;
    velocity.linear += h * problem.gravity;
    if (!problem.loads.empty()) {
        const auto& [force, torque] = problem.loads[body];
        motion.gain = {h / problem.inertias[body].mass * force, h * angularResponse(motion, torque)};
        add(motion.travel, motion.flying ? 0.5 : 1, motion.gain);
        add(velocity, 1, motion.gain);
    }
    motion.swings = !turnsSlightly(velocity.angular, h) && h * h * squaredNorm(velocity.angular) < 1;
    if (const Vec3& moments = problem.inertias[body].moments; !isIsotropic(moments)) {
        const Vec3 spin_B = motion.rotation.transposedTimes(velocity.angular);
        motion.travel.angular += motion.rotation * forecastTurn(moments, spin_B, h);
    }
}

/// A body's spin in its own frame after it has turned `from` one orientation `to` another that constraints have put a
/// little off its free path. It has the same energy, and as nearly the same angular momentum as is safe: on a slender
/// body, a little of that about the long axis is a great deal of spin. `kick` is the size of their change of the spin
/// [rad/s].
JOSTLE_PORTABLE Vec3 spinAfterTurn(const Vec3& moments, const Vec3& spin_B, const Mat3& from, const Quat& to, double h,
                                   double kick) {
    if (turnsSlightly(spin_B, h)) {
        const Vec3 gain = gyroscopicGain(moments);
        return spin_B + h * spinRate(gain, spin_B + h / 2 * spinRate(gain, spin_B));
    }
    const auto energyOf = [&](const Vec3& spin) { return dot(spin, scaled(moments, spin)); };
    const Vec3 free = coast(moments, spin_B, h, kForecastTolerance).spin;
    const Vec3 momentum_B = rotate(conjugate(to), from * scaled(moments, spin_B));
    const Vec3 toMomentum = scaled({1 / moments.x, 1 / moments.y, 1 / moments.z}, momentum_B) - free;
    const double most = norm(spin_B) * smaller(kMostSpinCorrection, kSpinCorrectionPerKick * h * kick);
    const Vec3 spin = free + (norm(toMomentum) > most ? most / norm(toMomentum) : 1) * toMomentum;
    return std::sqrt(energyOf(spin_B) / energyOf(spin)) * spin;
}

/// The impulses act at the substep's start, and the body then turns freely. One that they act on follows the path that
/// the constraints were solved for, which differs from that in the third order.
JOSTLE_PORTABLE void integrateBody(const Bodies& bodies, const Pass& pass, BodyIndex body, const Twist& change) {
    Motion& motion = bodies.motions[body];
    Pose& pose = bodies.problem.poses[body];
    Twist& velocity = bodies.problem.velocities[body];
    const Vec3& moments = bodies.problem.inertias[body].moments;
    Twist step = change;
    if (!pass.isProjection()) {
        velocity = {velocity.linear + change.linear, velocity.angular + change.angular};
        step = {pass.h * (motion.travel.linear + change.linear), pass.h * (motion.travel.angular + change.angular)};
    }
    if (motion.slides && !pass.isProjection()) {
        add(step, -pass.h / 2, {change.linear + pass.h * bodies.problem.gravity, change.angular});
        add(step, -pass.h / 2, motion.gain);
    }
    Pose next = moved(pose, step.linear, step.angular);
    if (!isIsotropic(moments)) {
        // The spin is carried over in the body's frame, where it fixes the energy.
        Vec3 spin_B = motion.rotation.transposedTimes(velocity.angular);
        if (!pass.isProjection() && change.angular == Vec3{} && !motion.bounced) {
            const FreeRotation free = coast(moments, spin_B, pass.h, kCoastTolerance);
            next.orientation = normalized(pose.orientation * free.rotation);
            spin_B = free.spin;
        } else if (!pass.isProjection()) {
            spin_B = spinAfterTurn(moments, spin_B, motion.rotation, next.orientation, pass.h, norm(change.angular));
        }
        velocity.angular = rotate(next.orientation, spin_B);
    }
    place(pose, motion, next);
}

}  // namespace jostle
