// As engine/solver/joints/mechanisms.h, for all the mechanisms at once.
#pragma once

#include "gpu/kernels/substep.h"

namespace jostle::gpu {

JOSTLE_KERNEL bool stiffens(const World& world) {
    return world.params.solver != SolverKind::Baseline && !world.fixtures.members.empty();
}

/// Calls work(member, island) for those that take part.
template <class Work>
JOSTLE_KERNEL void forMembers(const World& world, Team& team, const Work& work) {
    if (!stiffens(world)) return;
    team.each(sizeOf(world.fixtures.members), [&](int member) {
        const Island& island = world.islandAt(world.fixtures.members[member].body);
        if (takesPart(world, island)) work(member, island);
    });
}

/// Leaves the sum of each mechanism's termOf(member, island) at the place of its first member.
template <class TermOf>
JOSTLE_KERNEL void sumByMechanism(const World& world, Team& team, const TermOf& termOf) {
    const std::span<const Member> members = world.fixtures.members;
    team.each(sizeOf(members), [&](int member) {
        const Island& island = world.islandAt(members[member].body);
        world.solve.mechanismSums[member] = takesPart(world, island) ? termOf(member, island) : MechanismSums{};
    });
    sumRanges(team, world.solve.mechanismSums, sizeOf(members), world.fixtures.largestMechanism,
              [&](int member) { return Run{members[member].begin, members[member].end - members[member].begin}; });
}

JOSTLE_KERNEL void stiffenMechanisms(const World& world, Team& team) {
    if (!stiffens(world)) return;
    const Problem& problem = world.problem;
    const std::span<const Member> members = world.fixtures.members;
    sumByMechanism(world, team, [&](int index, const Island& island) {
        const Member& member = members[index];
        const double h = problem.dt / island.substeps;
        Vec3 added;
        for (const Lever& lever : world.fixtures.levers.subspan(member.firstLever, member.leverCount)) {
            added += h * h * norm(problem.jointStates[lever.joint].guesses[0]) * lever.perForce;
        }
        MemberState& state = world.solve.members[index];
        state.addedMoments = unresolvedPart(added, problem.inertias[member.body].moments);
        return MechanismSums{state.weight() * problem.velocities[member.body].angular, state.weight()};
    });
    forMembers(world, team, [&](int index, const Island& island) {
        const MechanismSums& spins = world.solve.mechanismSums[members[index].begin];
        world.solve.members[index].apply(bodiesIn(world, island), members[index].body, spins.vector, spins.first);
    });
}

JOSTLE_KERNEL void repayMechanisms(const World& world, Team& team) {
    if (!stiffens(world)) return;
    const Problem& problem = world.problem;
    const std::span<const Member> members = world.fixtures.members;
    const std::span<MemberState> states = world.solve.members;
    sumByMechanism(world, team, [&](int index, const Island& /*island*/) {
        const double mass = problem.inertias[members[index].body].mass;
        return MechanismSums{mass * problem.velocities[members[index].body].linear, mass};
    });
    forMembers(world, team, [&](int index, const Island& /*island*/) {
        const Member& member = members[index];
        const MechanismSums& momentum = world.solve.mechanismSums[member.begin];
        const Vec3 anchors = member.anchor == kWorld ? Vec3{} : problem.velocities[member.anchor].linear;
        states[index].drift = member.anchored ? anchors : momentum.vector / momentum.first;
    });
    sumByMechanism(world, team, [&](int index, const Island& island) {
        return MechanismSums{
            {}, states[index].lostEnergy, unstiffen(bodiesIn(world, island), members[index].body, states[index].drift)};
    });
    forMembers(world, team, [&](int index, const Island& /*island*/) {
        const MechanismSums& energies = world.solve.mechanismSums[members[index].begin];
        repayBody(problem.velocities[members[index].body], states[index].drift, energies.first, energies.second);
    });
}

}  // namespace jostle::gpu
