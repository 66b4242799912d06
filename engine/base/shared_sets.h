// Union-find that threads may share without locks. Each element's parent is never greater than itself, so a set's root
// is its smallest element, whatever the order of the joins.
#pragma once

#include <algorithm>
#include <atomic>
#include <span>

namespace jostle {

inline int sharedRootOf(std::span<int> parents, int element) {
    const auto parentOf = [&](int child) { return std::atomic_ref(parents[child]).load(std::memory_order_relaxed); };
    for (int parent = parentOf(element); parent != element; parent = parentOf(element)) {
        // Only a root gains a new parent in a join, and any ancestor will do for the others.
        const int grandparent = parentOf(parent);
        if (grandparent != parent) std::atomic_ref(parents[element]).store(grandparent, std::memory_order_relaxed);
        element = grandparent;
    }
    return element;
}

inline void joinShared(std::span<int> parents, int a, int b) {
    while (true) {
        a = sharedRootOf(parents, a);
        b = sharedRootOf(parents, b);
        int later = std::max(a, b);
        if (a == b || std::atomic_ref(parents[later]).compare_exchange_strong(later, std::min(a, b))) return;
    }
}

}  // namespace jostle
