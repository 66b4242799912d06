#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <memory>

#include "engine/report.h"
#include "gpu/kernels/programs.h"

namespace jostle::gpu {

struct Sortables;
struct World;

/// What the pipeline needs of a card, or of the CPU in its place. Work is queued in order, and is sure to be done only
/// after wait(). All but release() throw DeviceError.
class Backend {
public:
    enum class Place : bool {
        Device,
        Staging,  ///< The host's memory, to and from which a copy holds up nothing.
    };

    /// One for each Stage, and one for the metrics [ms].
    using Times = std::array<double, kStageNames.size() + 1>;
    static constexpr std::size_t kMetrics = kStageNames.size();

    Backend() = default;
    virtual ~Backend() = default;
    Backend(const Backend&) = delete;
    Backend& operator=(const Backend&) = delete;
    Backend(Backend&&) = delete;
    Backend& operator=(Backend&&) = delete;

    /// Aligned for any of the packed arrays. `bytes` is not 0.
    virtual void* allocate(Place place, std::size_t bytes) = 0;

    /// Once the work so far is done.
    virtual void release(Place place, void* memory) noexcept = 0;

    virtual void upload(void* device, const void* host, std::size_t bytes) = 0;
    virtual void download(void* host, const void* device, std::size_t bytes) = 0;

    /// `width` is about the most items that its loops have.
    virtual void launch(Program program, const World& world, int width) = 0;

    /// Each of the first `count` offsets becomes the sum of the tally before it.
    virtual void scan(const Sortables& arrays, int count) = 0;

    /// A stable sort of the first `count` items by the low `bits` of their keys, whose other bits are zeros.
    virtual void sort(const Sortables& arrays, int count, int bits) = 0;

    /// What those two need of Sortables::temporary.
    virtual std::size_t temporaryBytes(int count) = 0;

    /// Books the time since the last mark, or since startClock(), to a place in Times.
    virtual void mark(std::size_t stage) = 0;
    virtual void startClock() = 0;

    virtual void wait() = 0;

    /// Since startClock(). Call it after wait().
    virtual Times times() = 0;

    /// False gives every scratch array its own memory, so that a sanitizer sees its bounds.
    [[nodiscard]] virtual bool sharesScratch() const { return true; }
};

using BackendMaker = std::function<std::unique_ptr<Backend>()>;

}  // namespace jostle::gpu
