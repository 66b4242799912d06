#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "gpu/backend.h"

namespace jostle::gpu {

/// A back end, and the bytes that the buffers hold on its device.
struct Heap {
    Backend& backend;
    std::size_t bytes = 0;
};

/// It only grows, and loses its contents when it does.
template <class Item, Backend::Place Where = Backend::Place::Device>
class Buffer {
public:
    Buffer() = default;
    ~Buffer() { release(); }
    Buffer(const Buffer&) = delete;
    Buffer& operator=(const Buffer&) = delete;
    Buffer(Buffer&& other) noexcept : heap_(other.heap_), items_(std::exchange(other.items_, {})) {}
    Buffer& operator=(Buffer&&) = delete;

    /// Returns the first `count` items.
    std::span<Item> reserve(Heap& heap, std::size_t count) {
        if (count > items_.size()) {
            release();
            heap_ = &heap;
            items_ = {static_cast<Item*>(heap.backend.allocate(Where, count * sizeof(Item))), count};
            if (Where == Backend::Place::Device) heap.bytes += items_.size_bytes();
        }
        return items_.first(count);
    }

    /// Waits for the copy, so `from` may go.
    std::span<Item> assign(Heap& heap, std::span<const Item> from) {
        const std::span<Item> to = reserve(heap, from.size());
        if (to.empty()) return to;
        heap.backend.upload(to.data(), from.data(), from.size_bytes());
        heap.backend.wait();
        return to;
    }

    [[nodiscard]] std::span<Item> all() const { return items_; }

    void release() {
        if (items_.empty()) return;
        if (Where == Backend::Place::Device) heap_->bytes -= items_.size_bytes();
        heap_->backend.release(Where, std::exchange(items_, {}).data());
    }

private:
    Heap* heap_ = nullptr;
    std::span<Item> items_;
};

/// Waits for the copy.
template <class Item>
void fetch(Heap& heap, std::span<Item> device, std::vector<Item>& out) {
    out.resize(device.size());
    if (device.empty()) return;
    heap.backend.download(out.data(), device.data(), device.size_bytes());
    heap.backend.wait();
}

/// An array that crosses in every step, and so has a twin in staging memory.
template <class Item>
class Mirror {
public:
    /// Both twins lose their contents if they grow, which they do to a half more than `count` if it may vary.
    void resize(Heap& heap, std::size_t count, bool varies = false) {
        const std::size_t room =
            varies && count > std::min(onHost_.all().size(), onDevice_.all().size()) ? count + count / 2 : count;
        backend_ = &heap.backend;
        device = host = {};
        device = onDevice_.reserve(heap, room).first(count);
        host = onHost_.reserve(heap, room).first(count);
    }

    /// Queues a copy of `items` to the device.
    void send(Heap& heap, std::span<const Item> items, bool varies = true) {
        resize(heap, items.size(), varies);
        std::copy(items.begin(), items.end(), host.begin());
        if (!host.empty()) backend_->upload(device.data(), host.data(), host.size_bytes());
    }

    /// Queues a copy to the host.
    void receive() {
        if (!host.empty()) backend_->download(host.data(), device.data(), host.size_bytes());
    }

    std::span<Item> host, device;

private:
    Backend* backend_ = nullptr;
    Buffer<Item> onDevice_;
    Buffer<Item, Backend::Place::Staging> onHost_;
};

/// One block for all the arrays that last less than a step. Those that are never needed together lie over each other.
class Scratch {
public:
    /// takeAll() calls take() and rewind(). It is called to measure the arrays, and again to place them.
    template <class TakeAll>
    void lay(Heap& heap, const TakeAll& takeAll) {
        heap_ = &heap;
        for (const bool placing : {false, true}) {
            if (placing && heap.backend.sharesScratch()) block_.reserve(heap, most_);
            placing_ = placing;
            used_ = most_ = taken_ = 0;
            takeAll();
        }
    }

    template <class Item>
    void take(std::span<Item>& array, std::size_t count) {
        constexpr std::size_t kAlignment = 256;
        const std::size_t bytes = count * sizeof(Item), first = used_;
        used_ += (bytes + kAlignment - 1) / kAlignment * kAlignment;
        most_ = std::max(most_, used_);
        if (!placing_) return;
        if (heap_->backend.sharesScratch()) {
            array = {reinterpret_cast<Item*>(block_.all().data() + first), count};
            return;
        }
        if (taken_ == apart_.size()) apart_.emplace_back();
        array = {reinterpret_cast<Item*>(apart_[taken_++].reserve(*heap_, bytes).data()), count};
    }

    [[nodiscard]] std::size_t position() const { return used_; }

    /// The arrays that follow lie over those taken since that position.
    void rewind(std::size_t position) { used_ = position; }

private:
    Heap* heap_ = nullptr;
    Buffer<std::byte> block_;
    std::vector<Buffer<std::byte>> apart_;
    std::size_t used_ = 0, most_ = 0, taken_ = 0;
    bool placing_ = false;
};

}  // namespace jostle::gpu
