#pragma once

#include "gpu/kernels/kernel.h"

namespace jostle::gpu {

JOSTLE_KERNEL BodyIndex hubOf(const World& world, BodyIndex a, BodyIndex b) {
    if (!world.moves(a) || !world.moves(b)) return world.ownerOf(a, b);
    const auto degreeOf = [&](BodyIndex body) { return world.current.starts[body + 1] - world.current.starts[body]; };
    return hubIsSecond(degreeOf(a), degreeOf(b), world.problem.inertias[a].mass, world.problem.inertias[b].mass) ? b
                                                                                                                 : a;
}

/// Calls take(cluster) for each that forms round the body. Up to kMaxPairContacts points of a pair stay together.
template <class Take>
JOSTLE_KERNEL void formClusters(const World& world, BodyIndex hub, const Take& take) {
    const ContactList& list = world.current;
    const int most =
        world.params.solver == SolverKind::Baseline ? 1 : smaller(world.params.clusterSize, sweep::kMaxClusterSize);
    Cluster cluster{hub};
    for (int i = list.starts[hub]; i < list.starts[hub + 1]; ++i) {
        const Run run = list.runs[i];
        if (hubOf(world, list.contacts[run.first].a, list.contacts[run.first].b) != hub) continue;
        for (int k = 0; k < run.count; ++k) {
            if (k % kMaxPairContacts == 0 && cluster.size > 0 &&
                cluster.size + smaller(kMaxPairContacts, run.count - k) > most) {
                take(cluster);
                cluster.size = 0;
            }
            cluster.contacts[cluster.size++] = run.first + k;
        }
    }
    if (cluster.size > 0) take(cluster);
}

JOSTLE_KERNEL std::span<LinkSource> ownedLinksOf(const World& world, BodyIndex body) {
    const std::span<const int> starts = world.layout.linkStarts;
    return world.layout.links.subspan(starts[body], starts[body + 1] - starts[body]);
}

}  // namespace jostle::gpu
