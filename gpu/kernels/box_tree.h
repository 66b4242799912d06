// The broad phase's tree. The bodies stand along a Hilbert curve, so any few that follow each other are near each
// other, and the tree needs no links.
#pragma once

#include "gpu/kernels/kernel.h"

namespace jostle::gpu {

JOSTLE_KERNEL LooseBox loosened(const Bounds& bounds) {
    const Vec3 low = bounds.low - 0x1p-23 * absolute(bounds.low), high = bounds.high + 0x1p-23 * absolute(bounds.high);
    return {cast<float>(low), cast<float>(high)};
}

JOSTLE_KERNEL bool overlap(const LooseBox& a, const LooseBox& b) {
    return a.low.x <= b.high.x && b.low.x <= a.high.x && a.low.y <= b.high.y && b.low.y <= a.high.y &&
           a.low.z <= b.high.z && b.low.z <= a.high.z;
}

JOSTLE_KERNEL Collider colliderOf(const World& world, BodyIndex index, const Pose& pose) {
    const Body& body = world.fixtures.bodies[index];
    return makeCollider(body.shape, body.originPose(pose));
}

/// Round the colliders, each grown by reachOf(body) [m].
template <class ReachOf>
JOSTLE_KERNEL void fitTree(const World& world, Team& team, const ReachOf& reachOf) {
    const CollisionScratch& tree = world.collision;
    const LooseBox empty{{HUGE_VALF, HUGE_VALF, HUGE_VALF}, {-HUGE_VALF, -HUGE_VALF, -HUGE_VALF}};
    team.each(world.bodyCount(), [&](int place) {
        const BodyIndex body = world.treeOrder[place];
        const Collider& collider = tree.colliders[body];
        tree.boxes[place] =
            collider.shape.type == ShapeType::Plane ? empty : loosened(grown(boundsOf(collider), reachOf(body)));
    });
    for (int level = 1; level < tree.levels; ++level) {
        const int below = tree.levelStarts[level - 1], first = tree.levelStarts[level];
        team.each(tree.levelStarts[level + 1] - first, [&](int node) {
            LooseBox box = empty;
            for (int i = below + kTreeArity * node; i < smaller(first, below + kTreeArity * (node + 1)); ++i) {
                for (int k = 0; k < 3; ++k) {
                    box.low[k] = smaller(box.low[k], tree.boxes[i].low[k]);
                    box.high[k] = larger(box.high[k], tree.boxes[i].high[k]);
                }
            }
            tree.boxes[first + node] = box;
        });
    }
}

JOSTLE_KERNEL bool mayCollide(const Fixtures& fixtures, BodyPair pair) {
    if (!fixtures.bodies[pair.a].filter.accepts(fixtures.bodies[pair.b].filter)) return false;
    const std::span<const BodyPair> barred = fixtures.barredPairs;
    const int found = firstNotBefore(sizeOf(barred), [&](int i) { return isBefore(barred[i], pair); });
    return found == sizeOf(barred) || isBefore(pair, barred[found]);
}

/// Calls visit(pair) for those that the body at `place` in the tree owns, whose boxes overlap and which may collide.
template <class ReachOf, class Visit>
JOSTLE_KERNEL void forNearPairs(const World& world, int place, const ReachOf& reachOf, const Visit& visit) {
    const CollisionScratch& tree = world.collision;
    const BodyIndex body = world.treeOrder[place];
    if (!world.moves(body)) return;
    const auto offer = [&](BodyIndex other) {
        if ((other > body || !world.moves(other)) && mayCollide(world.fixtures, ordered(body, other)))
            visit(ordered(body, other));
    };
    const LooseBox own = tree.boxes[place];
    for (const BodyIndex plane : world.fixtures.planes) {
        if (reachesPlane({cast<double>(own.low), cast<double>(own.high)}, tree.colliders[plane], reachOf(plane)))
            offer(plane);
    }
    for (int level = tree.levels - 1, node = 0; level < tree.levels;) {
        const int at = tree.levelStarts[level] + node;
        const bool meets = at < tree.levelStarts[level + 1] && overlap(own, tree.boxes[at]);
        if (meets && level > 0) {
            --level;
            node *= kTreeArity;
            continue;
        }
        if (meets) offer(world.treeOrder[node]);
        for (++node; node % kTreeArity == 0; node /= kTreeArity) ++level;
    }
}

JOSTLE_KERNEL Prospect prospectOf(const World& world) {
    const Problem& problem = world.problem;
    return {world.fixtures.bodies,
            problem.poses,
            world.collision.colliders,
            world.collision.travel,
            restMarginOf(world.params.margin, problem.gravity, problem.dt, world.params.continuous),
            problem.dt,
            problem.gravity};
}

JOSTLE_KERNEL std::span<NearPair> ownedPairsOf(const World& world, BodyIndex body) {
    const std::span<const int> starts = world.collision.pairStarts;
    return world.collision.pairs.subspan(starts[body], starts[body + 1] - starts[body]);
}

/// Bodies are collided a second time only if a blow has lengthened the travel of some.
JOSTLE_KERNEL bool isIdleRound(const World& world) { return world.round > 0 && world.books->kicked == 0; }

}  // namespace jostle::gpu
