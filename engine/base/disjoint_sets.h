#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

namespace jostle {

/// Union-find. A set's root is its smallest element, whatever the order of the joins.
class DisjointSets {
public:
    void reset(int count) {
        parent_.resize(count);
        std::iota(parent_.begin(), parent_.end(), 0);
    }

    int rootOf(int element) {
        while (parent_[element] != element) element = parent_[element] = parent_[parent_[element]];
        return element;
    }

    void join(int a, int b) {
        const int rootA = rootOf(a), rootB = rootOf(b);
        parent_[std::max(rootA, rootB)] = std::min(rootA, rootB);
    }

private:
    std::vector<int> parent_;
};

}  // namespace jostle
