// Joints and rolling resistances, and the mechanisms that the joints make.
#include "engine/solver/joints/parts.h"
#include "gpu/kernels/mechanisms.h"

namespace jostle::gpu {
namespace {

JOSTLE_KERNEL sweep::ScalarLanes laneOfLink(int link) { return {link % sweep::kLanes}; }

/// What the added inertia and the rods' sideways drag took from a member [J].
JOSTLE_KERNEL double dragLossOf(const World& world, int member, double h) {
    const auto solved = [&](BodyIndex body) {
        Twist velocity = body == kWorld ? Twist{} : world.problem.velocities[body];
        if (world.moves(body)) add(velocity, 1, changeOf(world, body));
        return velocity;
    };
    const BodyIndex body = world.fixtures.members[member].body;
    double loss = world.solve.members[member].dragLoss(world.solve.motions[body], solved(body).angular);
    for (int i = world.layout.linkStarts[body]; i < world.layout.linkStarts[body + 1]; ++i) {
        const LinkSource& link = world.layout.links[i];
        if (link.isJoint() && link.part == 0)
            loss += world.solve.rigidLinks[i].aidLoss(solved(link.a), solved(link.b), h);
    }
    return loss;
}

}  // namespace

JOSTLE_PROGRAM void run<Program::PackLinks>(const World& world, Team& team) {
    team.each(world.books->counts.links, [&](int index) {
        const Island& island = islandOfLink(world, index);
        if (!takesPart(world, island)) return;
        const LinkSource source = sourceOf(world, index, island);
        sweep::Link& link = world.solve.links[index] = {};
        link.firstTerm = 2 * index;
        const std::span<sweep::Term> terms =
            world.solve.terms.subspan(link.firstTerm, world.moves(source.a) && world.moves(source.b) ? 2 : 1);
        RigidLink& rigid = world.solve.rigidLinks[index] = {};
        const Vec3f guess = rigid.pack(contextOf(world, island), source, passOf(world, island), link, terms);
        sweep::storeRows<3>(laneOfLink(index), world.arrays.linkImpulses(index), guess);
    });
}

JOSTLE_PROGRAM void run<Program::UnpackLinks>(const World& world, Team& team) {
    team.each(world.books->counts.links, [&](int index) {
        const Island& island = islandOfLink(world, index);
        if (!takesPart(world, island)) return;
        const Vec3f impulse = sweep::loadRows<3>(laneOfLink(index), world.arrays.linkImpulses(index));
        world.solve.rigidLinks[index].unpack(world.problem, world.layout.links[index], impulse,
                                             world.problem.dt / island.substeps, true);
    });
    forMembers(world, team, [&](int member, const Island& island) {
        world.solve.members[member].lostEnergy = dragLossOf(world, member, world.problem.dt / island.substeps);
    });
}

JOSTLE_PROGRAM void run<Program::BookLinks>(const World& world, Team& team) {
    // All the parts of a joint have one owner, and add to one state.
    team.each(world.bodyCount(), [&](int body) {
        if (ownedLinksOf(world, body).empty() || !takesPart(world, body)) return;
        const Island& island = world.islandAt(body);
        const double h = world.problem.dt / island.substeps;
        for (int i = world.layout.linkStarts[body]; i < world.layout.linkStarts[body + 1]; ++i) {
            world.solve.stepSums[body].resistanceLoss += world.solve.rigidLinks[i].book(
                contextOf(world, island, 1), world.layout.links[i], h, 1.0 / island.substeps);
        }
    });
    repayMechanisms(world, team);
}

}  // namespace jostle::gpu
