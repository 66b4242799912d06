#pragma once

#include "gpu/backend.h"

namespace jostle::gpu {

/// Hands everything on to another back end. A test overrides what it wants to count or to break.
class Relay : public Backend {
public:
    explicit Relay(std::unique_ptr<Backend> next) : next_(std::move(next)) {}

    void* allocate(Place place, std::size_t bytes) override { return next_->allocate(place, bytes); }
    void release(Place place, void* memory) noexcept override { next_->release(place, memory); }
    void upload(void* device, const void* host, std::size_t bytes) override { next_->upload(device, host, bytes); }
    void download(void* host, const void* device, std::size_t bytes) override { next_->download(host, device, bytes); }
    void launch(Program program, const World& world, int width) override { next_->launch(program, world, width); }
    void scan(const Sortables& arrays, int count) override { next_->scan(arrays, count); }
    void sort(const Sortables& arrays, int count, int bits) override { next_->sort(arrays, count, bits); }
    std::size_t temporaryBytes(int count) override { return next_->temporaryBytes(count); }
    void mark(std::size_t stage) override { next_->mark(stage); }
    void startClock() override { next_->startClock(); }
    void wait() override { next_->wait(); }
    Times times() override { return next_->times(); }
    [[nodiscard]] bool sharesScratch() const override { return next_->sharesScratch(); }

private:
    std::unique_ptr<Backend> next_;
};

}  // namespace jostle::gpu
