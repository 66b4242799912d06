#include "engine/solver/group_solver.h"

#include <algorithm>
#include <utility>

#include "engine/base/parallel.h"
#include "engine/solver/exact_island.h"
#include "engine/solver/integration.h"
#include "engine/solver/passes.h"
#include "engine/solver/slip.h"

namespace jostle {
namespace {

/// Sweeps run again if a tree's arcs were wrong by this share of the tolerance. Such errors add up to creep.
constexpr double kArcShare = 0.1;

void clearJointLoads(const Problem& problem, const Layout& layout) {
    for (const Layout::Link& link : layout.links) {
        if (link.source.isJoint()) clearLoads(problem.jointStates[link.source.index]);
    }
}

}  // namespace

void GroupSolver::arrange(const Problem& problem, const Islands& islands, const Params& params,
                          Layout::NodeTables& tables) {
    layout_.build(problem, islands, members, params.solver == SolverKind::Baseline ? 1 : params.clusterSize, tables);
    packed_.arrange(problem, layout_, tables);
    mechanisms_.arrange(problem, layout_, tables);
}

template <class Visit>
void GroupSolver::forSweptIslands(const GroupTask& task, const Visit& visit) {
    for (int member = 0; member < sizeOf(members); ++member) {
        IslandEffort& effort = task.efforts[members[member]];
        if (effort.constraints() > 0) visit(SweptIsland{task.context, layout_, packed_.arrays(), member, effort});
    }
}

bool GroupSolver::guessNewContacts(const GroupTask& task, const Pass& pass, const sweep::Settings& settings) {
    const Vec3 gravityGain = pass.h * task.context.problem().gravity;
    if (task.prior == nullptr || !prior_.findNewContacts(packed_, task.efforts[members[0]].scale, gravityGain))
        return false;
    if (task.params.priorAudit) prior_.sweepWithout(packed_, task.device, settings);
    prior_.guess(packed_, *task.prior);
    return true;
}

double GroupSolver::solveExactly(const GroupTask& task, const Pass& pass, const SweptIsland& island) {
    const ExactIsland::Outcome outcome = ExactIsland(island, pass).solve(task.params, task.tap);
    island.effort.newtonSteps += outcome.iterations;
    island.effort.unsolved |= !(outcome.residual <= task.params.exactTolerance);
    newtonCurve_.insert(newtonCurve_.end(), outcome.curve.begin(), outcome.curve.end());
    return outcome.residual;
}

bool GroupSolver::finishIslands(const GroupTask& task, const Pass& pass, Substep substep) {
    bool stepped = false;
    forSweptIslands(task, [&](const SweptIsland& island) {
        const int stepsBefore = island.effort.newtonSteps;
        double residual = newton_.finishVelocities(island, task.params, pass.h);
        newtonCurve_.assign(newton_.residuals().begin(), newton_.residuals().end());
        if (task.params.solver == SolverKind::Exact) residual = solveExactly(task, pass, island);
        if (substep.first() && task.tap != nullptr && task.tap->takeIsland) {
            task.tap->takeIsland(ExactIsland(island, pass).release());
        }
        if (substep.first() || residual > island.effort.residual) log_.noteWorst(island.member, newtonCurve_);
        island.effort.residual = std::max(island.effort.residual, residual);
        stepped |= island.effort.newtonSteps > stepsBefore;
    });
    return stepped;
}

void GroupSolver::solveVelocities(const GroupTask& task, const Pass& pass, Substep substep) {
    if (task.params.solver != SolverKind::Baseline) {
        forSweptIslands(task, [&](const SweptIsland& island) { evenOutSlidingLoads(island, pass.h); });
    }
    packed_.pack(task.context, layout_, pass);
    clock_.lap(Stage::Setup);
    sweep::Settings settings = velocitySettings(task.params, substep.count);
    if (std::ranges::all_of(members,
                            [&](int island) { return task.efforts[island].goesStraightToNewton(task.params); })) {
        settings.sweeps = 1;
    }
    const auto runSweeps = [&] {
        const std::span<const float> errors = packed_.sweepOn(task.device, settings);
        if (std::exchange(settings.started, false)) prior_.noteSweeps(errors);
        log_.addSweeps(errors, sizeOf(errors) >= settings.sweeps);
    };
    log_.beginSubstep();
    settings.started = substep.first() && guessNewContacts(task, pass, settings);
    runSweeps();
    if (pass.followArcs && refineTreeArcs(task.context, layout_, packed_, pass.h) > kArcShare * task.params.tolerance) {
        packed_.repackLinks(task.context, layout_, pass);
        runSweeps();
    }
    clock_.lap(Stage::Sweeps);
    if (finishIslands(task, pass, substep) && pass.approximation) {
        // Newton knows only the round cone. Its answer stands where contacts stick well inside the other shape.
        runSweeps();
        forSweptIslands(task, [&](const SweptIsland& island) {
            island.effort.residual = std::max(island.effort.residual, island.residual());
        });
    }
    clock_.lap(task.params.solver == SolverKind::Baseline ? Stage::Sweeps : Stage::Newton);

    const Problem& problem = task.context.problem();
    packed_.unpackForces(problem, layout_, pass, substep);
    if (substep.first()) prior_.review(problem, layout_, packed_, task.efforts, members, pass.h);
    if (newton_.storeForecasts()) packed_.unpackGuesses(problem, layout_, pass.h);
    clock_.lap(Stage::Setup);
}

void GroupSolver::advance(const GroupTask& shared) {
    clock_ = {};
    impactLoss_ = resistanceLoss_ = 0;
    SolveContext context = shared.context;  // With its own time.
    const double scale = shared.efforts[members[0]].scale;
    const Params params = scaledBy(scale, context.problem().dt, shared.params);
    const GroupTask task{context, params, shared.device, shared.efforts, shared.prior, shared.tap};
    const bool optimizer = task.params.solver != SolverKind::Baseline;  // The exact solver builds on it.
    const int substeps = task.efforts[members[0]].substeps;
    const Pass pass = velocityPass(params, context.problem(), substeps, scale);

    log_.beginStep(sizeOf(members), params.solver == SolverKind::Exact
                                        ? params.exactTolerance
                                        : std::max(params.tolerance, params.newtonThreshold));
    prior_.begin();
    clearJointLoads(context.problem(), layout_);
    markFlyingBodies(context, layout_, pass.bounce);
    impacts_.findBouncyRuns(context.problem(), layout_);
    for (int substep = 0; substep < substeps; ++substep) {
        resetTravel(context, layout_);
        factorTrees(context, layout_);
        impactLoss_ += impacts_.resolve(context, layout_, packed_, pass);
        accelerate(context, layout_, pass.h);
        if (optimizer) mechanisms_.stiffen(context.bodies, pass.h);
        clock_.lap(Stage::Integration);
        if (packed_.arrays().constraintCount > 0) solveVelocities(task, pass, {substep, substeps});
        markSlidingBodies(context, layout_, pass.h);
        if (optimizer) mechanisms_.measureDrag(context, packed_, pass.h);
        integrate(context, layout_, packed_, pass);
        context.bodies.elapsed = (substep + 1) * pass.h;
        resistanceLoss_ += packed_.bookLinks(context, layout_, pass.h, 1.0 / substeps);
        if (optimizer) mechanisms_.repay(context.bodies);
    }
    clock_.lap(Stage::Integration);
}

bool GroupSolver::needsProjection(const SolveContext& context, const Pass& pass, double slack) const {
    const auto overlaps = [&](const ContactRun& run) {
        return std::ranges::any_of(context.problem().contacts.subspan(run.first, run.count),
                                   [&](const Contact& contact) { return contact.gap < -slack; });
    };
    const auto linkIsOut = [&](const Layout::Link& link) {
        if (link.source.kind == LinkSource::Kind::TreeContact)
            return context.problem().contacts[link.source.index].gap < -slack;
        if (link.source.kind != LinkSource::Kind::BlockContact)
            return passesLimit(context, link.source, pass, kLimitSlack / 2);
        return context.problem().blockContacts[link.source.index].gap < -slack;
    };
    return std::ranges::any_of(layout_.runs, overlaps) || std::ranges::any_of(layout_.links, linkIsOut);
}

void GroupSolver::project(const GroupTask& shared) {
    const Params params = scaledBy(shared.efforts[members[0]].scale, shared.context.problem().dt, shared.params);
    const GroupTask task{shared.context, params, shared.device, shared.efforts};
    const Pass pass = projectionPass(task.params);
    if (!needsProjection(task.context, pass, task.params.deadBand)) return;
    factorTrees(task.context, layout_);
    packed_.pack(task.context, layout_, pass);
    packed_.sweepOn(task.device, optimizerSettings(task.params, task.params.projectionSweeps));
    forSweptIslands(task, [&](const SweptIsland& island) { newton_.finishProjection(island, task.params); });
    integrate(task.context, layout_, packed_, pass);
}

}  // namespace jostle
