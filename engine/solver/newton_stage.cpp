#include "engine/solver/newton_stage.h"

#include <algorithm>
#include <cmath>

#include "engine/solver/slip.h"

namespace jostle {
namespace {

/// Newton aims this far below the sweeps' tolerance, so that they find nothing to change in the steps that follow.
constexpr double kToleranceShare = 0.1;

// Newton's answer must beat these shares of the sweeps' residual. Contacts that cannot all be met, such as a wedged
// body's, would otherwise take ever larger impulses for ever smaller gains. The projection has no friction to slow it
// down, so an answer there that is not exact is of that kind.
constexpr double kVelocityGain = 0.7, kProjectionGain = 0.1;

/// Overlaps add up along a stack, so the projection may move bodies this many residuals for each body of the island.
/// An answer that goes further is sliding a wedged body along a line that holds only near the contact.
constexpr double kProjectionReach = 10;

/// The first solves the joints as straight lines. The others follow their arcs, and find which rows are at a bound.
constexpr int kJointSteps = 6;

/// A better grip may spread the normal impulses anew, but raise their sum only by this factor. A body in a groove could
/// always be held by wedging it tighter than anything presses it.
constexpr double kMostAddedLoad = 1.02;

/// That sum is trusted if the residual is under this share of the threshold.
constexpr double kWellSolvedShare = 0.1;

double normalLoad(const newton::IslandSystem& system) {
    double load = 0;
    for (const newton::Constraint& constraint : system.constraints())
        load += constraint.isCone() ? constraint.impulse().x : 0;
    return load;
}

newton::Goal relaxedGoal(const SweptIsland& island, const Params& params, double residual) {
    return {.steps = params.newtonSteps,
            .tolerance = kToleranceShare * params.tolerance,
            .residual = std::max(residual, params.newtonThreshold),
            .mass = island.effort.mass,
            .relaxed = true};
}

}  // namespace

double SweptIsland::residual() const {
    const Layout::IslandStart &begin = layout.starts[member], &end = layout.starts[member + 1];
    double error = 0;
    for (int i = begin.cluster; i < end.cluster; ++i) {
        error += arrays.changes[layout.clusters[i].batch].error.lane[layout.clusters[i].lane];
    }
    for (int i = begin.link; i < end.link; ++i) {
        const int place = layout.links[i].place;
        error += arrays.changes[arrays.batchCount + place / sweep::kLanes].error.lane[place % sweep::kLanes];
    }
    return std::sqrt(error / effort.constraints());
}

void NewtonStage::analyse(const SweptIsland& island, bool jointsOnly) {
    const Layout& layout = island.layout;
    const Layout::IslandStart &begin = layout.starts[island.member], &end = layout.starts[island.member + 1];
    rows_.firstSegment = begin.segment;
    rows_.segmentCount = end.segment - begin.segment;
    rows_.clusters.clear();
    rows_.links.clear();
    for (int i = begin.cluster; i < end.cluster && !jointsOnly; ++i) {
        rows_.clusters.push_back({layout.clusters[i].batch, layout.clusters[i].lane});
    }
    for (int i = begin.link; i < end.link; ++i) {
        if (layout.links[i].source.isJointOrRow() || !jointsOnly) rows_.links.push_back(layout.links[i].place);
    }
    system_.analyse(island.arrays, rows_);
    if (!jointsOnly) island.effort.chargeAnalysis(system_.pattern());
}

void NewtonStage::solveJoints(const SweptIsland& island, const Params& params, double residual) {
    analyse(island, true);
    system_.load(island.arrays, rows_);
    const newton::Goal goal{.steps = std::min(params.newtonSteps, kJointSteps),
                            .tolerance = params.newtonThreshold,
                            .residual = residual,
                            .mass = island.effort.mass,
                            .activeSet = true};
    const newton::Outcome outcome = interiorPoint_.solve(system_, goal);
    island.effort.chargeJoints(system_.pattern(), outcome.steps, outcome.factorisations);
    island.effort.newtonSteps += outcome.steps;
}

/// Runs Newton and pays for it. Returns the residual afterwards.
double NewtonStage::attempt(const SweptIsland& island, newton::Goal goal) {
    // Loose piles keep the trace, because more of them are slow to rest without it.
    goal.releasesOpen =
        island.arrays.friction != sweep::Friction::None && (island.effort.links > 0 || island.effort.lopsided);
    const newton::Outcome outcome = interiorPoint_.solve(system_, goal);
    island.effort.chargeNewton(outcome.steps, outcome.factorisations);
    island.effort.newtonSteps += outcome.steps;
    residuals_.insert(residuals_.end(), interiorPoint_.residuals().begin(), interiorPoint_.residuals().end());
    return outcome.residual;
}

/// Returns the residual afterwards.
double NewtonStage::solve(const SweptIsland& island, const Params& params, double residual) {
    newton::Goal goal{.steps = params.newtonSteps,
                      .tolerance = kToleranceShare * params.tolerance,
                      .residual = residual,
                      .worthKeeping = kVelocityGain * residual,
                      .mass = island.effort.mass};
    if (island.arrays.friction == sweep::Friction::None) {
        goal.worthKeeping = kProjectionGain * residual;
        goal.reach = kProjectionReach * rows_.segmentCount * residual;
    }
    if (island.effort.hasCones) return attempt(island, goal);

    // Guessing which rows are at their bounds mostly takes one factorisation, but it can go round in circles.
    goal.activeSet = true;
    goal.tolerance = params.tolerance;
    goal.residual = attempt(island, goal);
    if (goal.residual <= params.newtonThreshold || !system_.hasBounds()) return goal.residual;
    goal.worthKeeping = std::min(goal.worthKeeping, goal.residual);
    goal.activeSet = false;
    return attempt(island, goal);
}

void NewtonStage::keepSwept() {
    sweptImpulses_.clear();
    for (const newton::Constraint& constraint : system_.constraints()) sweptImpulses_.push_back(constraint.impulse());
    sweptVelocities_.assign(system_.velocities().begin(), system_.velocities().end());
}

/// Looks for an evenly spread grip (see slip.h). The relaxed problem has the answer that holds, or else one near that
/// which resists most. Returns the residual.
double NewtonStage::seekGrip(const SweptIsland& island, const Params& params, double residual) {
    analyse(island, false);
    system_.load(island.arrays, rows_);
    if (!island.effort.hasWorkToSpare(params)) return residual;  // Now at its true price.
    if (residual > params.tolerance) residual = solve(island, params, residual);
    if (!slips(island)) return residual;
    keepSwept();

    newton::Goal goal = relaxedGoal(island, params, residual);
    const double sweptLoad = normalLoad(system_);
    double reached = attempt(island, goal);
    if (slips(island)) {
        goal.relaxed = false;
        reached = attempt(island, goal);
    }
    const bool wedges =
        normalLoad(system_) > kMostAddedLoad * sweptLoad && residual <= kWellSolvedShare * params.newtonThreshold;
    if (!wedges && reached <= std::max(residual, params.newtonThreshold)) return reached;
    system_.store(sweptImpulses_, sweptVelocities_);
    return residual;
}

/// For a tree whose contacts all stuck in the last substep. They mostly still do, and the relaxed problem finds that
/// answer in a few steps. It starts from an even load, or forces that cancel each other would wind up from one solve to
/// the next until the grip slipped. Returns the residual, or nothing, with the impulses as they were.
std::optional<double> NewtonStage::keepGrip(const SweptIsland& island, const Params& params, double residual) {
    keepSwept();
    const double sweptLoad = normalLoad(system_);
    newton::Goal goal = relaxedGoal(island, params, residual);
    evenImpulses_ = sweptImpulses_;
    evenOutTreeContacts(island, evenImpulses_);
    goal.start = evenImpulses_;
    const double reached = attempt(island, goal);
    if (reached <= params.tolerance && !slips(island) && normalLoad(system_) <= kMostAddedLoad * sweptLoad)
        return reached;
    system_.store(sweptImpulses_, sweptVelocities_);
    return std::nullopt;
}

void NewtonStage::steady(const SweptIsland& island, double h, bool stopMotion) {
    const Layout& layout = island.layout;
    freeMotions_.clear();
    for (int place = layout.starts[island.member].node; place < layout.starts[island.member + 1].node; ++place) {
        const Motion& motion = island.context.bodies.motions[layout.nodes[place]];
        const Vec3 v = motion.travel.linear / motion.rootInverseMass;
        const Vec3 w = motion.rotation.transposedTimes(motion.travel.angular), &root = motion.rootInverseMoments;
        const Vec3 gain = h / motion.rootInverseMass * island.context.problem().gravity;
        freeMotions_.push_back({{{v.x, v.y, v.z, w.x / root.x, w.y / root.y, w.z / root.z, 0, 0}},
                                {{gain.x, gain.y, gain.z, 0, 0, 0, 0, 0}}});
    }
    const int halvings = steadying_.correct(system_, freeMotions_, stopMotion);
    // A step that had to be shortened did little good. Charging more for it keeps a settling pile from asking again.
    island.effort.chargeNewton(1, 1, 1 + halvings);
    island.effort.newtonSteps += 1;
}

double NewtonStage::finishVelocities(const SweptIsland& island, const Params& params, double h) {
    residuals_.clear();
    IslandEffort& effort = island.effort;
    double residual = island.residual();
    effort.stiff |= params.solver != SolverKind::Baseline && residual > params.newtonThreshold;
    effort.unsettled |= isUnsettled(params, residual);
    NewtonForm form = effort.formFor(params, residual);
    if (form == NewtonForm::Steady || form == NewtonForm::Solve) {
        analyse(island, false);
        form = effort.formFor(params, residual);  // Now at its true price.
    }
    const double swept = residual;
    if (form == NewtonForm::Joints) {
        solveJoints(island, params, residual);
    } else if (form != NewtonForm::None) {
        system_.load(island.arrays, rows_);
        const bool grips = effort.hasTree && effort.hasCones && !wasSlipping(island, h);
        const std::optional<double> held = grips ? keepGrip(island, params, residual) : std::nullopt;
        if (form == NewtonForm::Solve) residual = held ? *held : solve(island, params, residual);
    }
    if (effort.hasWorkToSpare(params) && slips(island) && !wasSlipping(island, h)) {
        effort.unsettled = true;
        residual = seekGrip(island, params, residual);
    }
    if ((form == NewtonForm::Steady || form == NewtonForm::Solve) && effort.resting() && effort.hasCones &&
        params.solver == SolverKind::Optimizer) {
        steady(island, h, !(residual < swept));
    }
    return residual;
}

void NewtonStage::finishProjection(const SweptIsland& island, const Params& params) {
    residuals_.clear();
    const double residual = island.residual();
    if (!island.effort.projectsByNewton(params, residual)) return;
    analyse(island, false);
    if (!island.effort.projectsByNewton(params, residual)) return;
    system_.load(island.arrays, rows_);
    solve(island, params, residual);
}

}  // namespace jostle
