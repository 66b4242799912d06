#include <cuda_runtime.h>

#include <algorithm>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <string>
#include <vector>

#include "gpu/card.h"
#include "gpu/cuda/entries.h"
#include "gpu/kernels/world.h"

namespace jostle::gpu {
namespace {

void check(cudaError_t error) {
    if (error == cudaSuccess) return;
    cudaGetLastError();  // Else CUB would report it again.
    throw DeviceError(std::string("CUDA: ") + cudaGetErrorString(error));
}

class CudaBackend final : public Backend {
public:
    CudaBackend() {
        int multiprocessors = 0;
        check(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
        for (int i = 0; i < kProgramCount; ++i) {
            // A cooperative launch must have all its blocks on the card at once.
            check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&mostBlocks_[i], entries_[i], kThreadsInBlock, 0));
            mostBlocks_[i] *= multiprocessors;
        }
        check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking));
    }

    ~CudaBackend() override {
        cudaStreamSynchronize(stream_);
        for (const Mark& mark : marks_) cudaEventDestroy(mark.event);
        cudaStreamDestroy(stream_);
    }

    void* allocate(Place place, std::size_t bytes) override {
        void* memory = nullptr;
        check(place == Place::Device ? cudaMalloc(&memory, bytes) : cudaMallocHost(&memory, bytes));
        return memory;
    }

    void release(Place place, void* memory) noexcept override {
        cudaStreamSynchronize(stream_);
        if (place == Place::Device) {
            cudaFree(memory);
        } else {
            cudaFreeHost(memory);
        }
    }

    void upload(void* device, const void* host, std::size_t bytes) override {
        check(cudaMemcpyAsync(device, host, bytes, cudaMemcpyHostToDevice, stream_));
    }

    void download(void* host, const void* device, std::size_t bytes) override {
        check(cudaMemcpyAsync(host, device, bytes, cudaMemcpyDeviceToHost, stream_));
    }

    /// Fewer blocks meet sooner, so a small world takes no more than it can fill.
    void launch(Program program, const World& world, int width) override {
        const auto index = static_cast<int>(program);
        const int blocks = std::max(1, std::min(chunkCount(width, kThreadsInBlock), mostBlocks_[index]));
        void* arguments[] = {const_cast<World*>(&world)};
        check(cudaLaunchCooperativeKernel(entries_[index], blocks, kThreadsInBlock, arguments, 0, stream_));
    }

    void scan(const Sortables& arrays, int count) override {
        std::size_t bytes = arrays.temporary.size();
        check(cub::DeviceScan::ExclusiveSum(arrays.temporary.data(), bytes, arrays.tally.data(), arrays.offsets.data(),
                                            count, stream_));
    }

    void sort(const Sortables& arrays, int count, int bits) override {
        if (count == 0) return;
        std::size_t bytes = arrays.temporary.size();
        check(sortWith(arrays.temporary.data(), bytes, arrays, count, bits));
    }

    /// With no memory, CUB only says how much it needs. That does not quite rise with the count, hence the spare.
    std::size_t temporaryBytes(int count) override {
        constexpr std::size_t kSpare = 1U << 16U;
        int* none = nullptr;
        std::size_t toScan = 0, toSort = 0;
        check(cub::DeviceScan::ExclusiveSum(nullptr, toScan, none, none, count, stream_));
        check(sortWith(nullptr, toSort, {}, count, 64));
        return std::max(toScan, toSort) + kSpare;
    }

    void startClock() override {
        used_ = 0;
        mark(0);
    }

    void mark(std::size_t stage) override {
        if (used_ == marks_.size()) {
            cudaEvent_t event = nullptr;
            check(cudaEventCreate(&event));
            marks_.push_back({event, stage});
        }
        marks_[used_].stage = stage;
        check(cudaEventRecord(marks_[used_++].event, stream_));
    }

    void wait() override { check(cudaStreamSynchronize(stream_)); }

    /// The step is taken by now, so a time that cannot be read counts as none.
    Times times() override {
        Times times{};
        for (std::size_t i = 1; i < used_; ++i) {
            float ms = 0;
            if (cudaEventElapsedTime(&ms, marks_[i - 1].event, marks_[i].event) == cudaSuccess)
                times[marks_[i].stage] += ms;
        }
        return times;
    }

private:
    struct Mark {
        cudaEvent_t event;
        std::size_t stage;
    };

    cudaError_t sortWith(void* temporary, std::size_t& bytes, const Sortables& arrays, int count, int bits) const {
        return cub::DeviceRadixSort::SortPairs(temporary, bytes, arrays.keys.data(), arrays.sortedKeys.data(),
                                               arrays.items.data(), arrays.sortedItems.data(), count, 0, bits, stream_);
    }

    Entries entries_ = allEntries();
    std::array<int, kProgramCount> mostBlocks_{};
    cudaStream_t stream_ = nullptr;
    std::vector<Mark> marks_;
    std::size_t used_ = 0;
};

}  // namespace

CardFacts findCardFacts() {
    CardFacts facts{CUDART_VERSION};
    cudaDriverGetVersion(&facts.driverVersion);
    cudaError_t error = cudaGetDeviceCount(&facts.cards);
    if (error == cudaErrorNoDevice || (error == cudaSuccess && facts.cards == 0)) return facts;
    cudaDeviceProp properties{};
    if (error == cudaSuccess) error = cudaGetDeviceProperties(&properties, 0);
    facts.name = properties.name;
    facts.capability = 10 * properties.major + properties.minor;
    facts.cooperative = properties.cooperativeLaunch != 0;
    if (error != cudaSuccess) facts.error = cudaGetErrorString(error);
    return facts;
}

std::unique_ptr<Backend> makeCudaBackend() { return std::make_unique<CudaBackend>(); }

}  // namespace jostle::gpu
