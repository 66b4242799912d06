// Chooses the islands that the CPU will solve in the coming step, and lists them for it.
#include "gpu/kernels/kernel.h"

namespace jostle::gpu {
namespace {

JOSTLE_KERNEL bool mayUseNewton(const World& world, const Island& island) {
    return world.params.solver == SolverKind::Optimizer && world.params.newtonSteps > 0 && island.constraints > 0;
}

/// Island::Urgent, Island::Early or neither. People are steered on the device, so they stay there.
JOSTLE_KERNEL unsigned needOf(const World& world, const Island& island) {
    if (island.has(Island::HasTree | Island::HasPeople) || island.weight() > world.handover.mostWeight) return 0;
    const bool subtleBounce = island.has(Island::MayBounce) &&
                              (world.fixtures.hasLaws || island.has(Island::HasJoints | Island::HasSupports));
    if (subtleBounce || island.has(Island::Followed)) return Island::Urgent;
    if (!mayUseNewton(world, island)) return 0;
    // Every substep is several launches, however few the bodies that take it.
    if (island.has(Island::WasStiff | Island::Lopsided) ||
        island.substeps > larger(world.params.rescueSubsteps, world.params.substeps))
        return Island::Urgent;
    if (island.has(Island::MayStrike) && island.has(Island::HasJoints)) return Island::Urgent;
    const bool shaken = island.end - island.begin > 1 && island.has(Island::MayStrike | Island::Sunk);
    return shaken || island.has(Island::Unsettled) ? Island::Early : 0U;
}

JOSTLE_KERNEL void placeIsland(const World& world, BodyIndex root) {
    Island& island = world.islands[root];
    const int weight = world.sortables.tally[root];
    if (island.has(Island::HasTree) ||
        (weight > 0 && world.sortables.offsets[root] + weight <= world.handover.budget)) {
        island.flags |= Island::OnCpu;
        return;
    }
    if (mayUseNewton(world, island) && island.has(Island::WasStiff)) {
        island.flags |= Island::Starved;
        island.substeps = larger(island.substeps, island.rescue);
    }
    raiseTo(world.books->nextSubsteps, island.substeps);
}

JOSTLE_KERNEL bool leaves(const World& world, BodyIndex body) {
    return world.moves(body) && world.islandAt(body).has(Island::OnCpu);
}

JOSTLE_KERNEL void listLeaving(const World& world, BodyIndex body) {
    const Handover& handover = world.handover;
    Counts& counts = world.books->counts;
    if (const int place = addTo(counts.leavingBodies, 1); place < sizeOf(handover.leavingBodies))
        handover.leavingBodies[place] = {body, world.memory[body]};
    forPairsOf(world.current, body, [&](std::span<const Contact> points) {
        if (world.ownerOf(points[0].a, points[0].b) != body) return;
        const int first = addTo(counts.leavingContacts, sizeOf(points));
        if (first + sizeOf(points) > sizeOf(handover.leavingContacts)) return;
        for (int i = 0; i < sizeOf(points); ++i) handover.leavingContacts[first + i] = points[i];
        if (world.fixtures.resists)
            handover.leavingResistances[first] =
                world.current.resistances[points.data() - world.current.contacts.data()];
    });
}

}  // namespace

JOSTLE_PROGRAM void run<Program::WeighHandover>(const World& world, Team& team) {
    Books& books = *world.books;
    once(team, [&] {
        books.wantedWeight = books.nextSubsteps = books.counts.leavingBodies = books.counts.leavingContacts =
            books.counts.leavingJoints = 0;
    });
    forIslands(world, team, [&](Island& island) {
        const unsigned need = needOf(world, island);
        island.flags |= need;
        if (need != 0 && peek(books.wantedWeight) <= world.handover.budget) addTo(books.wantedWeight, island.weight());
    });
    const unsigned served =
        books.wantedWeight <= world.handover.budget ? Island::Urgent | Island::Early : Island::Urgent;
    team.each(world.bodyCount(), [&](int body) {
        world.sortables.tally[body] =
            world.islandOf[body] == body && world.islands[body].has(served) ? world.islands[body].weight() : 0;
    });
}

JOSTLE_PROGRAM void run<Program::HandOver>(const World& world, Team& team) {
    const Handover& handover = world.handover;
    Counts& counts = world.books->counts;
    team.each(world.bodyCount(), [&](int body) {
        if (world.islandOf[body] == body) placeIsland(world, body);
    });
    team.each(world.bodyCount(), [&](int body) {
        if (leaves(world, body) || (!world.moves(body) && world.memory[body].followed && handover.budget > 0))
            listLeaving(world, body);
    });
    team.each(sizeOf(world.problem.joints), [&](int index) {
        const Joint& joint = world.problem.joints[index];
        if (!leaves(world, world.ownerOf(joint.a, joint.b))) return;
        if (const int place = addTo(counts.leavingJoints, 1); place < sizeOf(handover.leavingJoints))
            handover.leavingJoints[place] = index;
    });
    if (haltsFor(world, team, Halt::Leaving, counts.leavingBodies, handover.leavingBodies.size()) ||
        haltsFor(world, team, Halt::Leaving, counts.leavingContacts, handover.leavingContacts.size())) {
        return;
    }
    haltsFor(world, team, Halt::Leaving, counts.leavingJoints, handover.leavingJoints.size());
}

}  // namespace jostle::gpu
