#include "engine/solver/newton/minimum_degree.h"

#include <algorithm>
#include <cmath>

#include "engine/base/parallel.h"

namespace jostle::newton {

/// A node with very many neighbours, such as a tray, would be scanned for each of them. It goes last instead.
void MinimumDegree::start(std::span<const Edge> edges, int count) {
    neighbours_.fill(count, [&](auto add) {
        for (const auto& [a, b] : edges) {
            add(a, b);
            add(b, a);
        }
    });
    nodes_.assign(count, {});
    absorbed_.assign(count, {});
    merged_.assign(count, {});
    firstOfDegree_.assign(count + 1, -1);
    lists_.clear();
    pivots_.clear();
    crowded_.clear();
    least_ = stamp_ = 0;
    const double crowd = 10 * std::sqrt(count);
    for (int i = 0; i < count; ++i) {
        Node& node = nodes_[i];
        node.first = sizeOf(lists_);
        node.mark = ++stamp_;
        for (const int other : neighbours_[i]) {
            if (std::exchange(nodes_[other].mark, stamp_) != stamp_) lists_.push_back(other);
        }
        node.degree = node.length = sizeOf(lists_) - node.first;
        if (node.degree > crowd) {
            node.weight = 0;
            crowded_.push_back(i);
        } else {
            enter(i);
        }
    }
    left_ = count - sizeOf(crowded_);
}

void MinimumDegree::enter(int node) {
    Node& entered = nodes_[node];
    entered.before = -1;
    entered.after = std::exchange(firstOfDegree_[entered.degree], node);
    if (entered.after >= 0) nodes_[entered.after].before = node;
    least_ = std::min(least_, entered.degree);
}

void MinimumDegree::leave(int node) {
    const Node& left = nodes_[node];
    (left.before >= 0 ? nodes_[left.before].after : firstOfDegree_[left.degree]) = left.after;
    if (left.after >= 0) nodes_[left.after].before = left.before;
}

/// Lists and marks the pivot's neighbours. It absorbs the elements that it is in.
void MinimumDegree::gatherFront(int pivot) {
    front_.clear();
    ++stamp_;
    const auto add = [&](std::span<const int> list) {
        for (const int node : list) {
            if (nodes_[node].weight == 0 || std::exchange(nodes_[node].mark, stamp_) == stamp_) continue;
            front_.push_back(node);
            leave(node);
        }
    };
    const std::span<const int> list = listOf(nodes_[pivot]);
    for (const int element : list.first(nodes_[pivot].elements)) {
        if (nodes_[element].degree == 0) continue;
        add(listOf(nodes_[element]));
        absorb(pivot, element);
    }
    add(list.subspan(nodes_[pivot].elements));
}

void MinimumDegree::absorb(int pivot, int element) {
    nodes_[element].degree = 0;
    absorbed_[element].sibling = std::exchange(absorbed_[pivot].firstChild, element);
    absorbed_[element].isRoot = false;
}

void MinimumDegree::merge(int into, int node) {
    nodes_[node].weight = 0;
    merged_[node].sibling = std::exchange(merged_[into].firstChild, node);
}

void MinimumDegree::measureElements() {
    for (const int index : front_) {
        const Node& node = nodes_[index];
        for (const int other : listOf(node).first(node.elements)) {
            Node& element = nodes_[other];
            if (std::exchange(element.mark, stamp_) != stamp_) element.outside = element.degree;
            element.outside -= node.weight;
        }
    }
}

/// Leaves in a front node's list what the pivot's element does not stand for, and then adds that element. There is
/// room for it, as the node has lost the pivot or one of its elements. Returns the weight that was left, or a bound.
int MinimumDegree::pruneList(int index, int pivot) {
    Node& node = nodes_[index];
    const std::span<int> list = listOf(node);
    int kept = 0, outside = 0;
    unsigned hash = 0;
    const auto keep = [&](int other, int weight) {
        list[kept++] = other;
        outside = std::min(outside + weight, left_);
        hash += other;
    };
    for (const int element : list.first(node.elements)) {
        if (nodes_[element].degree == 0) continue;
        if (nodes_[element].outside > 0) {
            keep(element, nodes_[element].outside);
        } else {
            absorb(pivot, element);
        }
    }
    const int elements = kept;
    for (const int other : list.subspan(node.elements)) {
        if (nodes_[other].weight > 0 && nodes_[other].mark != stamp_) keep(other, nodes_[other].weight);
    }
    list[kept] = list[elements];
    list[elements] = pivot;
    node.elements = elements + 1;
    node.length = kept + 1;
    if (outside > 0) hashes_.emplace_back(hash, index);
    return outside;
}

void MinimumDegree::mergeTwins() {
    std::ranges::sort(hashes_);
    for (int i = 0; i + 1 < sizeOf(hashes_); ++i) {
        Node& node = nodes_[hashes_[i].second];
        if (node.weight == 0 || hashes_[i + 1].first != hashes_[i].first) continue;
        ++stamp_;
        for (const int other : listOf(node)) nodes_[other].mark = stamp_;
        for (int j = i + 1; j < sizeOf(hashes_) && hashes_[j].first == hashes_[i].first; ++j) {
            const Node& twin = nodes_[hashes_[j].second];
            if (twin.weight == 0 || twin.length != node.length ||
                !std::ranges::all_of(listOf(twin), [&](int other) { return nodes_[other].mark == stamp_; })) {
                continue;
            }
            node.weight += twin.weight;
            merge(hashes_[i].second, hashes_[j].second);
        }
    }
}

/// Returns how many nodes have gone with it. The others of its front are left in its element.
int MinimumDegree::eliminate(int pivot) {
    leave(pivot);
    pivots_.push_back(pivot);
    int gone = std::exchange(nodes_[pivot].weight, 0), frontWeight = 0;
    gatherFront(pivot);
    measureElements();
    hashes_.clear();
    for (const int index : front_) {
        Node& node = nodes_[index];
        node.degree = std::min(node.degree, pruneList(index, pivot));
        (node.length > 1 ? frontWeight : gone) += node.weight;
        if (node.length == 1) merge(pivot, index);
    }
    mergeTwins();
    left_ -= gone;

    Node& element = nodes_[pivot];
    element.first = sizeOf(lists_);
    element.degree = frontWeight;
    for (const int index : front_) {
        Node& node = nodes_[index];
        if (node.weight == 0) continue;
        node.degree = std::min(node.degree + frontWeight, left_) - node.weight;
        enter(index);
        lists_.push_back(index);
    }
    element.length = sizeOf(lists_) - element.first;
    return gone;
}

/// Each subtree's rows follow each other, so that a factorisation finds them in the cache.
void MinimumDegree::number(std::span<int> rowOf) {
    int row = sizeOf(rowOf);
    for (const int node : crowded_) rowOf[node] = --row;
    const auto pushChildren = [](const std::vector<Kin>& tree, int parent, std::vector<int>& stack) {
        for (int child = tree[parent].firstChild; child >= 0; child = tree[child].sibling) stack.push_back(child);
    };
    std::erase_if(pivots_, [&](int pivot) { return !absorbed_[pivot].isRoot; });
    while (!pivots_.empty()) {
        front_.assign(1, pivots_.back());
        pivots_.pop_back();
        pushChildren(absorbed_, front_[0], pivots_);
        for (int i = 0; i < sizeOf(front_); ++i) pushChildren(merged_, front_[i], front_);
        row -= sizeOf(front_);
        for (int i = 0; i < sizeOf(front_); ++i) rowOf[front_[i]] = row + i;
    }
}

MinimumDegree::Cost MinimumDegree::order(std::span<const Edge> edges, std::span<int> rowOf) {
    start(edges, sizeOf(rowOf));
    Cost cost;
    const auto addRows = [&](int count, int beyond) {
        for (int size = beyond + 1; size <= beyond + count; ++size) {
            cost.blocks += size;
            cost.products += size * (size + 1.0) / 2;
        }
    };
    while (left_ > 0) {
        while (firstOfDegree_[least_] < 0) ++least_;
        const int pivot = firstOfDegree_[least_], gone = eliminate(pivot);
        addRows(gone, nodes_[pivot].degree + sizeOf(crowded_));
    }
    addRows(sizeOf(crowded_), 0);
    number(rowOf);
    return cost;
}

}  // namespace jostle::newton
