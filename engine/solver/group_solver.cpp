#include "engine/solver/group_solver.h"

#include <algorithm>
#include <cmath>

#include "engine/base/parallel.h"
#include "engine/base/tune.h"
#include "engine/solver/link_rows.h"

namespace jostle {
namespace {

constexpr int kNodesPerTask = 1024;

/// The baseline pushes bodies apart no faster than this [m/s], as game engines do.
constexpr double kBaselinePushSpeed = 3;

/// The projection undoes at most this much overlap in a step [m]; beyond it, its straight lines mislead.
constexpr double kDeepestProjection = 0.05;

GapLaw gapLaw(const Params& params, double h) {
    if (params.solver == SolverKind::Baseline) {
        return {0, params.baumgarte, kBaselinePushSpeed * h / std::max(params.baumgarte, 1e-9)};
    }

    return {params.deadBand, std::min(0.2, h * TUNE(rate, 4)), TUNE(cap, 1e-3), TUNE(hold, 1e-3)};
}

sweep::Settings sweepSettings(const Params& params, int substeps) {
    if (params.solver == SolverKind::Baseline) return {params.baselineSweeps, 1, -1, false};
    const int sweeps = substeps > params.substeps ? (params.sweeps + 1) / 2 : params.sweeps;
    return {sweeps, params.innerSteps, static_cast<float>(params.tolerance),
            params.acceleration && (TUNE(racc, 1) || substeps == params.substeps)};
}

}  // namespace

void GroupSolver::arrange(const Problem& problem, const Islands& islands, const Params& params,
                          Layout::NodeTables& tables) {
    layout_.build(problem, islands, members, params.solver == SolverKind::Baseline ? 1 : params.clusterSize, tables);
    packed_.arrange(problem, layout_, tables);
    mechanisms_.arrange(problem, layout_, tables);
}

void GroupSolver::markFlyingBodies(const SolveContext& context, const Params& params) const {
    const Problem& problem = context.problem();
    const auto mark = [&](int node, bool flying) {
        if (problem.moves(node) && problem.blockAt(node) == nullptr) context.bodies.motions[node].flying = flying;
    };
    for (const int node : layout_.nodes) mark(node, true);
    const double oneStepFall = norm(problem.gravity) * problem.dt * problem.dt;
    for (const ContactRun& run : layout_.runs) {
        if (!context.bodies.motions[run.a].flying && !context.bodies.motions[run.b].flying) continue;
        const Vec3 velocity = problem.velocities[run.b].linear - problem.velocities[run.a].linear;
        const bool holds =
            std::ranges::any_of(problem.contacts.subspan(run.first, run.count), [&](const Contact& contact) {
                const double speed = dot(cast<double>(contact.normal), velocity);
                return contact.force != Vec3f{} ||
                       (contact.gap < oneStepFall && std::abs(speed) < params.bounceThreshold);
            });
        if (!holds) continue;
        mark(run.a, false);
        mark(run.b, false);
    }
    for (const Layout::Link& link : layout_.links) {
        mark(link.source.a, false);
        mark(link.source.b, false);
    }
}

/// Gives every node the velocity and the travel that it would have with bounces but no lasting contact.
void GroupSolver::moveFreely(const SolveContext& context, const Params& params, double h) {
    const Problem& problem = context.problem();
    for (const int node : layout_.nodes) {
        if (problem.blockAt(node) == nullptr) context.bodies.motions[node].travel = problem.velocities[node];
    }
    report_.impactLoss += impacts_.resolve(context.bodies, layout_, context.tables, h, params.bounceThreshold);
    forEach(sizeOf(layout_.nodes), kNodesPerTask, [&](int place) {
        const int node = layout_.nodes[place];
        if (Block* block = problem.blockAt(node)) {
            for (int i = 0; i < sizeOf(block->velocity); ++i)
                block->velocity[i] += h * context.scaleOf(node).acceleration()[i];
            return;
        }
        Motion& motion = context.bodies.motions[node];
        Twist& velocity = problem.velocities[node];
        const Vec3 spin = coast(problem.inertias[node].moments, motion.rotation, velocity.angular, h);
        motion.travel.linear += (motion.flying ? h / 2 : h) * problem.gravity;
        motion.travel.angular += spin - velocity.angular;
        velocity = {velocity.linear + h * problem.gravity, spin};
    });
}

double GroupSolver::residualOf(int member, int constraints) const {
    const sweep::Arrays& arrays = packed_.arrays();
    const Layout::IslandStart &begin = layout_.starts[member], &end = layout_.starts[member + 1];
    double error = 0;
    for (int i = begin.cluster; i < end.cluster; ++i)
        error += arrays.changes[layout_.clusters[i].batch].error.lane[layout_.clusters[i].lane];
    for (int i = begin.link; i < end.link; ++i) {
        const int place = layout_.links[i].place;
        error += arrays.changes[arrays.batchCount + place / sweep::kLanes].error.lane[place % sweep::kLanes];
    }
    return std::sqrt(error / constraints);
}

void GroupSolver::listRows(int member) {
    const Layout::IslandStart &begin = layout_.starts[member], &end = layout_.starts[member + 1];
    islandRows_.firstSegment = begin.segment;
    islandRows_.segmentCount = end.segment - begin.segment;
    islandRows_.clusters.clear();
    islandRows_.links.clear();
    for (int i = begin.cluster; i < end.cluster; ++i)
        islandRows_.clusters.push_back({layout_.clusters[i].batch, layout_.clusters[i].lane});
    for (int i = begin.link; i < end.link; ++i) islandRows_.links.push_back(layout_.links[i].place);
}

bool GroupSolver::steady(const SolveContext& context, int member, double h) {
    freeMotions_.clear();
    for (int place = layout_.starts[member].node; place < layout_.starts[member + 1].node; ++place) {
        const Motion& motion = context.bodies.motions[layout_.nodes[place]];
        const Vec3 v = motion.travel.linear / motion.rootInverseMass,
                   gain = h / motion.rootInverseMass * context.problem().gravity;
        const Vec3 w = motion.rotation.transposedTimes(motion.travel.angular), &r = motion.rootInverseMoments;
        freeMotions_.push_back(
            {{{v.x, v.y, v.z, w.x / r.x, w.y / r.y, w.z / r.z, 0, 0}}, {{gain.x, gain.y, gain.z, 0, 0, 0, 0, 0}}});
    }
    return steadying_.correct(system_, freeMotions_);
}

/// Returns the residual afterwards.
double GroupSolver::applyNewton(const SolveContext& context, int member, const Params& params, double h,
                                double residual, IslandEffort& effort) {
    listRows(member);
    system_.analyse(packed_.arrays(), islandRows_);
    effort.chargeAnalysis(system_.pattern());
    const Remedy remedy = effort.remedyFor(params, residual);  // Now at its true price.
    if (remedy == Remedy::None) return residual;

    system_.load(packed_.arrays(), islandRows_);
    newton::Outcome outcome{0, residual};
    if (remedy == Remedy::Solve)
        outcome = interiorPoint_.solve(system_,
                                       {params.newtonSteps, TUNE(goal, 0.1) * params.tolerance, residual, effort.mass});
    if (TUNE(trace, 0) && remedy == Remedy::Solve)
        fprintf(stderr, "  newton n=%d rows=%d products %.0f: %.3g -> %.3g in %d\n", islandRows_.segmentCount,
                effort.constraints(), system_.pattern().products(), residual, outcome.residual, outcome.steps);
    effort.solvedByNewton |= outcome.residual < residual;
    if (effort.resting()) {
        const bool kept = steady(context, member, h);
        if (TUNE(trace, 0)) fprintf(stderr, "  steady n=%d %d\n", islandRows_.segmentCount, kept);
        effort.solvedByNewton |= kept;
        ++outcome.steps;
    }
    effort.chargeNewton(outcome.steps);
    report_.newtonSteps += outcome.steps;
    return outcome.residual;
}

/// Gives Newton the islands that the sweeps left unsolved.
void GroupSolver::finishIslands(const SolveContext& context, const Params& params, double h,
                                std::span<IslandEffort> efforts) {
    for (int member = 0; member < sizeOf(members); ++member) {
        IslandEffort& effort = efforts[members[member]];
        if (effort.constraints() == 0) continue;
        double residual = residualOf(member, effort.constraints());
        if (TUNE(trace, 0) && effort.constraints() >= TUNE(tracemin, 0))
            fprintf(stderr, "island rows=%d stiff %d starved %d sweeps %d res %.3g debt %.3g price %.3g limit %.3g\n",
                    effort.constraints(), effort.wasStiff, effort.starved, report_.sweeps, residual, effort.debt,
                    effort.factorWork, effort.limit);
        effort.stiff |= params.solver == SolverKind::Optimizer && residual > params.newtonThreshold;
        if (effort.remedyFor(params, residual) != Remedy::None)
            residual = applyNewton(context, member, params, h, residual, effort);
        effort.residual = std::max(effort.residual, residual);
    }
}

void GroupSolver::integrate(const SolveContext& context, const Pass& pass) {
    const Problem& problem = context.problem();
    const auto updateBlockGaps = [&](double sign) {
        for (const Layout::Link& link : layout_.links) {
            if (!link.source.isJoint) addPlacesToGap(context, problem.blockContacts[link.source.index], sign);
        }
    };
    updateBlockGaps(-1);
    forEach(sizeOf(layout_.nodes), kNodesPerTask, [&](int place) {
        const int node = layout_.nodes[place];
        if (Block* block = problem.blockAt(node)) {
            packed_.addChange(context, node, pass.isProjection() ? block->displacement : block->velocity);
            for (int i = 0; i < sizeOf(block->velocity) && !pass.isProjection(); ++i)
                block->displacement[i] += pass.h * block->velocity[i];
            return;
        }
        Motion& motion = context.bodies.motions[node];
        Twist change = packed_.changeOf(context, node);
        if (!pass.isProjection()) {
            problem.velocities[node].linear += change.linear;
            problem.velocities[node].angular += change.angular;
            change = {pass.h * (motion.travel.linear + change.linear),
                      pass.h * (motion.travel.angular + change.angular)};
        }
        move(problem.poses[node], motion, change.linear, change.angular);
    });
    updateBlockGaps(1);
}

void GroupSolver::advance(const SolveContext& context, const Params& params, SweepDevice& device,
                          std::span<IslandEffort> efforts) {
    clock_ = {};
    report_ = {};
    const bool optimizer = params.solver == SolverKind::Optimizer;
    const int substeps = efforts[members[0]].substeps;
    const double h = context.problem().dt / substeps;

    const Pass pass{optimizer ? sweep::Friction::Cone : sweep::Friction::TwoAxis, h, params.warmStart,
                    optimizer && TUNE(arcs, 1) != 0, gapLaw(params, h)};
    const sweep::Settings settings = sweepSettings(params, substeps);

    markFlyingBodies(context, params);
    for (int substep = 0; substep < substeps; ++substep) {
        moveFreely(context, params, h);
        if (optimizer) mechanisms_.stiffen(context.bodies, h);
        clock_.lap(Stage::Integration);
        if (packed_.arrays().constraintCount > 0) {
            packed_.pack(context, layout_, pass);
            clock_.lap(Stage::Setup);
            report_.sweeps += device.run(packed_.arrays(), settings);
            clock_.lap(Stage::Sweeps);
            finishIslands(context, params, h, efforts);
            clock_.lap(optimizer ? Stage::Newton : Stage::Sweeps);
            packed_.unpackForces(context.problem(), layout_, h, 1.0F / static_cast<float>(substeps), substep == 0);
            if (steadying_.storeForecasts()) packed_.unpackForces(context.problem(), layout_, h, 0, false);
            clock_.lap(Stage::Setup);
        }
        integrate(context, pass);
        if (optimizer) mechanisms_.repay(context.bodies);
    }
    clock_.lap(Stage::Integration);
}

bool GroupSolver::needsProjection(const SolveContext& context, double slack) const {
    const auto overlaps = [&](const ContactRun& run) {
        return std::ranges::any_of(context.problem().contacts.subspan(run.first, run.count),
                                   [&](const Contact& contact) { return contact.gap < -slack; });
    };
    return std::ranges::any_of(layout_.runs, overlaps) ||
           std::ranges::any_of(layout_.links,
                               [&](const Layout::Link& link) { return linkError(context, link.source) > slack; });
}

void GroupSolver::project(const SolveContext& context, const Params& params, SweepDevice& device) {
    if (!needsProjection(context, TUNE(skip, 1) * params.deadBand)) return;

    const Pass pass{sweep::Friction::None, 1, false, false, {params.deadBand / 2, 1, kDeepestProjection}};
    packed_.pack(context, layout_, pass);
    device.run(packed_.arrays(),
               {params.projectionSweeps, params.innerSteps, static_cast<float>(params.tolerance), params.acceleration});
    integrate(context, pass);
}

}  // namespace jostle
