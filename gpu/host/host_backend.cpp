#include "gpu/host/host_backend.h"

#include <thrust/execution_policy.h>
#include <thrust/scan.h>
#include <thrust/sort.h>

#include <chrono>
#include <cstring>
#include <new>

#include "engine/base/large_array.h"
#include "engine/device.h"
#include "gpu/host/teams.h"
#include "gpu/kernels/team.h"
#include "gpu/kernels/world.h"

namespace jostle::gpu {
namespace {

constexpr std::align_val_t kAlignment{alignof(sweep::Lanes)};

/// Fewer items are not worth another thread.
constexpr int kItemsPerTask = 512;

class ParallelTeam final : public HostTeam {
    void share(int count, Range range, const void* context) override {
        forChunks(count, kItemsPerTask, [&](int begin, int end) { range(context, begin, end); });
    }
};

class HostBackend final : public Backend {
public:
    explicit HostBackend(HostOptions options) : options_(std::move(options)) {}

    void* allocate(Place /*place*/, std::size_t bytes) override {
        void* memory = ::operator new(bytes, kAlignment, std::nothrow);
        if (memory == nullptr) throw DeviceError("the emulated GPU is out of memory");
        adviseHugePages(memory, bytes);  // As a card has.
        if (shuffles()) std::memset(memory, 0xa5, bytes);
        return memory;
    }

    void release(Place /*place*/, void* memory) noexcept override {
        if (queue_.empty()) {
            ::operator delete(memory, kAlignment);
        } else {
            released_.emplace_back(memory);
        }
    }

    void upload(void* device, const void* host, std::size_t bytes) override {
        queue([=] { std::memcpy(device, host, bytes); });
    }

    void download(void* host, const void* device, std::size_t bytes) override {
        queue([=] { std::memcpy(host, device, bytes); });
    }

    void launch(Program program, const World& world, int /*width*/) override {
        queue([this, program, world] {
            ParallelTeam team;
            switch (options_.order) {
                case HostOptions::Order::Parallel: runProgram(program, world, team); break;
                case HostOptions::Order::Shuffled: runShuffled(program, world, options_.seed); break;
                case HostOptions::Order::Lockstep: runInLockstep(program, world); break;
            }
            if (options_.watch && world.books->halt == Halt::None) options_.watch(program, world);
        });
    }

    /// Unsigned, because the tally is rubbish while the programs halt.
    void scan(const Sortables& arrays, int count) override {
        const auto* from = reinterpret_cast<const unsigned*>(arrays.tally.first(count).data());
        auto* to = reinterpret_cast<unsigned*>(arrays.offsets.first(count).data());
        queue([=] { thrust::exclusive_scan(thrust::device, from, from + count, to); });
    }

    void sort(const Sortables& arrays, int count, int bits) override {
        queue([=] {
            std::ranges::transform(arrays.keys.first(count), arrays.sortedKeys.begin(),
                                   [=](Key key) { return key % (Key{1} << static_cast<unsigned>(bits)); });
            std::ranges::copy(arrays.items.first(count), arrays.sortedItems.begin());
            thrust::stable_sort_by_key(thrust::device, arrays.sortedKeys.data(), arrays.sortedKeys.data() + count,
                                       arrays.sortedItems.data());
        });
    }

    /// Thrust finds its own here. This is about what a card's sort asks for, so that the totals compare.
    std::size_t temporaryBytes(int count) override { return count * (sizeof(Key) + sizeof(int)); }

    void startClock() override {
        queue([this] {
            times_ = {};
            marked_ = Clock::now();
        });
    }

    void mark(std::size_t stage) override {
        queue([this, stage] {
            const Clock::time_point before = std::exchange(marked_, Clock::now());
            times_[stage] += std::chrono::duration<double, std::milli>(marked_ - before).count();
        });
    }

    void wait() override {
        for (const std::function<void()>& work : std::exchange(queue_, {})) work();
        released_.clear();
    }

    Times times() override { return times_; }
    [[nodiscard]] bool sharesScratch() const override { return !shuffles(); }

private:
    using Clock = std::chrono::steady_clock;

    struct Release {
        void operator()(void* memory) const { ::operator delete(memory, kAlignment); }
    };

    [[nodiscard]] bool shuffles() const { return options_.order == HostOptions::Order::Shuffled; }

    template <class Work>
    void queue(const Work& work) {
        if (shuffles()) {
            queue_.emplace_back(work);
        } else {
            work();
        }
    }

    HostOptions options_;
    std::vector<std::function<void()>> queue_;
    std::vector<std::unique_ptr<void, Release>> released_;
    Clock::time_point marked_;
    Times times_{};
};

}  // namespace

std::unique_ptr<Backend> makeHostBackend(const HostOptions& options) { return std::make_unique<HostBackend>(options); }

}  // namespace jostle::gpu
