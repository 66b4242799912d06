#pragma once

#include <functional>

#include "app/viewer/physics/snapshot.h"

namespace jostle::app {

/// The figures of what is followed, over an unbroken run of frames that holds the present one.
class Tracer {
public:
    /// Gives frames in order, each valid until the next call.
    using Frames = std::function<const FrameRecord&()>;

    /// Gives the frames from that one on, or from an earlier one. Empty if that is not worth its cost.
    using Rewinder = std::function<Frames(std::int64_t step)>;

    void follow(const Followed& followed);

    /// Call it with each frame that becomes the present one.
    void see(const FrameRecord& frame);

    void forgetAfter(std::int64_t step);

    /// Whether the seconds before `present` are still to be filled in. No frame lies before `firstStep`.
    [[nodiscard]] bool wantsPast(const FrameRecord& present, std::int64_t firstStep) const;

    /// Fills in one frame of them.
    void workOnPast(const FrameRecord& present, std::int64_t firstStep, const Rewinder& rewind);

    [[nodiscard]] const SharedLog<FollowedSample>& trace() const { return trace_; }

private:
    void restart();

    Followed followed_;
    SharedLog<FollowedSample> trace_, earlier_;
    Frames past_;
    bool pastTooDear_ = false;
};

}  // namespace jostle::app
