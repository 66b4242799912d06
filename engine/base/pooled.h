// Containers for what lives briefly within a step. Their memory goes back to a pool, so a warmed-up step takes none
// from the heap.
#pragma once

#include <functional>
#include <map>
#include <memory_resource>
#include <set>
#include <vector>

namespace jostle {

/// Any thread may use it. It is never destroyed, as threads may outlive the program's statics.
inline std::pmr::memory_resource& stepPool() {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    return *std::pmr::new_delete_resource();  // A sanitizer cannot see into a pool.
#else
    static auto* const pool = new std::pmr::synchronized_pool_resource(std::pmr::pool_options{0, 1U << 20U});
    return *pool;
#endif
}

/// Unlike a plain polymorphic allocator, it stays with the pool when it is made by default or its container is copied.
template <class T>
struct PoolAllocator {
    using value_type = T;  // NOLINT(readability-identifier-naming): the name is the standard's.

    PoolAllocator() = default;
    template <class Other>
    explicit(false) PoolAllocator(const PoolAllocator<Other>& /*other*/) {}

    T* allocate(std::size_t count) { return std::pmr::polymorphic_allocator<T>(&stepPool()).allocate(count); }
    void deallocate(T* items, std::size_t count) {
        std::pmr::polymorphic_allocator<T>(&stepPool()).deallocate(items, count);
    }
    bool operator==(const PoolAllocator&) const = default;
};

template <class T>
using PooledVector = std::vector<T, PoolAllocator<T>>;
template <class T>
using PooledSet = std::set<T, std::less<>, PoolAllocator<T>>;
template <class Key, class Value>
using PooledMap = std::map<Key, Value, std::less<>, PoolAllocator<std::pair<const Key, Value>>>;

}  // namespace jostle
