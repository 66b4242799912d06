#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/solver/cluster_rules.h"
#include "engine/solver/islands.h"
#include "engine/solver/sweep/packed.h"

namespace jostle {

/// Where the constraints of a group of islands go in the packed arrays: their clusters, colours, batches and lanes.
/// It depends on who touches whom and on the masses, never on poses or on the number of threads.
class Layout {
public:
    /// An island's share of each list; it ends where the next island's begins.
    struct IslandStart {
        int node = 0, segment = 0, cluster = 0, run = 0, link = 0;
    };

    struct Cluster {
        int hub = 0;    ///< The body that all its contacts touch.
        int label = 0;  ///< For display: the hub and which of its clusters this is.
        int firstRun = 0, runCount = 0, size = 0;
        int firstContact = 0;  ///< Counted cluster after cluster.
        int color = 0;
        int batch = 0, lane = 0;
    };

    struct Link {
        LinkSource source;
        int color = 0;
        int place = 0;  ///< In the packed arrays.
    };

    /// Per-node tables, shared by all groups. Each group writes only its own nodes' entries.
    struct NodeTables {
        std::vector<int> segment;  ///< A node's first; 0 if it does not move.
        std::vector<int> place;    ///< In its group's `nodes`.
    };

    void build(const Problem& problem, const Islands& islands, std::span<const int> members, int clusterSize,
               NodeTables& tables);

    [[nodiscard]] std::span<const ContactRun> runsOf(const Cluster& cluster) const {
        return std::span(runs).subspan(cluster.firstRun, cluster.runCount);
    }

    std::vector<IslandStart> starts;  ///< One for each member, and one for the end.
    std::vector<int> nodes;
    std::vector<int> trees;        ///< Those of the nodes that stand for one.
    std::vector<ContactRun> runs;  ///< Cluster after cluster.
    std::vector<Cluster> clusters;
    std::vector<Link> links;
    std::vector<sweep::Color> colors;
    std::vector<int> laneClusters;  ///< kLanes for each batch: the cluster in that lane, or -1.
    int contactCount = 0;

private:
    struct Hub {
        int run;    ///< In the islands' list.
        int place;  ///< In `nodes`.
    };

    void listNodes(const Problem& problem, const Islands& islands, std::span<const int> members, NodeTables& tables);
    void dealRuns(const Problem& problem, const Islands& islands, std::span<const int> members,
                  const NodeTables& tables);
    void formClusters(int clusterSize);
    int takeColor(std::span<const int> touched, const NodeTables& tables);
    void colorConstraints(const NodeTables& tables);
    void fillBatches();
    void placeLinks();

    std::vector<int> degree_;
    std::vector<Hub> hubs_;
    std::vector<UsedColors> used_;
    Buckets buckets_;
};

/// How many runs of six velocities a node has; none if it does not move.
inline int segmentsOf(const Problem& problem, int node) {
    if (!problem.moves(node)) return 0;
    if (const Tree* tree = problem.treeOf(node)) return std::max(1, (tree->dofCount + 5) / 6);
    const Block* block = problem.blockAt(node);
    return block != nullptr ? static_cast<int>(block->velocity.size() + 5) / 6 : 1;
}

}  // namespace jostle
