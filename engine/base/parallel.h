#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <iterator>
#include <vector>

namespace jostle {

/// Calls task(context, i) for every i below `count`, on the threads of the caller's oneTBB arena.
void runTasks(int count, void (*task)(const void* context, int index), const void* context);

/// Whether that arena has only one. It may choose between two ways to the same result.
bool runsAlone();

constexpr int chunkCount(int count, int chunkSize) { return (count + chunkSize - 1) / chunkSize; }

template <class Container>
constexpr int sizeOf(const Container& container) {
    return static_cast<int>(std::size(container));
}

/// Calls body(begin, end) over [0, count). The chunks are the same on any number of threads.
template <class Body>
void forChunks(int count, int chunkSize, const Body& body) {
    if (count <= chunkSize) {
        if (count > 0) body(0, count);
        return;
    }
    const auto chunk = [&](int index) { body(index * chunkSize, std::min(count, (index + 1) * chunkSize)); };
    runTasks(
        chunkCount(count, chunkSize),
        [](const void* context, int index) { (*static_cast<decltype(&chunk)>(context))(index); }, &chunk);
}

template <class Body>
void forEach(int count, int chunkSize, const Body& body) {
    forChunks(count, chunkSize, [&](int begin, int end) {
        for (int i = begin; i < end; ++i) body(i);
    });
}

/// A parallel map that yields any number of items for each index, and keeps them in index order.
template <class Item>
class Collector {
public:
    /// produce(begin, end, items) appends to `items`, which is empty. What it yields must not depend on the chunks.
    template <class Produce>
    void collect(int count, int chunkSize, std::vector<Item>& out, const Produce& produce) {
        if (count <= chunkSize || runsAlone()) {
            out.clear();
            produce(0, count, out);
            return;
        }
        const int chunks = chunkCount(count, chunkSize);
        if (sizeOf(parts_) < chunks) parts_.resize(chunks);
        forChunks(count, chunkSize, [&](int begin, int end) {
            std::vector<Item>& part = parts_[begin / chunkSize];
            part.clear();
            produce(begin, end, part);
        });
        starts_.assign(1, 0);
        for (int i = 0; i < chunks; ++i) starts_.push_back(starts_.back() + parts_[i].size());
        out.resize(starts_.back());
        forEach(chunks, 4, [&](int i) { std::ranges::copy(parts_[i], out.data() + starts_[i]); });
    }

private:
    std::vector<std::vector<Item>> parts_;
    std::vector<std::size_t> starts_;
};

/// Whether test(i) holds for some i below `count`.
template <class Test>
bool anyIndex(int count, int chunkSize, const Test& test) {
    std::atomic<bool> found = false;
    forChunks(count, chunkSize, [&](int begin, int end) {
        if (found.load(std::memory_order_relaxed)) return;
        while (begin < end && !test(begin)) ++begin;
        if (begin < end) found.store(true, std::memory_order_relaxed);
    });
    return found.load(std::memory_order_relaxed);
}

}  // namespace jostle
