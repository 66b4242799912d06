#include "engine/solver/effort.h"

#include <algorithm>
#include <cmath>

#include "engine/base/parallel_sum.h"
#include "engine/math/scalar.h"

namespace jostle {
namespace {

constexpr double kWorkPerConstraint = 30;  ///< Of one Newton step, beside its factorisation.
constexpr double kUsualNewtonSteps = 15, kUsualStepsWithoutCones = 3;

// What an island pays back in each step: about a third of what its contacts cost anyway, and as much as its links do.
// The stiff islands also share a fixed income, with which a small scene can have Newton at every step.
constexpr double kIncomePerContact = 10, kIncomePerLink = 1000, kSharedIncome = 4e4;

/// A moving island needs a new answer at every step, so one solve may cost only this many steps' income,
/// with the shared part counted whole.
constexpr double kStepsOfIncomeMoving = 8;
/// No one step may spend more than this many such solves, which bounds the worst step. Only an island that stands still
/// or is lopsided may go beyond: half a solve would leave it shaking or let it fall.
constexpr double kSolvesPerStep = 2;
/// Sweeps hold a resting island's answer for seconds, which is worth a far dearer solve. It is also the limit of debt.
constexpr double kStepsOfIncomeResting = 250;
/// Root mean square speed, about the island's mean, under which it counts as resting [m/s].
constexpr double kRestingSpeed = 0.01;
/// A dear interior-point solve is for an island that stands still. In one that is settling, it converges too slowly.
constexpr double kStillSpeed = 1e-4;

/// An error that comes with less motion than this is from gaps closing, which a steadying step would only hold up.
constexpr double kLeastSpeedPerError = 2;

/// A remembered price fades, so that an island which has become simpler is looked at again.
constexpr double kPriceKept = 0.995;

constexpr double kMostVibration = 0.5;  ///< Of a tree in one substep [rad]. The leapfrog is unstable from 2.

int jointSubsteps(const Problem& problem, const Islands& islands, int island, int least) {
    double fastest2 = -1;
    for (const int index : islands.linksOf(island)) {
        const LinkSource& link = islands.link(index);
        if (link.isJoint() && link.part == 0)
            fastest2 = std::max(fastest2, fastestTurn2(problem, problem.joints[link.index]));
    }
    for (const int node : problem.forest != nullptr ? islands.nodesOf(island) : std::span<const int>()) {
        if (problem.inTree(node)) fastest2 = std::max(fastest2, squaredNorm(problem.velocities[node].angular));
    }
    return fastest2 < 0 ? 1 : substepsForTurn(std::sqrt(fastest2) * problem.dt, least);
}

int rescueSubsteps(const Problem& problem, const Islands& islands, int island, const IslandEffort& effort, int most) {
    if (effort.links > 0 || effort.lopsided) return most;
    const std::span<const int> runs = islands.runsOf(island);
    const double acceleration = sumOver(sizeOf(runs), 2048, [&](int i) {
        const ContactRun& run = islands.run(runs[i]);
        return loadOf(problem, problem.contacts.subspan(run.first, run.count));
    });
    const double pressed = acceleration / sizeOf(islands.nodesOf(island)) * square(problem.dt);
    return substepsForLoad(pressed, effort.lastSubsteps, most);
}

double newtonWork(const IslandEffort& effort, double steps, double factorisations) {
    return factorisations * effort.factorWork + steps * kWorkPerConstraint * effort.constraints();
}

/// Without cones, one factorisation mostly serves all the steps.
double priceOf(const IslandEffort& effort, NewtonForm form) {
    if (form == NewtonForm::Steady) return newtonWork(effort, 1, 1);
    if (effort.hasCones) return newtonWork(effort, kUsualNewtonSteps, kUsualNewtonSteps);
    return newtonWork(effort, kUsualStepsWithoutCones, 1);
}

IslandEffort describe(const Problem& problem, const Islands& islands, int island, std::span<const NodeMemory> memory) {
    IslandEffort effort;
    effort.mass = islands.massOf(island);
    effort.scale = scaleFor(islands.bodySizeOf(island));
    effort.contacts = islands.contactsOf(island);
    for (const int index : islands.linksOf(island)) {
        const LinkSource& link = islands.link(index);
        ++(link.kind == LinkSource::Kind::Resistance ? effort.contacts : effort.links);
        effort.joints += static_cast<int>(link.isJointOrRow());
    }
    effort.hasCones = effort.constraints() > effort.joints;
    for (const int node : islands.nodesOf(island)) {
        if (problem.blockAt(node) == nullptr) {
            effort.lopsided |= isLopsided(problem.inertias[node].mass, islands.massAround(node));
        }
        effort.hasTree |= problem.inTree(node);
        effort.wasStiff |= memory[node].stiff;
        effort.debt += memory[node].debt;
        effort.lastSubsteps = std::max(effort.lastSubsteps, memory[node].substeps);
        effort.factorWork += kPriceKept * memory[node].factorWork;
    }

    return effort;
}

bool isDriven(const Problem& problem, int node) {
    return node != kWorld && !problem.moves(node) &&
           (problem.velocities[node].linear != Vec3{} || problem.velocities[node].angular != Vec3{});
}

/// Root mean square, about their mean [m/s]. Infinite for an island with a block, a tree or a driven body, where it
/// says nothing.
double speedSpread(const Problem& problem, const Islands& islands, int island, bool anyDriven) {
    const auto driven = [&](int node) { return isDriven(problem, node); };
    for (const int run : anyDriven ? islands.runsOf(island) : std::span<const int>()) {
        if (driven(islands.run(run).a) || driven(islands.run(run).b)) return HUGE_VAL;
    }
    double jointSpeed2 = 0;  // A mechanism can move while its centres of mass stand still.
    for (const int index : islands.linksOf(island)) {
        const LinkSource& link = islands.link(index);
        if (driven(link.a) || driven(link.b)) return HUGE_VAL;
        if (link.isJoint() && link.part == 0) {
            jointSpeed2 = std::max(jointSpeed2, square(link.lever) * fastestTurn2(problem, problem.joints[link.index]));
        }
    }
    const std::span<const int> nodes = islands.nodesOf(island);
    Vec3 sum;
    double sum2 = 0;
    for (const int node : nodes) {
        if (!problem.isLone(node)) return HUGE_VAL;
        sum += problem.velocities[node].linear;
        sum2 += squaredNorm(problem.velocities[node].linear);
    }
    const double count = sizeOf(nodes);
    return std::sqrt(std::max(jointSpeed2, sum2 / count - squaredNorm(sum / count)));
}

}  // namespace

bool IslandEffort::resting() const { return speed < scale * kRestingSpeed; }

bool IslandEffort::canPayFor(NewtonForm form) const {
    const double price = priceOf(*this, form);
    if (debt + spent + price > limit) return false;
    if (lopsided) return true;
    const bool withinStep = spent + price <= kSolvesPerStep * routinePrice;
    if (form != NewtonForm::Steady) return speed < scale * kStillSpeed || (withinStep && price <= routinePrice);
    // One steadying serves all the substeps, so another must come out of the step's own income.
    return withinStep && (newtonSteps == 0 || spent + price <= routinePrice / kStepsOfIncomeMoving);
}

NewtonForm IslandEffort::formFor(const Params& params, double error) const {
    if (params.solver == SolverKind::Baseline || params.newtonSteps == 0) return NewtonForm::None;
    const auto worthEarly = [&](NewtonForm form) {
        const double scarcity = (debt + spent + priceOf(*this, form)) / limit;
        return canPayFor(form) && error > params.newtonThreshold * std::max(scarcity, kLeastThresholdShare);
    };
    // Joints alone are solved as cheaply as they are steadied. What a tree holds would creep at the sweeps' error.
    if ((!hasCones || hasTree) && worthEarly(NewtonForm::Solve)) return NewtonForm::Solve;
    if (error > params.newtonThreshold && canPayFor(NewtonForm::Solve)) return NewtonForm::Solve;
    if (error > params.newtonThreshold && joints > 0 && debt + spent < limit) return NewtonForm::Joints;
    const bool steadies =
        hasCones && resting() && speed >= kLeastSpeedPerError * error && worthEarly(NewtonForm::Steady);
    return steadies ? NewtonForm::Steady : NewtonForm::None;
}

bool IslandEffort::projectsByNewton(const Params& params, double error) const {
    const double price = priceOf(*this, NewtonForm::Solve);
    // Half the limit is left for the velocities.
    const bool affordable = price <= routinePrice && debt + spent + price <= limit / 2;
    return params.newtonSteps > 0 && affordable && error > std::max(params.deadBand / 2, params.tolerance);
}

bool IslandEffort::goesStraightToNewton(const Params& params) const {
    return constraints() == 0 || (!hasCones && wasStiff && hasWorkToSpare(params));
}

bool IslandEffort::hasWorkToSpare(const Params& params) const {
    const double price = priceOf(*this, NewtonForm::Solve);
    return params.solver != SolverKind::Baseline && params.newtonSteps > 0 && price <= routinePrice &&
           debt + spent + price <= limit / 4;
}

void IslandEffort::follow(double phase) {
    while (substeps < kMostJointSubsteps && phase > substeps * kMostVibration) substeps *= 2;
}

void IslandEffort::chargeAnalysis(const newton::FactorPattern& pattern) {
    spent += pattern.blockCount() + constraints();
    factorWork = pattern.products();
}

void IslandEffort::chargeJoints(const newton::FactorPattern& pattern, int steps, int factorisations) {
    spent += factorisations * pattern.products() + steps * kWorkPerConstraint * joints;
}

void IslandEffort::chargeNewton(int steps, int factorisations, int surcharge) {
    spent += surcharge * newtonWork(*this, steps, factorisations);
}

void IslandEffort::remember(std::span<const int> nodes, std::span<NodeMemory> memory) const {
    const double share = 1.0 / sizeOf(nodes);
    const NodeMemory each{static_cast<float>(share * (debt + spent)), static_cast<float>(share * factorWork), substeps,
                          stiff, !unsettled};
    for (const int node : nodes) memory[node] = each;
}

void IslandEffort::rememberWork(std::span<const int> nodes, std::span<NodeMemory> memory) const {
    if (spent == 0) return;
    for (const int node : nodes) {
        memory[node].debt += static_cast<float>(spent / sizeOf(nodes));
        memory[node].factorWork = static_cast<float>(factorWork / sizeOf(nodes));
    }
}

void planEffort(const Problem& problem, const Islands& islands, const Params& params,
                std::span<const NodeMemory> memory, std::vector<IslandEffort>& efforts) {
    efforts.resize(islands.count());
    forEach(islands.count(), 2048, [&](int island) { efforts[island] = describe(problem, islands, island, memory); });
    const auto busy =
        std::ranges::count_if(efforts, [](const IslandEffort& effort) { return effort.wasStiff || effort.debt > 0; });
    const bool anyDriven = anyIndex(sizeOf(problem.inertias), 8192, [&](int body) { return isDriven(problem, body); });
    const double sharedIncome = kSharedIncome / std::max(1.0, static_cast<double>(busy));
    forEach(islands.count(), 2048, [&](int island) {
        IslandEffort& effort = efforts[island];
        effort.substeps = params.substeps;
        // A tree's Coriolis forces need short steps under either solver.
        if (params.solver != SolverKind::Baseline || effort.hasTree) {
            effort.substeps = std::max(effort.substeps, jointSubsteps(problem, islands, island, params.jointSubsteps));
        }
        if (params.solver == SolverKind::Baseline || effort.constraints() == 0) return;

        const double ownIncome =
            params.newtonBudget * (kIncomePerContact * effort.contacts + kIncomePerLink * effort.links);
        const double income = ownIncome + params.newtonBudget * sharedIncome;
        effort.debt = std::max(0.0, effort.debt - income);
        effort.limit = kStepsOfIncomeResting * ownIncome + 2 * kStepsOfIncomeMoving * (income - ownIncome);
        effort.speed = speedSpread(problem, islands, island, anyDriven);
        effort.routinePrice = kStepsOfIncomeMoving * (ownIncome + params.newtonBudget * kSharedIncome);
        effort.starved = params.solver == SolverKind::Optimizer && effort.wasStiff && params.newtonSteps > 0 &&
                         !effort.canPayFor(NewtonForm::Solve);
        if (!effort.starved) return;
        const int rescue = rescueSubsteps(problem, islands, island, effort, params.rescueSubsteps);
        effort.substeps = std::max(effort.substeps, rescue);
    });
}

}  // namespace jostle
