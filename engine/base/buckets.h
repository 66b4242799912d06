#pragma once

#include <cstddef>
#include <numeric>
#include <span>
#include <vector>

namespace jostle {

/// Integers grouped by a small key, in the order in which they came: a counting sort that keeps its memory.
class Buckets {
public:
    /// visit(add) must call add(key, item) for every item. It is called twice, and must do the same both times.
    template <class Visit>
    void fill(int keys, const Visit& visit) {
        start_.assign(keys + 2, 0);
        visit([&](int key, int /*item*/) { ++start_[key + 2]; });
        std::partial_sum(start_.begin(), start_.end(), start_.begin());
        items_.resize(start_.back());
        visit([&](int key, int item) { items_[start_[key + 1]++] = item; });
    }

    std::span<const int> operator[](int key) const {
        return {items_.data() + start_[key], static_cast<std::size_t>(start_[key + 1] - start_[key])};
    }

private:
    std::vector<int> start_, items_;
};

}  // namespace jostle
