#include "engine/solver/integration.h"

#include <algorithm>
#include <cmath>

#include "engine/base/hot.h"
#include "engine/base/parallel.h"
#include "engine/solver/block_contacts.h"
#include "engine/solver/body_steps.h"

namespace jostle {
namespace {

constexpr int kNodesPerTask = 1024, kTreesPerTask = 8;

void markIsland(const SolveContext& context, const Layout& layout, int member, const BounceThreshold& threshold) {
    const Problem& problem = context.problem();
    const std::span<Motion> motions = context.bodies.motions;
    const Layout::IslandStart &begin = layout.starts[member], &end = layout.starts[member + 1];
    const auto mark = [&](int node, bool flying) {
        if (problem.moves(node) && problem.isLone(node)) motions[node].flying = flying;
    };
    for (int place = begin.node; place < end.node; ++place) mark(layout.nodes[place], true);
    bool linked = false;
    for (int i = begin.link; i < end.link; ++i) {
        if (layout.links[i].source.kind == LinkSource::Kind::Resistance) continue;
        linked = true;
        mark(layout.links[i].source.a, false);
        mark(layout.links[i].source.b, false);
    }

    const std::span<const ContactRun> runs = std::span(layout.runs).subspan(begin.run, end.run - begin.run);
    const auto touch = [&](const ContactRun& run) {
        return holdOf(context.bodies, problem.contacts.subspan(run.first, run.count), threshold);
    };
    const auto supports = [&](const ContactRun& run) { return isSupport(problem, {run.a, run.b}, touch(run)); };
    if (!linked && std::ranges::none_of(runs, supports)) return;  // Its bodies fall side by side.
    for (const ContactRun& run : runs) {
        if ((motions[run.a].flying || motions[run.b].flying) && touch(run) != Hold::None) {
            mark(run.a, false);
            mark(run.b, false);
        }
    }
}

void integrateBlock(const SolveContext& context, const PackedGroup& packed, const Pass& pass, int node) {
    Block& block = *context.problem().blockAt(node);
    packed.addChange(context, node, pass.isProjection() ? block.displacement : block.velocity);
    if (pass.isProjection()) return;
    for (int i = 0; i < sizeOf(block.velocity); ++i) block.displacement[i] += pass.h * block.velocity[i];
}

void integrateTree(const SolveContext& context, const PackedGroup& packed, const Pass& pass, int node) {
    if (pass.isProjection()) {
        context.treeOf(node)->shift(context.bodies, packed.changesOf(context, node));
    } else {
        context.treeOf(node)->integrate(context.bodies, packed.changesOf(context, node), pass.h);
    }
}

JOSTLE_HOT void accelerateLone(const Bodies& bodies, BodyIndex body, double h) { accelerateBody(bodies, body, h); }

JOSTLE_HOT void integrateLone(const SolveContext& context, const PackedGroup& packed, const Pass& pass,
                              BodyIndex body) {
    integrateBody(context.bodies, pass, body, packed.changeOf(context, body));
}

}  // namespace

void markFlyingBodies(const SolveContext& context, const Layout& layout, const BounceThreshold& threshold) {
    for (int member = 0; member + 1 < sizeOf(layout.starts); ++member) markIsland(context, layout, member, threshold);
}

void markSlidingBodies(const SolveContext& context, const Layout& layout, double h) {
    for (int member = 0; member + 1 < sizeOf(layout.starts); ++member) {
        const Layout::IslandStart &begin = layout.starts[member], &end = layout.starts[member + 1];
        if (end.node - begin.node > 1 || end.run == begin.run || end.link > begin.link) continue;
        const auto runAt = [&](int i) {
            return context.problem().contacts.subspan(layout.runs[begin.run + i].first,
                                                      layout.runs[begin.run + i].count);
        };
        markSliding(context.bodies, layout.nodes[begin.node], end.run - begin.run, runAt, h);
    }
}

void resetTravel(const SolveContext& context, const Layout& layout) {
    forEach(sizeOf(layout.nodes), 4 * kNodesPerTask, [&](int place) {
        const int node = layout.nodes[place];
        if (context.problem().isLone(node)) resetTravel(context.bodies, node);
    });
}

void factorTrees(const SolveContext& context, const Layout& layout) {
    forEach(sizeOf(layout.trees), kTreesPerTask, [&](int tree) { context.treeOf(layout.trees[tree])->factor(); });
}

void accelerate(const SolveContext& context, const Layout& layout, double h) {
    const Problem& problem = context.problem();
    forEach(sizeOf(layout.nodes), kNodesPerTask, [&](int place) {
        const int node = layout.nodes[place];
        if (Block* block = problem.blockAt(node)) {
            const std::span<const double> acceleration = context.scaleOf(node).acceleration();
            for (int i = 0; i < sizeOf(acceleration); ++i) block->velocity[i] += h * acceleration[i];
            return;
        }
        if (TreeBlock* tree = context.treeOf(node)) {
            tree->accelerate(context.bodies, h);
            return;
        }
        accelerateLone(context.bodies, node, h);
    });
}

double refineTreeArcs(const SolveContext& context, const Layout& layout, const PackedGroup& packed, double h) {
    const Problem& problem = context.problem();
    const auto followsArcs = [&](const Layout::Link& link) {
        return !link.source.isJoint() || !problem.isCoordinate(link.source.index);
    };
    if (layout.trees.empty() || std::ranges::none_of(layout.links, followsArcs)) return 0;
    double largest = 0;
    for (const int node : layout.nodes) {
        if (TreeBlock* tree = context.treeOf(node)) {
            largest = std::max(largest, tree->refineArcs(context.bodies, packed.changesOf(context, node), h));
        } else if (problem.isLone(node)) {
            Motion& motion = context.bodies.motions[node];
            motion.spinChange = cast<float>(motion.travel.angular + packed.changeOf(context, node).angular -
                                            problem.velocities[node].angular);
        }
    }
    return largest;
}

void integrate(const SolveContext& context, const Layout& layout, const PackedGroup& packed, const Pass& pass) {
    const auto addPlacesToGaps = [&](double sign) {
        for (const Layout::Link& link : layout.links) {
            if (link.source.kind != LinkSource::Kind::BlockContact) continue;
            addPlacesToGap(context, context.problem().blockContacts[link.source.index], sign);
        }
    };
    addPlacesToGaps(-1);
    forEach(sizeOf(layout.nodes), kNodesPerTask, [&](int place) {
        const int node = layout.nodes[place];
        if (context.problem().isLone(node)) {
            integrateLone(context, packed, pass, node);
        } else {
            (context.problem().inTree(node) ? integrateTree : integrateBlock)(context, packed, pass, node);
        }
    });
    addPlacesToGaps(1);
}

}  // namespace jostle
