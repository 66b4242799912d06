// What the programs of a substep, or of the projection, share. Each island has its own substeps and scale.
#pragma once

#include "engine/solver/effort_rules.h"
#include "engine/solver/passes.h"
#include "gpu/kernels/clusters.h"

namespace jostle::gpu {

/// Whether the island has a part in the present substep or projection. The CPU has projected those that it solved.
JOSTLE_KERNEL bool takesPart(const World& world, const Island& island) {
    if (!world.projecting) return !island.has(Island::OnCpu) && world.round < island.substeps;
    return island.strays != 0 && island.has(Island::WasOnDevice) && !island.has(Island::HasTree);
}

JOSTLE_KERNEL bool takesPart(const World& world, BodyIndex body) {
    return world.moves(body) && takesPart(world, world.islandAt(body));
}

JOSTLE_KERNEL Params paramsOf(const World& world, const Island& island) {
    return scaledBy(island.scale, world.problem.dt, world.params);
}

JOSTLE_KERNEL Pass passOf(const World& world, const Island& island) {
    const Params params = paramsOf(world, island);
    return world.projecting ? projectionPass(params)
                            : velocityPass(params, world.problem, island.substeps, island.scale);
}

/// At the start of the island's substep, or of a later one.
JOSTLE_KERNEL Bodies bodiesIn(const World& world, const Island& island, int later = 0) {
    return {world.problem, world.solve.motions,
            world.projecting ? 0 : (world.round + later) * (world.problem.dt / island.substeps)};
}

JOSTLE_KERNEL SolveContext contextOf(const World& world, const Island& island, int later = 0) {
    return {bodiesIn(world, island, later), {}, {}, {world.fixtures.segments, {}}};
}

/// What the impulses do to a body.
JOSTLE_KERNEL Twist changeOf(const World& world, BodyIndex body) {
    const sweep::Six<float>& change = world.solve.velocities[world.fixtures.segments[body]].value;
    return unscaled(world.solve.motions[body], cast<double>(change.linear), cast<double>(change.angular));
}

/// One cluster's place in the packed arrays.
struct Lane {
    int batch;
    sweep::ScalarLanes access;

    JOSTLE_KERNEL explicit Lane(int index) : batch(index / sweep::kLanes), access{index % sweep::kLanes} {}

    [[nodiscard]] JOSTLE_KERNEL const Cluster& cluster(const World& world) const {
        return world.layout.clusters[world.layout.laneClusters[batch * sweep::kLanes + access.first]];
    }
};

/// Calls onCluster(lane, island) unless the lane is empty.
template <class OnCluster>
JOSTLE_KERNEL void visitLane(const World& world, int index, const OnCluster& onCluster) {
    const Lane lane(index);
    const int segment = world.layout.batches[lane.batch].hub.lane[lane.access.first];
    if (segment != 0) onCluster(lane, world.islandAt(segment - 1));
}

JOSTLE_KERNEL Island& islandOfLink(const World& world, int link) {
    return world.islandAt(world.ownerOf(world.layout.links[link].a, world.layout.links[link].b));
}

JOSTLE_KERNEL LinkSource sourceOf(const World& world, int link, const Island& island) {
    LinkSource source = world.layout.links[link];
    source.islandMass = island.mass;
    source.islandReach = island.reach;
    source.islandHasLoop = island.has(Island::HasLoop);
    return source;
}

/// For all clusters at once.
template <class OnCluster>
JOSTLE_KERNEL void forClusters(const World& world, Team& team, const OnCluster& onCluster) {
    team.each(world.books->counts.batches * sweep::kLanes, [&](int index) { visitLane(world, index, onCluster); });
}

/// Colour after colour, so that each may write to its bodies. onLink() takes the link's index and its island.
template <class OnCluster, class OnLink>
JOSTLE_KERNEL void forColors(const World& world, Team& team, const OnCluster& onCluster, const OnLink& onLink) {
    for (const sweep::Color& color : world.layout.colors.first(world.books->counts.colors)) {
        const int lanes = color.batchCount * sweep::kLanes;
        team.each(lanes + color.linkCount, [&](int i) {
            if (i < lanes) {
                visitLane(world, color.firstBatch * sweep::kLanes + i, onCluster);
            } else {
                const int link = world.layout.linkOrder[color.firstLink + i - lanes];
                onLink(link, islandOfLink(world, link));
            }
        });
    }
}

/// Calls action(law), with the law as a std::integral_constant.
template <class Action>
JOSTLE_KERNEL void withLaw(sweep::Friction friction, const Action& action) {
    using sweep::Friction;
    switch (friction) {
        case Friction::None: action(std::integral_constant<Friction, Friction::None>()); break;
        case Friction::Cone: action(std::integral_constant<Friction, Friction::Cone>()); break;
        case Friction::TwoAxis: action(std::integral_constant<Friction, Friction::TwoAxis>()); break;
        case Friction::Polygon: action(std::integral_constant<Friction, Friction::Polygon>()); break;
    }
}

}  // namespace jostle::gpu
