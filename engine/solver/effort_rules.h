// The rules by which an island gets its scale and its substeps, for the CPU and for a card.
#pragma once

#include "engine/math/scalar.h"
#include "engine/model/params.h"
#include "engine/solver/problem.h"

namespace jostle {

/// Only Newton will hold an island in which a body touches this many times its own mass.
inline constexpr double kLopsidedRatio = 64;

/// An island with work to spare goes to Newton early, down to this share of the threshold. A tall stack sways visibly
/// at errors that a pile would never show.
inline constexpr double kLeastThresholdShare = 0.02;

/// A starved island takes one substep for each such length [m] that its mean body would be pressed through in a step,
/// if the contacts on one side of it gave way. A taller or more heavily loaded stack needs more.
inline constexpr double kLoadPerSubstep = 0.02;

/// The tolerances are for bodies of at least this size [m]. They halve with each halving of it, as far as floats allow.
inline constexpr double kFullSize = 0.03, kLeastScale = 1.0 / 32;

/// And for steps of at least this length [s]. Shorter ones would add up more errors, and never converge.
inline constexpr double kFullStep = 1.0 / 60, kLeastStepScale = 1e-3;

inline constexpr int kMostJointSubsteps = 128;
inline constexpr double kMostJointTurn = 0.4;  ///< Of a jointed body in one substep [rad].

/// How far a moving body's mass lies from a point on it, roughly [m]; 0 if it does not move.
JOSTLE_PORTABLE double reachFrom(const Problem& problem, BodyIndex body, const Vec3& anchor) {
    if (!problem.moves(body)) return 0;
    const double radius = problem.inertias[body].radiusOfGyration();
    return std::sqrt(squaredNorm(anchor) + radius * radius);
}

JOSTLE_PORTABLE double leverOf(const Problem& problem, const Joint& joint) {
    return larger(reachFrom(problem, joint.a, joint.anchorA), reachFrom(problem, joint.b, joint.anchorB));
}

/// The square of the fastest that a joint's bodies, or the line between its anchors, turn [rad^2/s^2].
JOSTLE_PORTABLE double fastestTurn2(const Problem& problem, const Joint& joint) {
    double fastest2 = 0;
    Vec3 relative;
    for (int side = 0; side < 2; ++side) {
        const BodyIndex body = side == 0 ? joint.a : joint.b;
        const Vec3& anchor = side == 0 ? joint.anchorA : joint.anchorB;
        if (body == kWorld) continue;
        const Twist& velocity = problem.velocities[body];
        fastest2 = larger(fastest2, squaredNorm(velocity.angular));
        relative += (2.0 * side - 1) * pointVelocity(velocity, rotate(problem.poses[body].orientation, anchor));
    }
    if (joint.type != JointType::Distance && joint.type != JointType::SphereOnSphere) return fastest2;
    const double length = joint.drive.limits.high < HUGE_VAL ? joint.drive.limits.high : joint.length;
    return length > 0 ? larger(fastest2, squaredNorm(relative) / square(length)) : fastest2;
}

/// A fixed number wherever it will do, because each change of the substep's length costs a little energy. `turn` is
/// that of the fastest joint in a step [rad].
JOSTLE_PORTABLE int substepsForTurn(double turn, int least) {
    int substeps = least;
    while (substeps < kMostJointSubsteps && turn > substeps * kMostJointTurn) substeps *= 2;
    return substeps;
}

/// The acceleration that a pair's force would give its bodies against each other [m/s^2].
JOSTLE_PORTABLE double loadOf(const Problem& problem, std::span<const Contact> run) {
    Vec3f force;
    for (const Contact& contact : run) force += contact.force;
    return norm(force) * (problem.inverseMassOf(run[0].a) + problem.inverseMassOf(run[0].b));
}

/// For a starved island whose mean body would be `pressed` so far in a step [m], and which took `before` in the last.
JOSTLE_PORTABLE int substepsForLoad(double pressed, int before, int most) {
    int wanted = 1;
    while (wanted < most && wanted * kLoadPerSubstep < pressed) wanted *= 2;
    // Each change jolts the stack, so the count falls only when it is far too high.
    return smaller(most, wanted < before && 4 * wanted > before ? before : wanted);
}

JOSTLE_PORTABLE bool isLopsided(double mass, double massAround) { return massAround > kLopsidedRatio * mass; }

/// Whether the sweeps have left a residual [m/s] at which Newton might be called.
JOSTLE_PORTABLE bool isUnsettled(const Params& params, double residual) {
    return params.solver != SolverKind::Baseline && residual > kLeastThresholdShare * params.newtonThreshold;
}

/// IslandEffort::scale, from the harmonic mean of the bodies' radii of gyration [m].
JOSTLE_PORTABLE double scaleFor(double bodySize) {
    double scale = 1;
    while (bodySize < scale * kFullSize && scale > kLeastScale) scale /= 2;
    return scale;
}

/// The parameters that hold for islands of this scale, in steps of `dt` seconds.
JOSTLE_PORTABLE Params scaledBy(double scale, double dt, Params params) {
    const double speedScale = smaller(scale, larger(dt / kFullStep, kLeastStepScale));
    params.tolerance *= speedScale;
    params.newtonThreshold *= speedScale;
    params.exactTolerance *= speedScale;
    params.deadBand *= scale;
    return params;
}

}  // namespace jostle
