#include "engine/solver/layout.h"

#include <algorithm>
#include <array>

#include "engine/base/parallel.h"

namespace jostle {
namespace {

using sweep::kLanes;
using sweep::kMaxClusterSize;

constexpr int kRunsPerTask = 4096;

}  // namespace

void Layout::listNodes(const Problem& problem, const Islands& islands, std::span<const int> members,
                       NodeTables& tables) {
    starts.clear();
    nodes.clear();
    trees.clear();
    links.clear();
    int segment = 1;
    for (const int island : members) {
        starts.push_back({sizeOf(nodes), segment, 0, 0, sizeOf(links)});
        for (const int node : islands.nodesOf(island)) {
            const auto enter = [&](int member) {
                tables.place[member] = sizeOf(nodes);
                tables.segment[member] = segment;
            };
            if (const Tree* tree = problem.treeOf(node)) {
                if (node != tree->links[0].body) continue;
                for (const TreeLink& link : tree->links) enter(link.body);
                trees.push_back(node);
            }
            enter(node);
            nodes.push_back(node);
            segment += segmentsOf(problem, node);
        }
        for (const int link : islands.linksOf(island)) links.push_back({islands.link(link)});
    }
    starts.push_back({sizeOf(nodes), segment, 0, 0, sizeOf(links)});
}

/// Each pair goes to one of its bodies. This leaves `runs` in the order of those hubs, and `buckets_` with their
/// counts.
void Layout::dealRuns(const Problem& problem, const Islands& islands, std::span<const int> members,
                      const NodeTables& tables) {
    hubs_.clear();
    degree_.assign(nodes.size(), 0);
    for (const int island : members) {
        for (const int index : islands.runsOf(island)) {
            const ContactRun& run = islands.run(index);
            hubs_.push_back({index, 0});
            if (tables.segment[run.a] != 0) ++degree_[tables.place[run.a]];
            if (tables.segment[run.b] != 0) ++degree_[tables.place[run.b]];
        }
    }
    const auto hubOf = [&](const ContactRun& run) {
        if (tables.segment[run.a] == 0 || tables.segment[run.b] == 0) return tables.segment[run.a] == 0 ? run.b : run.a;
        const int degreeA = degree_[tables.place[run.a]], degreeB = degree_[tables.place[run.b]];
        return hubIsSecond(degreeA, degreeB, problem.inertias[run.a].mass, problem.inertias[run.b].mass) ? run.b
                                                                                                         : run.a;
    };
    forEach(sizeOf(hubs_), kRunsPerTask,
            [&](int i) { hubs_[i].place = tables.place[hubOf(islands.run(hubs_[i].run))]; });
    buckets_.fill(sizeOf(nodes), [&](auto add) {
        for (const Hub& hub : hubs_) add(hub.place, hub.run);
    });
    runs.resize(hubs_.size());
    const int* dealt = buckets_[0].data();
    forEach(sizeOf(runs), kRunsPerTask, [&](int i) { runs[i] = islands.run(dealt[i]); });
}

/// A body's pairs make its clusters.
void Layout::formClusters(int clusterSize) {
    clusters.clear();
    contactCount = 0;
    int next = 0;
    for (int member = 0; member + 1 < sizeOf(starts); ++member) {
        for (int place = starts[member].node; place < starts[member + 1].node; ++place) {
            int label = nodes[place] * kMaxClusterSize;
            for (const int first = next, end = next + sizeOf(buckets_[place]); next < end; ++next) {
                const int count = runs[next].count;
                const bool fits =
                    next > first && clusters.back().size + count <= std::min(clusterSize, kMaxClusterSize);
                if (!fits) clusters.push_back({nodes[place], label++, next, 0, 0, contactCount});
                ++clusters.back().runCount;
                clusters.back().size += count;
                contactCount += count;
            }
        }
        starts[member + 1].cluster = sizeOf(clusters);
        starts[member + 1].run = next;
    }
}

/// The lowest colour that none of the moving nodes among `touched` has yet.
int Layout::takeColor(std::span<const int> touched, const NodeTables& tables) {
    const auto moving = [&](int node) { return node != kWorld && tables.segment[node] != 0; };
    UsedColors all;
    for (const int node : touched) {
        if (moving(node)) all.add(used_[tables.place[node]]);
    }
    const int color = all.lowestFree();
    for (const int node : touched) {
        if (moving(node)) used_[tables.place[node]].add(color);
    }
    if (color >= sizeOf(colors)) colors.resize(color + 1);
    return color;
}

/// A colour's links run after its clusters, so the two kinds are coloured apart.
void Layout::colorConstraints(const NodeTables& tables) {
    colors.clear();
    used_.assign(nodes.size(), {});
    for (Cluster& cluster : clusters) {
        std::array<int, kMaxClusterSize + 1> touched{cluster.hub};
        std::size_t count = 1;
        for (const ContactRun& run : runsOf(cluster)) touched[count++] = run.a == cluster.hub ? run.b : run.a;
        cluster.color = takeColor({touched.data(), count}, tables);
    }
    if (links.empty()) return;
    used_.assign(nodes.size(), {});
    for (Link& link : links) link.color = takeColor(std::array{link.source.a, link.source.b}, tables);
}

/// Within a colour the largest clusters come first, so that those of a batch are alike and few lanes idle.
void Layout::fillBatches() {
    buckets_.fill(sizeOf(colors) * kMaxClusterSize, [&](auto add) {
        for (int i = 0; i < sizeOf(clusters); ++i) add((clusters[i].color + 1) * kMaxClusterSize - clusters[i].size, i);
    });
    laneClusters.clear();
    for (int color = 0; color < sizeOf(colors); ++color) {
        colors[color].firstBatch = sizeOf(laneClusters) / kLanes;
        for (int key = color * kMaxClusterSize; key < (color + 1) * kMaxClusterSize; ++key) {
            for (const int cluster : buckets_[key]) {
                clusters[cluster].batch = sizeOf(laneClusters) / kLanes;
                clusters[cluster].lane = sizeOf(laneClusters) % kLanes;
                laneClusters.push_back(cluster);
            }
        }
        while (laneClusters.size() % kLanes != 0) laneClusters.push_back(-1);
        colors[color].batchCount = sizeOf(laneClusters) / kLanes - colors[color].firstBatch;
    }
}

void Layout::placeLinks() {
    buckets_.fill(sizeOf(colors), [&](auto add) {
        for (int i = 0; i < sizeOf(links); ++i) add(links[i].color, i);
    });
    int place = 0;
    for (int color = 0; color < sizeOf(colors); ++color) {
        colors[color].firstLink = place;
        colors[color].linkCount = sizeOf(buckets_[color]);
        for (const int link : buckets_[color]) links[link].place = place++;
    }
}

void Layout::build(const Problem& problem, const Islands& islands, std::span<const int> members, int clusterSize,
                   NodeTables& tables) {
    listNodes(problem, islands, members, tables);
    dealRuns(problem, islands, members, tables);
    formClusters(clusterSize);
    colorConstraints(tables);
    fillBatches();
    placeLinks();
}

}  // namespace jostle
