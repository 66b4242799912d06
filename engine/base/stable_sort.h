#pragma once

#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>
#include <vector>

namespace jostle {

/// As std::ranges::stable_sort, which would take its buffer from the heap at every call.
template <class Item, class Key>
void sortStably(std::vector<Item>& items, const Key& key) {
    if (std::ranges::is_sorted(items, {}, key)) return;
    thread_local std::vector<Item> unsorted;
    thread_local std::vector<std::size_t> order;
    unsorted = items;
    order.resize(items.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t i) { return std::pair(std::invoke(key, unsorted[i]), i); });
    for (std::size_t i = 0; i < items.size(); ++i) items[i] = unsorted[order[i]];
}

}  // namespace jostle
