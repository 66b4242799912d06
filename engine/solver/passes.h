// What each solver asks of a substep and of the projection.
#pragma once

#include "engine/model/params.h"
#include "engine/solver/pass.h"
#include "engine/solver/problem.h"

namespace jostle {

/// The optimizer's velocity solve never pushes out of an overlap; that is the projection's work. With a warm start such
/// a push feeds a stack's slowest sway, and winds up without end on a wedged body. It does close a joint's error, and a
/// loaded contact's gap of up to kHeldGap [m], but at a low rate [1/s].
inline constexpr double kClosingRate = 4, kMostClosingShare = 0.2, kHeldGap = 1e-3;

/// Joints that cannot all be met, as in a taut bridge, would otherwise build up forces without limit. Under its
/// island's weight a joint opens by about 10 um.
inline constexpr double kJointGive = 1e-3;

/// A joint's limit is soft like the joint while it is passed by less than this [m]. The projection undoes the rest.
inline constexpr double kLimitSlack = 1e-3;

/// The projection undoes at most this much overlap in a round [m]; beyond it, its straight lines mislead.
inline constexpr double kDeepestProjection = 0.05;

JOSTLE_INLINE void approximateFriction(const Params& params, Pass& pass) {
    if (params.friction == FrictionModel::Box) pass.approximation = sweep::Friction::TwoAxis;
    if (params.friction != FrictionModel::Directions) return;
    const Quat turn = fromRotationVector({0, 0, 2 * kPi / params.frictionCorners()});
    pass.approximation = sweep::Friction::Polygon;
    pass.polygon = {params.frictionCorners(), static_cast<float>(turn.w), static_cast<float>(turn.v.z)};
}

/// `params` are scaledBy() the island's `scale`.
JOSTLE_INLINE Pass velocityPass(const Params& params, const Problem& problem, int substeps, double scale) {
    const double h = problem.dt / substeps;
    Pass pass;
    pass.bounce = {params.bounceThreshold, scale, problem.dt * problem.gravity};
    pass.h = h;
    pass.warmStart = params.warmStart;
    pass.leastSlip = static_cast<float>(scale * kReportedSlip);
    if (params.solver == SolverKind::Baseline) {
        pass.friction = sweep::Friction::TwoAxis;
        pass.law = {.pushShare = params.baumgarte, .deepest = kBaselinePushSpeed * h / larger(params.baumgarte, 1e-9)};
        pass.limitLaw = pass.law;
    } else {
        pass.law = {.deadBand = params.deadBand,
                    .pushShare = smaller(kMostClosingShare, h * kClosingRate),
                    .deepest = 0,
                    .heldGap = scale * kHeldGap};
        pass.limitLaw = {.pushShare = pass.law.pushShare, .deepest = kLimitSlack, .heldGap = kHeldGap};
        pass.followArcs = true;
        pass.jointGive = scale * kJointGive;
        if (params.solver == SolverKind::Optimizer) approximateFriction(params, pass);
    }
    pass.jointShare = pass.law.pushShare;
    return pass;
}

/// Aims at the middle of the dead band, so that the bodies stay inside it for a while. It keeps joints as they are:
/// near a taut pose, closing even a small error would turn the links too far for straight lines.
JOSTLE_INLINE Pass projectionPass(const Params& params) {
    return {.friction = sweep::Friction::None,
            .followArcs = true,
            .law = {.deadBand = params.deadBand / 2, .pushShare = 1, .deepest = kDeepestProjection},
            .limitLaw = {.deadBand = kLimitSlack / 2, .pushShare = 1, .deepest = kDeepestProjection},
            .jointGive = kJointGive};
}

JOSTLE_INLINE sweep::Settings optimizerSettings(const Params& params, int sweeps) {
    return {sweeps, params.innerSteps, static_cast<float>(params.tolerance), params.acceleration};
}

JOSTLE_INLINE sweep::Settings velocitySettings(const Params& params, int substeps) {
    if (params.solver == SolverKind::Baseline) return {params.baselineSweeps, 1, -1, false};
    return optimizerSettings(params, substeps > params.substeps ? (params.sweeps + 1) / 2 : params.sweeps);
}

}  // namespace jostle
