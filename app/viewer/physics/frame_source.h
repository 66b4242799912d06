#pragma once

#include "app/viewer/physics/snapshot.h"

namespace jostle::app {

/// Where the frames come from: a simulation and its history, or a recording.
class FrameSource {
public:
    FrameSource() = default;
    virtual ~FrameSource() = default;
    FrameSource(const FrameSource&) = delete;
    FrameSource& operator=(const FrameSource&) = delete;
    FrameSource(FrameSource&&) = delete;
    FrameSource& operator=(FrameSource&&) = delete;

    [[nodiscard]] virtual int branchCount() const = 0;
    [[nodiscard]] virtual const FrameRecord& frame(int branch) const = 0;
    [[nodiscard]] virtual const Tuning& tuning(int branch) const = 0;
    [[nodiscard]] virtual TimelineInfo timeline() const = 0;

    /// The frame of the history that is nearest to a time [s].
    [[nodiscard]] virtual std::int64_t stepAt(double time) const = 0;

    /// Whether a frame can follow the present one.
    [[nodiscard]] virtual bool canAdvance() const = 0;
    virtual void advance() = 0;

    /// Sets out for a frame of the history. work() gets there.
    virtual void seek(std::int64_t step) = 0;
    [[nodiscard]] virtual bool seeking() const = 0;

    /// False at some stages of a seek, when it has no whole frame to describe.
    [[nodiscard]] virtual bool showable() const = 0;

    virtual void follow(const Followed& followed) = 0;

    /// Whether it is seeking, or filling in a trace.
    [[nodiscard]] virtual bool hasWork() const = 0;

    /// About one step's worth.
    virtual void work() = 0;

    /// Fills in the worlds, the fork and the interference.
    virtual void describe(Snapshot& snapshot, bool withContacts) const = 0;
};

/// Of frames whose times rise, the place of the one nearest to `time`.
template <class Frames>
std::ptrdiff_t nearestFrame(const Frames& frames, double time) {
    const auto later = std::ranges::partition_point(frames, [&](const auto& frame) { return frame.time < time; });
    const std::ptrdiff_t place = std::min<std::ptrdiff_t>(later - frames.begin(), std::ssize(frames) - 1);
    return place > 0 && time - frames[place - 1].time < frames[place].time - time ? place - 1 : place;
}

}  // namespace jostle::app
