// The contacts' way into the packed arrays and out again.
#include "engine/solver/contact_packing.h"
#include "engine/solver/sweep/linearize.h"
#include "gpu/kernels/substep.h"

namespace jostle::gpu {
namespace {

template <bool Projection>
JOSTLE_KERNEL void packCluster(const World& world, const Lane& lane, const Island& island) {
    const SolveScratch& scratch = world.solve;
    const Cluster& cluster = lane.cluster(world);
    const Pass pass = passOf(world, island);
    const Bodies bodies = bodiesIn(world, island);
    const ContactReader<Projection> reader(pass);
    const sweep::Scales scales{scratch.firstAxes.data(), scratch.lastAxis.data()};
    sweep::Batch& batch = world.layout.batches[lane.batch];
    const auto hub = sweep::gatherScale(lane.access, scales, batch.hub);
    lane.access.store(batch.hubScale, hub.linear);
    for (int k = 0; k < batch.slotCount; ++k) {
        sweep::Slot& slot = scratch.slots[batch.firstSlot + k];
        sweep::HubContact<float> seen{};
        int other = 0;
        if (k < cluster.size) {
            const Contact& contact = world.current.contacts[cluster.contacts[k]];
            seen = reader.read(bodies, contact, static_cast<int>(contact.b == cluster.hub));
            other = world.fixtures.segments[contact.a + contact.b - cluster.hub];
        }
        slot.other.lane[lane.access.first] = other;
        sweep::linearizeContact<Projection ? 1 : 3>(lane.access, pass.friction, seen, hub,
                                                    sweep::gatherScale(lane.access, scales, slot.other), slot,
                                                    world.arrays.slotImpulses(batch.firstSlot + k));
    }
}

template <sweep::Friction Law>
JOSTLE_KERNEL void unpackCluster(const World& world, const Lane& lane, const Island& island) {
    const sweep::Arrays& arrays = world.arrays;
    const sweep::Batch& batch = arrays.batches[lane.batch];
    const Cluster& cluster = lane.cluster(world);
    const Pass pass = passOf(world, island);
    const ContactWriter writer{world.problem, pass.warmStart, world.round == 0,
                               1.0F / static_cast<float>(island.substeps)};
    const int ordinal = static_cast<int>(&cluster - &world.layout.clusters[world.layout.clusterStarts[cluster.hub]]);
    sweep::Ends<float> ends{lane.access.gather(arrays.velocities, batch.hub), {}, lane.access.load(batch.hubScale), 0};
    for (int k = 0; k < cluster.size; ++k) {
        const int slot = batch.firstSlot + k;
        Contact& contact = world.current.contacts[cluster.contacts[k]];
        const float sign = contact.b == cluster.hub ? -1 : 1;
        const Vec3f impulse =
            sweep::inWorld(lane.access, arrays.slots[slot], sweep::loadRows<3>(lane.access, arrays.slotImpulses(slot)));
        writer.noteForce(contact, sign * static_cast<float>(1 / pass.h) * impulse);
        if (world.round + 1 < island.substeps) continue;
        sweep::takeOther(lane.access, arrays, batch, slot, ends);
        const sweep::Review<float> review =
            sweep::reviewSlot<Law>(lane.access, arrays, slot, ends, pass.leastSlip).review;
        writer.noteReview(contact, {sign * review.slip, review.residual, review.state});
        contact.cluster = cluster.hub * sweep::kMaxClusterSize + ordinal;
    }
}

}  // namespace

JOSTLE_PROGRAM void run<Program::PackContacts>(const World& world, Team& team) {
    const SolveScratch& scratch = world.solve;
    team.each(world.bodyCount() + 1, [&](int segment) {
        const BodyIndex body = segment - 1;
        scratch.velocities[segment] = {};
        if (segment == 0) {
            scratch.firstAxes[0] = scratch.lastAxis[0] = {};
        } else if (takesPart(world, body)) {
            storeScale(scratch.motions[body], scratch.firstAxes[segment], scratch.lastAxis[segment]);
        }
        if (segment == 0 || world.islandOf[body] != body) return;
        Island& island = world.islands[body];
        island.control = {};
        island.control.done = island.constraints == 0 || !takesPart(world, island);
    });
    forClusters(world, team, [&](const Lane& lane, const Island& island) {
        if (island.control.done) return;
        if (world.projecting) {
            packCluster<true>(world, lane, island);
        } else {
            packCluster<false>(world, lane, island);
        }
    });
}

JOSTLE_PROGRAM void run<Program::UnpackContacts>(const World& world, Team& team) {
    withLaw(world.arrays.friction, [&](auto law) {
        if constexpr (law() != sweep::Friction::None) {
            forClusters(world, team, [&](const Lane& lane, const Island& island) {
                if (takesPart(world, island)) unpackCluster<decltype(law)::value>(world, lane, island);
            });
        }
    });
}

}  // namespace jostle::gpu
