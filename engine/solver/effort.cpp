#include "engine/solver/effort.h"

#include <algorithm>
#include <cmath>

#include "engine/base/parallel.h"
#include "engine/base/tune.h"

namespace jostle {
namespace {

constexpr double kWorkPerConstraint = 40;  ///< Of one Newton step, beside its factorisation.
constexpr double kUsualNewtonSteps = 15;

// An island may owe so much for each of its nodes, and pays so much back in each step. The stiff islands also share a
// fixed amount, with which a small scene can have Newton at every step.
constexpr double kLimitPerNode = 2e4, kSharedLimit = 1e6;
constexpr double kIncomePerNode = 30, kSharedIncome = 8e4;

/// A remembered price fades, so that an island which has become simpler is looked at again.
constexpr double kPriceKept = 0.98;

constexpr int kMostJointSubsteps = 128;

/// A force F on a lever r resists the body's turning like a spring of F r per radian, and a substep must be short
/// beside that spring's period. Returns the square of its angular frequency.
double leverFrequency2(const Inertia& inertia, const Vec3& lever_B, double force) {
    const double length2 = squaredNorm(lever_B);
    if (inertia.mass == 0 || length2 == 0) return 0;
    const Vec3 inverse{1 / inertia.moments.x, 1 / inertia.moments.y, 1 / inertia.moments.z};
    const double acrossLever =
        (inverse.x + inverse.y + inverse.z - dot(lever_B, scaled(inverse, lever_B)) / length2) / 2;
    return force * std::sqrt(length2) * acrossLever;
}

int jointSubsteps(const Problem& problem, const Islands& islands, int island) {
    double fastest2 = 0;
    for (const int index : islands.linksOf(island)) {
        const LinkSource& link = islands.link(index);
        if (!link.isJoint) continue;
        const BallJoint& joint = problem.joints[link.index];
        const double force = norm(problem.jointForces[link.index]);
        if (joint.a != kWorld)
            fastest2 = std::max(fastest2, leverFrequency2(problem.inertias[joint.a], joint.anchorA, force));
        if (joint.b != kWorld)
            fastest2 = std::max(fastest2, leverFrequency2(problem.inertias[joint.b], joint.anchorB, force));
    }
    return static_cast<int>(
        std::min<double>(std::ceil(TUNE(cfl, 2) * std::sqrt(fastest2) * problem.dt), kMostJointSubsteps));
}

IslandEffort describe(const Problem& problem, const Islands& islands, int island, std::span<const NodeMemory> memory) {
    IslandEffort effort;
    for (const int run : islands.runsOf(island)) effort.constraints += islands.run(run).count;
    effort.hasCones = effort.constraints > 0;
    for (const int link : islands.linksOf(island)) effort.hasCones |= !islands.link(link).isJoint;
    effort.constraints += sizeOf(islands.linksOf(island));
    for (const int node : islands.nodesOf(island)) {
        if (problem.blockAt(node) == nullptr) effort.mass += problem.inertias[node].mass;
        effort.wasStiff |= memory[node].stiff;
        effort.debt += memory[node].debt;
        effort.price += kPriceKept * memory[node].price;
    }
    return effort;
}

}  // namespace

void planEffort(const Problem& problem, const Islands& islands, const Params& params,
                std::span<const NodeMemory> memory, std::vector<IslandEffort>& efforts) {
    efforts.resize(islands.count());
    forEach(islands.count(), 2048, [&](int island) { efforts[island] = describe(problem, islands, island, memory); });
    const auto sharers =
        static_cast<double>(std::max<std::ptrdiff_t>(1, std::ranges::count_if(efforts, &IslandEffort::wasStiff)));
    for (int island = 0; island < islands.count(); ++island) {
        IslandEffort& effort = efforts[island];
        effort.substeps = params.substeps;
        if (params.solver == SolverKind::Baseline) continue;

        const int nodes = sizeOf(islands.nodesOf(island));
        effort.limit = params.newtonBudget * (TUNE(limit, kLimitPerNode) * nodes + kSharedLimit / sharers);
        effort.debt = std::max(
            0.0, effort.debt - params.newtonBudget * (TUNE(income, kIncomePerNode) * nodes + kSharedIncome / sharers));
        effort.starved = effort.wasStiff && params.newtonSteps > 0 && !effort.canPay();
        effort.substeps = std::max(
            {params.substeps, jointSubsteps(problem, islands, island), effort.starved ? params.rescueSubsteps : 1});
    }
}

double analysisWork(const newton::FactorPattern& pattern, const IslandEffort& effort) {
    return pattern.blockCount() + 2 * effort.constraints;
}

double newtonStepWork(const newton::FactorPattern& pattern, const IslandEffort& effort) {
    return pattern.products() + kWorkPerConstraint * effort.constraints;
}

double newtonPrice(const newton::FactorPattern& pattern, const IslandEffort& effort) {
    return (effort.hasCones ? kUsualNewtonSteps : 1) * newtonStepWork(pattern, effort);
}

void remember(const IslandEffort& effort, std::span<const int> nodes, std::span<NodeMemory> memory) {
    const double share = 1.0 / sizeOf(nodes);
    for (const int node : nodes)
        memory[node] = {static_cast<float>(share * effort.debt), static_cast<float>(share * effort.price),
                        effort.stiff};
}

}  // namespace jostle
