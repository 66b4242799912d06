#pragma once

#include <span>
#include <utility>
#include <vector>

#include "engine/base/buckets.h"

namespace jostle::newton {

using Edge = std::pair<int, int>;

/// Orders a graph by approximate minimum degree (Amestoy, Davis and Duff 1996). Unlike a library's, it keeps its
/// memory from one graph to the next, and counts the factor without laying it out.
///
/// An eliminated node becomes an *element*, which stands for the clique of its neighbours. Nodes with the same
/// neighbours merge into one of greater weight.
class MinimumDegree {
public:
    struct Cost {
        double blocks = 0, products = 0;  ///< Exact, or a little high if some node touches very many others.
    };

    /// Edges may repeat. `rowOf` has one entry for each node, and gets its place in the order.
    Cost order(std::span<const Edge> edges, std::span<int> rowOf);

private:
    struct Node {
        int first = 0, length = 0;  ///< In `lists_`. A node lists its elements and then its nodes; an element, nodes.
        int elements = 0;
        int weight = 1;  ///< 0 once it is eliminated or merged.
        int degree = 0;  ///< Of an element: the weight of its nodes, or 0 once another has absorbed it.
        int mark = 0;
        int outside = 0;              ///< Of an element: the part of that weight which is not in the newest one.
        int before = -1, after = -1;  ///< Among the nodes of its degree.
    };

    /// Elements form a tree, each below the one that absorbed it. A node is a leaf of what it merged into.
    struct Kin {
        int firstChild = -1, sibling = -1;
        bool isRoot = true;
    };

    void start(std::span<const Edge> edges, int count);
    void enter(int node);
    void leave(int node);
    void absorb(int pivot, int element);
    void merge(int into, int node);
    void gatherFront(int pivot);
    void measureElements();
    int pruneList(int index, int pivot);
    void mergeTwins();
    int eliminate(int pivot);
    void number(std::span<int> rowOf);

    std::span<int> listOf(const Node& node) { return std::span(lists_).subspan(node.first, node.length); }

    std::vector<Node> nodes_;
    std::vector<Kin> absorbed_, merged_;
    std::vector<int> lists_, firstOfDegree_, front_, pivots_, crowded_;
    std::vector<std::pair<unsigned, int>> hashes_;
    Buckets neighbours_;
    int least_ = 0, left_ = 0, stamp_ = 0;
};

}  // namespace jostle::newton
