// Who touches whom, the islands that follow from that, and what each is like.
#include "engine/solver/body_steps.h"
#include "engine/solver/effort_rules.h"
#include "engine/solver/strike.h"
#include "gpu/kernels/clusters.h"

namespace jostle::gpu {
namespace {

/// Calls work(run, a, b) for each pair among the contacts.
template <class Work>
JOSTLE_KERNEL void forListedPairs(const World& world, Team& team, const Work& work) {
    const std::span<const Contact> contacts = world.current.contacts.first(world.books->counts.contacts);
    team.each(sizeOf(contacts), [&](int first) {
        const BodyIndex a = contacts[first].a, b = contacts[first].b;
        const auto inPair = [&](int i) {
            return i >= 0 && i < sizeOf(contacts) && contacts[i].a == a && contacts[i].b == b;
        };
        if (inPair(first - 1)) return;
        int end = first + 1;
        while (inPair(end)) ++end;
        work(Run{first, end - first}, a, b);
    });
}

/// Whether it is closing, and could touch within the step.
JOSTLE_KERNEL bool mayStrike(const World& world, const Contact& contact) {
    const Problem& problem = world.problem;
    const auto velocityOf = [&](BodyIndex body, const Vec3& anchor) {
        return pointVelocity(problem.velocities[body], rotate(problem.poses[body].orientation, anchor));
    };
    const double closing = dot(cast<double>(contact.normal),
                               velocityOf(contact.a, contact.anchorA) - velocityOf(contact.b, contact.anchorB));
    const double fall = contact.force == Vec3f{} ? norm(problem.gravity) * problem.dt : 0;
    return closing > 0.01 * kLeastScale * world.params.bounceThreshold && contact.gap < (closing + fall) * problem.dt;
}

JOSTLE_KERNEL void describePairs(const World& world, BodyIndex body, IslandSums& sums) {
    const Problem& problem = world.problem;
    double massAround = 0;
    forPairsOf(world.current, body, [&](std::span<const Contact> points) {
        const BodyIndex other = points[0].a + points[0].b - body;
        massAround += problem.inertias[other].mass;
        if (world.ownerOf(points[0].a, points[0].b) != body) return;
        sums.constraints += sizeOf(points);
        sums.load += loadOf(problem, points);
        const bool bouncy = isBouncy(points[0]), loaded = isLoaded(points);
        if ((bouncy || !loaded) && anyOf(points, [&](const Contact& contact) { return mayStrike(world, contact); })) {
            sums.flags |= bouncy ? Island::MayBounce : Island::MayStrike;
        }
        if (!bouncy && loaded && world.moves(other)) sums.flags |= Island::HasSupports;
        for (const Contact& contact : points) sums.deepest = larger<double>(sums.deepest, -contact.gap);
    });
    if (isLopsided(problem.inertias[body].mass, massAround)) sums.flags |= Island::Lopsided;
}

JOSTLE_KERNEL void describeLinks(const World& world, BodyIndex body, IslandSums& sums) {
    for (const LinkSource& link : ownedLinksOf(world, body)) {
        ++sums.constraints;
        if (!link.isJoint() || link.part != 0) continue;
        const Joint& joint = world.problem.joints[link.index];
        sums.reach += 2 * link.lever;
        sums.fastestTurn2 = larger(sums.fastestTurn2, fastestTurn2(world.problem, joint));
        sums.flags |= Island::HasJoints | (link.islandHasLoop ? Island::HasLoop : 0U);
    }
}

JOSTLE_KERNEL IslandSums describeBody(const World& world, BodyIndex body) {
    const Inertia& inertia = world.problem.inertias[body];
    const Traits& traits = world.fixtures.traits[body];
    const NodeMemory& memory = world.memory[body];
    const auto when = [](bool holds, unsigned flag) { return holds ? flag : 0U; };
    IslandSums sums{inertia.mass, 1 / inertia.radiusOfGyration()};
    sums.lastSubsteps = memory.substeps;
    sums.flags = when(traits.inTree, Island::HasTree) | when(traits.person, Island::HasPeople) |
                 when(memory.stiff, Island::WasStiff) | when(!memory.settled, Island::Unsettled) |
                 when(memory.followed, Island::Followed) | when(world.handover.places[body] < 0, Island::WasOnDevice);
    describePairs(world, body, sums);
    describeLinks(world, body, sums);
    return sums;
}

JOSTLE_KERNEL void describeIsland(const World& world, const IslandSums& sums, Island& island) {
    const Params& params = world.params;
    const double dt = world.problem.dt, bodies = island.end - island.begin;
    island.constraints = sums.constraints;
    island.flags = sums.flags;
    island.mass = static_cast<float>(sums.mass);
    island.reach = static_cast<float>(sums.reach);
    island.scale = static_cast<float>(scaleFor(bodies / sums.inverseSizes));
    island.strays = static_cast<int>(sums.deepest > island.scale * params.deadBand);
    if (sums.deepest > kDeepOverlap) island.flags |= Island::Sunk;
    island.supported = island.sweeps = 0;
    island.residual = 0;
    island.substeps = params.substeps;
    if (params.solver != SolverKind::Baseline && island.has(Island::HasJoints)) {
        island.substeps =
            larger(island.substeps, substepsForTurn(std::sqrt(sums.fastestTurn2) * dt, params.jointSubsteps));
    }
    island.rescue = island.has(Island::HasJoints | Island::Lopsided)
                        ? params.rescueSubsteps
                        : substepsForLoad(sums.load / bodies * square(dt), sums.lastSubsteps, params.rescueSubsteps);
}

}  // namespace

JOSTLE_PROGRAM void run<Program::CountRuns>(const World& world, Team& team) {
    const std::span<int> tally = world.sortables.tally;
    team.each(world.bodyCount(), [&](int body) { tally[body] = 0; });
    forListedPairs(world, team, [&](Run /*run*/, BodyIndex a, BodyIndex b) {
        if (world.moves(a)) addTo(tally[a], 1);
        if (world.moves(b)) addTo(tally[b], 1);
    });
}

JOSTLE_PROGRAM void run<Program::ListRuns>(const World& world, Team& team) {
    const ContactList& list = world.current;
    const std::span<int> next = world.sortables.tally;
    const int count = world.sortables.offsets[world.bodyCount()];
    once(team, [&] { world.books->counts.runs = count; });
    if (haltsFor(world, team, Halt::Layout, count, list.runs.size())) return;
    team.each(world.bodyCount() + 1, [&](int body) { list.starts[body] = next[body] = world.sortables.offsets[body]; });
    forListedPairs(world, team, [&](Run run, BodyIndex a, BodyIndex b) {
        if (world.moves(a)) list.runs[addTo(next[a], 1)] = run;
        if (world.moves(b)) list.runs[addTo(next[b], 1)] = run;
    });
    team.each(world.bodyCount(), [&](int body) {
        const auto sumOf = [&](const Run& run) { return list.contacts[run.first].a + list.contacts[run.first].b; };
        sortBy(list.runs.subspan(list.starts[body], list.starts[body + 1] - list.starts[body]),
               [&](const Run& a, const Run& b) { return sumOf(a) < sumOf(b); });
    });
}

JOSTLE_PROGRAM void run<Program::JoinIslands>(const World& world, Team& team) {
    const std::span<int> parents = world.layoutScratch.parents;
    const auto joinMoving = [&](BodyIndex a, BodyIndex b) {
        if (world.moves(a) && world.moves(b)) join(parents, a, b);
    };
    team.each(world.bodyCount(), [&](int body) { parents[body] = body; });
    forListedPairs(world, team, [&](Run /*run*/, BodyIndex a, BodyIndex b) { joinMoving(a, b); });
    team.each(sizeOf(world.fixtures.ties),
              [&](int i) { joinMoving(world.fixtures.ties[i].a, world.fixtures.ties[i].b); });
    team.each(world.bodyCount(), [&](int body) {
        world.islandOf[body] = world.moves(body) ? rootOf(parents, body) : -1;
        world.sortables.keys[body] = world.moves(body) ? world.islandOf[body] : world.bodyCount();
        world.sortables.items[body] = body;
        int clusters = 0;
        formClusters(world, body, [&](const Cluster& /*cluster*/) { ++clusters; });
        world.sortables.tally[body] = clusters;
    });
}

JOSTLE_PROGRAM void run<Program::DescribeIslands>(const World& world, Team& team) {
    const std::span<IslandSums> sums = world.layoutScratch.sums;
    team.each(world.bodyCount(), [&](int place) {
        if (const BodyIndex body = world.islandOrder[place]; world.moves(body)) sums[place] = describeBody(world, body);
    });
    sumByIsland(world, team, sums);
    forIslands(world, team, [&](Island& island) { describeIsland(world, sums[island.begin], island); });
}

}  // namespace jostle::gpu
