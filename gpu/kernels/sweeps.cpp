// The sweeps and their acceleration. Each island has its own search direction, and stops by itself.
#include "gpu/kernels/substep.h"

namespace jostle::gpu {
namespace {

/// Calls step(control, x, before, direction) for every impulse and velocity of the islands that are not done.
template <class Step>
JOSTLE_KERNEL void forUnknowns(const World& world, Team& team, const Step& step) {
    const SolveScratch& scratch = world.solve;
    const int lanes = world.books->counts.batches * sweep::kLanes, links = world.books->counts.links;
    const auto onImpulses = [&](const Island& island, const sweep::Lanes* first, int count, int lane) {
        if (island.control.done) return;
        for (auto i = first - scratch.impulses.data(), end = i + count; i < end; ++i) {
            step(island.control, scratch.impulses[i].lane[lane], scratch.impulsesBefore[i].lane[lane],
                 scratch.impulseDirections[i].lane[lane]);
        }
    };
    team.each(lanes + links + world.bodyCount(), [&](int index) {
        const int link = index - lanes, body = link - links;
        if (link < 0) {
            visitLane(world, index, [&](const Lane& lane, const Island& island) {
                const sweep::Batch& batch = world.layout.batches[lane.batch];
                onImpulses(island, world.arrays.slotImpulses(batch.firstSlot),
                           batch.slotCount * sweep::rowsPerContact(world.arrays.friction), lane.access.first);
            });
        } else if (body < 0) {
            onImpulses(islandOfLink(world, link), world.arrays.linkImpulses(link), 3, link % sweep::kLanes);
        } else if (world.moves(body) && !world.islandAt(body).control.done) {
            const sweep::Control control = world.islandAt(body).control;
            JOSTLE_UNROLL
            for (int k = 0; k < 6; ++k) {
                step(control, scratch.velocities[body + 1].value[k], scratch.velocitiesBefore[body + 1].value[k],
                     scratch.velocityDirections[body + 1].value[k]);
            }
        }
    });
}

/// What the last sweep changed in the body's own clusters and links.
JOSTLE_KERNEL SweepSums changesAt(const World& world, BodyIndex body) {
    SweepSums sums;
    if (!world.moves(body) || world.islandAt(body).control.done) return sums;
    const LayoutArrays& layout = world.layout;
    const auto take = [&](int lane) {
        const sweep::Change& change = world.solve.changes[lane / sweep::kLanes];
        sums += {change.energy.lane[lane % sweep::kLanes], change.error.lane[lane % sweep::kLanes]};
    };
    for (int i = layout.clusterStarts[body]; i < layout.clusterStarts[body + 1]; ++i) take(layout.clusters[i].lane);
    for (int i = layout.linkStarts[body]; i < layout.linkStarts[body + 1]; ++i)
        take(world.arrays.batchCount * sweep::kLanes + i);
    return sums;
}

JOSTLE_KERNEL void conclude(const World& world, int sweep, Island& island) {
    if (island.control.done) return;
    const Params params = paramsOf(world, island);
    const SweepSums& sums = world.solve.sums[island.begin];
    const double meanError = sums.error / island.constraints;
    sweep::concludeSweep(sums.energy, meanError,
                         world.projecting ? optimizerSettings(params, params.projectionSweeps)
                                          : velocitySettings(params, island.substeps),
                         island.control);
    if (!island.control.done) {
        raiseTo(world.books->unfinished, sweep);
        return;
    }
    island.sweeps += island.control.sweeps;
    island.residual = larger(island.residual, static_cast<float>(std::sqrt(meanError)));
}

}  // namespace

JOSTLE_PROGRAM void run<Program::Sweep>(const World& world, Team& team) {
    const sweep::Settings settings = velocitySettings(world.params, 1);
    once(team, [&] { world.books->unfinished = 0; });
    if (settings.accelerate) {
        forUnknowns(world, team, [](const sweep::Control& /*control*/, float& x, float& before, float& direction) {
            before = x;
            direction = 0;
        });
    }
    for (int sweep = 1;; ++sweep) {
        withLaw(world.arrays.friction, [&](auto law) {
            using Law = decltype(law);
            forColors(
                world, team,
                [&](const Lane& lane, const Island& island) {
                    if (island.control.done) return;
                    sweep::solveClusters<Law::value>(lane.access, world.arrays, lane.batch, settings.innerSteps,
                                                     island.control.innerLimit);
                },
                [&](int link, const Island& island) {
                    if (!island.control.done) sweep::solveLink<Law::value>(world.arrays, link);
                });
        });
        team.each(world.bodyCount(),
                  [&](int place) { world.solve.sums[place] = changesAt(world, world.islandOrder[place]); });
        sumByIsland(world, team, world.solve.sums);
        forIslands(world, team, [&](Island& island) { conclude(world, sweep, island); });
        if (world.books->unfinished != sweep) return;  // It stays as it is for several loops.
        if (!settings.accelerate) continue;
        forUnknowns(world, team, [](const sweep::Control& control, float& x, float& before, float& direction) {
            sweep::extrapolate(control, x, before, direction);
        });
    }
}

}  // namespace jostle::gpu
